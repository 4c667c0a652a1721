"""Russian: pymorphy3's readings, weighed by spelling and by the neighbouring words."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex
from pymorphy3.analyzer import Parse
from rapidfuzz.distance import Prefix

from diglot_core.languages.base import CACHED_WORDS, Analysis, Language, Partners, untranslated
from diglot_core.languages.folding import is_standard, normalise
from diglot_core.languages.frequencies import zipf
from diglot_core.languages.russian import stress
from diglot_core.languages.russian.agreement import agrees, verb_fit
from diglot_core.languages.russian.analyser import analyser, has_statistics
from diglot_core.languages.russian.inflection import inflections
from diglot_core.languages.russian.names import nominatives
from diglot_core.languages.russian.phrases import dictionary_form
from diglot_core.languages.russian.spelling import OLD_LETTERS, modern
from diglot_core.languages.sentence_ends import split_russian
from diglot_core.model.pairs import Side, Span, Token
from diglot_core.system.memo import memoised

_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_STRESS = regex.compile(r"(?<=\p{Cyrillic}\p{M}*)[\u0300\u0301]")
_CASES = frozenset({"nomn", "gent", "gen2", "datv", "accs", "ablt", "loct", "loc2"})
_NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
_POS = {
    "NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "VERB": "VERB", "INFN": "VERB",
    "PRTF": "VERB", "PRTS": "VERB", "GRND": "VERB", "NUMR": "NUM", "ADVB": "ADV", "PRED": "ADV",
    "NPRO": "PRON", "PREP": "ADP", "CONJ": "CCONJ", "PRCL": "PART", "INTJ": "INTJ",
}  # fmt: skip
_COORDINATING = frozenset({"и", "а", "но", "или", "либо", "да", "ни", "зато", "однако", "тоже"})
_USUAL_LEMMAS = {"деньга": "деньги", "его": "он", "её": "она", "их": "они"}
"""Where the analyser's lemma is not the one that a dictionary would list."""
_PATRONYMIC = regex.compile("(.+[иы]ч)(?:[ауе]|[ео]м)?|(.+[вчш]н)(?:[аыеу]|ой)")
_ADJECTIVE = regex.compile("(?:[сц]кий|ный)$")
_INFLECTED = regex.compile("(?:[аеиоуыэюяйв]|сь|[аеиоы][мх])$")
_SURNAME = regex.compile("(?:ин|[ое]в)(?:[ауе]|ым|ой)?$")
_RARER_THAN_NAMES = 3.0
_CLAUSE = 8
"""How many tokens on each side can bear on a word's reading."""
_UNLIKELY = 0.02
"""The factor on a reading's weight when spelling or grammar speaks against it."""


def is_known(word: str) -> bool:
    return bool(analyser().word_is_known(word))


def _plain_letters(text: str) -> str:
    if is_standard(text):
        return text
    decomposed = unicodedata.normalize("NFD", normalise(text, prefer_cyrillic=True))
    return unicodedata.normalize("NFC", _STRESS.sub("", decomposed))


def _modern(form: str) -> str:
    return modern(_plain_letters(form), is_known)


_plain = memoised(_modern, CACHED_WORDS)


class Russian(Language):
    has_frequencies = True
    script = _CYRILLIC

    def split(self, paragraph: str) -> list[Span]:
        return split_russian(paragraph)

    def plain(self, form: str) -> str:
        return _plain(form)

    def fold_piece(self, piece: str) -> str:
        """Leaves alone what is old spelling only in a whole word: the ъ of объ*."""
        return _plain_letters(piece).translate(OLD_LETTERS).casefold().replace("ё", "е")

    def stresses(self, side: Side, partners: Partners = untranslated) -> list[int]:
        return stress.in_sentence(side, self.words(side), partners)

    def stressed(self, word: str, translation: str = "") -> str:
        if ends := stress.in_headword(word, translation):
            return stress.marked(word, ends)
        return stress.marked(word, self.stresses(self.analyse(word))) if " " in word else word

    def readings_at(self, forms: Sequence[str], number: int) -> Sequence[Analysis]:
        form = forms[number]
        capital = form[0].isupper()
        readings: Sequence[Analysis] = self.readings(form)
        before = self.readings(forms[number - 1])[0] if number else None
        if capital and _CYRILLIC.search(form) and not self._is_familiar(form):
            is_name = readings[0].pos == "PROPN" or not _opens_sentence(before)
            readings = (is_name and self.name_readings(form)) or readings
        elif not capital:
            readings = tuple(map(_in_lower_case, readings))
        if len(readings) == 1:
            return readings
        after = self.readings(forms[number + 1]) if number + 1 < len(forms) else ()
        start = max(0, number - _CLAUSE)
        near = [self.spelling(each) or each for each in forms[start : number + _CLAUSE]]
        weighed = [
            reading._replace(
                weight=reading.weight
                * _fit(reading, capital, before, after)
                * _agreement(reading, near, number - start, before, after)
            )
            for reading in readings
        ]
        return sorted(weighed, key=lambda reading: -reading.weight)

    def name_readings(self, form: str) -> Sequence[Analysis]:
        word, readings = self.plain(form), self.readings(form)
        if not (_CYRILLIC.match(word) and word[0].isupper() and len(word) > 1):
            return ()
        if self._is_familiar(form):
            if names := [reading for reading in readings if reading.pos == "PROPN"]:
                return names
            noun = readings[0]
            if noun.pos == "NOUN" and "sing" in noun.grammar and not word.isupper():
                return [noun._replace(lemma=noun.lemma.title(), pos="PROPN")]
            if noun.pos not in ("NOUN", "VERB"):
                return ()
        elif readings[0].pos == "ADJ" and _ADJECTIVE.search(readings[0].lemma):
            return ()
        if word.isupper():
            return [Analysis(word, "PROPN", "NOUN Fixd Abbr")]
        # The analyser's guess counts only if it is one that the ending allows.
        guesses = {self.fold(r.lemma): r for r in reversed(readings) if r.pos in ("NOUN", "PROPN")}
        names = []
        for lemma, odds in nominatives(word).items():
            guess = guesses.get(self.fold(lemma), Analysis(lemma, "", "NOUN", 0))
            names.append(Analysis(lemma, "PROPN", guess.grammar, odds * (1 + 2 * guess.weight)))
        return sorted(names, key=lambda reading: -reading.weight)

    def parses(self, word: str) -> list[Analysis]:
        """Unlike `readings`, this has each case and number that a word can be in."""
        return self._weighed(word.lower()) if _CYRILLIC.search(word) else []

    def tags_out_of_context(self, side: Side, token: Token) -> str:
        readings = self.readings(side.form(token))
        own = (each for each in readings if (each.lemma, each.pos) == (token.lemma, token.pos))
        return next((each.grammar for each in own), token.grammar)

    def ends_in_a(self, token: Token) -> bool:
        return token.lemma.endswith(("а", "я"))

    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        """Adds the guesses that the indexer may have made at a name's nominative."""
        form = self.plain(query.form(token))
        guesses = (
            self.name_readings(form.capitalize()) if form.istitle() or not is_known(form) else ()
        )
        return {self.headword(guess.lemma): 0.0 for guess in guesses} | super().headwords(
            query, token
        )

    def inflections(self, form: str, lemma: str) -> list[tuple[str, ...]]:
        return inflections(self.spelling(form), lemma) if is_known(self.plain(form)) else []

    def forms(self, lemma: str) -> set[str]:
        word = lemma.lower()
        own = (parse for parse in analyser().parse(word) if parse.normal_form == word)
        lexemes = {parse.tag.POS: parse for parse in reversed([*own]) if parse.is_known}
        forms = {form.word for parse in lexemes.values() for form in parse.lexeme}
        return forms | {form.capitalize() for form in forms if lemma.istitle()}

    def cite(self, side: Side, tokens: Sequence[Token]) -> str:
        words = [self.spelling(side.form(token)) for token in tokens]
        head = next((n for n, token in enumerate(tokens) if not _is_modifier(token)), 0)
        if head and tokens[head].pos == "NOUN" and side.form(tokens[head]).istitle():
            first = side.tokens.index(tokens[0])  # a name keeps its number: Соединённые Штаты
            if name := dictionary_form(self, side, range(first, first + head + 1)):
                return " ".join([name[0].upper() + name[1:], *words[head + 1 :]])
        if tokens[head].pos in ("NOUN", "PROPN"):
            words[: head + 1] = _nominative(words[:head], tokens[head])
        elif tokens[0].pos == "VERB" and tokens[1].lemma != "быть":  # but может быть
            words[0] = tokens[0].lemma
        elif tokens[0].pos in ("PART", "ADV") and tokens[1].pos in ("VERB", "ADJ"):
            words[1] = tokens[1].lemma
        return " ".join(
            token.lemma
            if token.lemma.isupper()
            else word.capitalize()
            if token.pos == "PROPN"
            else word
            for word, token in zip(words, tokens, strict=True)
        )

    def _fold(self, text: str) -> str:
        return super()._fold(text).replace("ё", "е")

    def _headword(self, lemma: str) -> str:
        """Роза is kept apart from роза, and нёбо from небо."""
        key = self.fold(lemma)
        if key == lemma or not is_known(key):
            return key
        lemmas = {reading.lemma for reading in self.readings(key)}
        return lemma if {key, lemma} <= lemmas else key

    def _token_spans(self, text: str) -> Iterator[Span]:
        """Hyphens divide words, except in those that the dictionary has: кто-то, из-за."""
        spans = list(super()._token_spans(text))
        number = 0
        while number < len(spans):
            start, end = spans[number]
            if text[end : end + 1] == "-" and number + 2 < len(spans):
                joined_end = spans[number + 2][1]
                if is_known(self.plain(text[start:joined_end])):
                    end, number = joined_end, number + 2
            yield start, end
            number += 1

    def _is_familiar(self, form: str) -> bool:
        """Whether the dictionary has it, other than as a rare noun that looks like a surname."""
        word, first = self.plain(form), self.readings(form)[0]
        is_rare_noun = first.pos == "NOUN" and self.commonness(first.lemma) < _RARER_THAN_NAMES
        return is_known(word) and not (is_rare_noun and _SURNAME.search(word))

    def _weighed(self, word: str) -> list[Analysis]:
        """Where the analyser cannot tell, the commoner lemma is likelier: попасть, not попалить."""
        parses = analyser().parse(word)
        readings = [_reading(parse, word) for parse in parses]
        if has_statistics(parses) or not parses[0].is_known:
            return readings
        odds = [
            10 ** (zipf(self.fold(each.lemma)) - ("impr" in each.grammar))  # orders are rarer
            for each in readings
        ]
        odds = [max(each, _UNLIKELY * max(odds)) for each in odds]
        return [
            reading._replace(weight=reading.weight * len(odds) * each / sum(odds))
            for reading, each in zip(readings, odds, strict=True)
        ]

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        if not _CYRILLIC.search(word):
            return (Analysis(word, "X"),)
        readings: dict[tuple[str, str], Analysis] = {}
        for reading in self._weighed(word.lower()):
            same = readings.setdefault((reading.lemma, reading.pos), reading._replace(weight=0))
            readings[reading.lemma, reading.pos] = same._replace(
                weight=same.weight + reading.weight
            )
        return tuple(sorted(readings.values(), key=lambda reading: -reading.weight))


def _reading(parse: Parse, form: str) -> Analysis:
    tags, lemma, weight = parse.tag.grammemes, parse.normal_form, parse.score
    pos = _POS.get(parse.tag.POS, "X")
    if not is_known(form):
        lemma = lemma if "ё" in form else lemma.replace("ё", "е")
        if _is_bare_stem(tags, form):
            noun = (form.title(), "PROPN") if tags & _NAMES else (form, "NOUN")
            return Analysis(*noun, "NOUN sing nomn", weight)
    elif "ё" in lemma and "ё" not in form and _has_twin_without_yo(lemma, form):
        weight *= _UNLIKELY
    if "Abbr" in tags or "Init" in tags:
        lemma = parse.word
    elif tags & {"Patr", "Surn"}:
        lemma = _personal_name(parse, lemma)
    elif lemma.endswith(("ие", "ье")) and pos == "NOUN":
        lemma = _as_spelled(lemma, parse.word)
    lemma = "должен" if lemma == "должный" and "ADJS" in tags else _USUAL_LEMMAS.get(lemma, lemma)
    if pos == "NOUN" and tags & _NAMES:
        pos, lemma = "PROPN", lemma.upper() if "Abbr" in tags else lemma.title()
        weight *= _UNLIKELY if "plur" in tags and "Pltm" not in tags else 1
    elif pos == "ADJ" and "Apro" in tags:
        pos = "DET"
    elif pos == "CCONJ" and lemma not in _COORDINATING:
        pos = "ADV" if "Prnt" in tags else "SCONJ"
    return Analysis(lemma, pos, str(parse.tag).replace(",", " "), weight)


def _is_modifier(token: Token) -> bool:
    return token.pos in ("ADJ", "DET") or token.grammar.startswith("PRTF")


def _opens_sentence(before: Analysis | None) -> bool:
    return before is None or (before.pos == "PUNCT" and before.lemma != ",")


def _as_spelled(lemma: str, form: str) -> str:
    """The dictionary files счастье and счастие together; the form shows which was written."""
    written = form[len(lemma) - 2 : len(lemma) - 1]
    spelled = f"{lemma[:-2]}{written}е"
    return (
        spelled
        if written in ("и", "ь") and not form.endswith("ий") and is_known(spelled)
        else lemma
    )


def _is_bare_stem(tags: frozenset[str], form: str) -> bool:
    """Whether a guess takes what is probably a nominative for a rarer form without an ending."""
    is_rare = "impr" in tags or {"NOUN", "plur", "gent"} <= tags
    return is_rare and not _INFLECTED.search(form)


def _has_twin_without_yo(lemma: str, form: str) -> bool:
    return lemma.replace("ё", "е") in analyser().normal_forms(form)


def _personal_name(parse: Parse, lemma: str) -> str:
    """The dictionary files a woman's patronymic or surname under the man's."""
    if "Patr" in parse.tag and (found := _PATRONYMIC.fullmatch(parse.word)):
        return found[1] or f"{found[2]}а"
    own = parse.inflect({"nomn", "sing", "femn"}) if "femn" in parse.tag else None
    return str(own.word) if own else lemma


def _in_lower_case(reading: Analysis) -> Analysis:
    """An unknown word without a capital is no name, whatever its ending suggests."""
    if reading.pos != "PROPN" or is_known(reading.lemma):
        return reading
    return reading._replace(lemma=reading.lemma.lower(), pos="NOUN")


def _fit(
    reading: Analysis, capital: bool, before: Analysis | None, after: Sequence[Analysis]
) -> float:
    fit = 1.0
    tags = set(reading.grammar.split())
    if reading.pos == "PROPN" and not capital:
        fit *= _UNLIKELY
    if reading.pos != "PROPN" and capital and not _opens_sentence(before):
        fit *= _UNLIKELY
    if before and before.pos == "ADP" and not tags & _CASES:
        fit *= _UNLIKELY**2
    if "Prnt" in tags and after and after[0].pos != "PUNCT":
        fit *= _UNLIKELY**2  # an aside is set off by commas
    return fit


def _agreement(
    reading: Analysis,
    forms: Sequence[str],
    number: int,
    before: Analysis | None,
    after: Sequence[Analysis],
) -> float:
    form, is_modifier = forms[number], reading.grammar.startswith("ADJF")
    if is_modifier and after:
        if after[0].pos not in ("NOUN", "PROPN"):
            return 0.5
        return 3 if agrees(form, reading.lemma, forms[number + 1], None) else 0.1
    if reading.pos == "NOUN" and before and before.pos in ("ADJ", "DET"):
        is_agreed = agrees(forms[number - 1], None, form, reading.lemma)
        return (20 if before.pos == "ADJ" else 3) if is_agreed else 1
    return verb_fit(forms, number, reading.lemma) if reading.pos == "VERB" else 1


def _nominative(adjectives: Sequence[str], noun: Token) -> list[str]:
    """A noun's lemma, after its adjectives in the forms that agree with it."""
    tags = set(noun.grammar.split())
    plural = "Pltm" in tags or noun.lemma == "деньги"
    wanted = {"nomn", "plur"} if plural else {"nomn", "sing"} | tags & {"masc", "femn", "neut"}
    return [*(_inflected(word, frozenset(wanted)) for word in adjectives), noun.lemma]


@lru_cache(1 << 15)
def _inflected(adjective: str, tags: frozenset[str]) -> str:
    """Keeps the stem: высшего gives высшее, though высочайшее has the same tags."""
    parse = next((p for p in analyser().parse(adjective) if p.tag.POS in ("ADJF", "PRTF")), None)
    forms = [str(form.word) for form in (parse.lexeme if parse else ()) if set(tags) in form.tag]
    return max(forms, key=lambda form: Prefix.similarity(form, adjective), default=adjective)
