"""Russian: pymorphy3's readings, weighed by spelling and by the neighbouring words."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import regex
from pymorphy3 import MorphAnalyzer
from pymorphy3.analyzer import Parse

from diglot_core.languages.base import Analysis, Language
from diglot_core.languages.sentence_ends import split_russian
from diglot_core.model.pairs import Side, Span, Token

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
_UNLIKELY = 0.02
"""The factor on a reading's weight when spelling or grammar speaks against it."""


@cache
def _analyser() -> MorphAnalyzer:
    return MorphAnalyzer()


def is_known(word: str) -> bool:
    return bool(_analyser().word_is_known(word))


class Russian(Language):
    script = _CYRILLIC

    def split(self, paragraph: str) -> list[Span]:
        return split_russian(paragraph)

    def plain(self, form: str) -> str:
        return super().plain(_STRESS.sub("", unicodedata.normalize("NFD", form)))

    def readings_at(self, forms: Sequence[str], number: int) -> Sequence[Analysis]:
        readings, capital = self.readings(forms[number]), forms[number][0].isupper()
        before = self.readings(forms[number - 1])[0] if number else None
        if capital and not _opens_sentence(before) and not is_known(self.plain(forms[number])):
            readings = tuple(map(_as_name, readings))
        if len(readings) == 1:
            return readings
        after = self.readings(forms[number + 1]) if number + 1 < len(forms) else ()
        weighed = [
            reading._replace(weight=reading.weight * _fit(reading, capital, before, after))
            for reading in readings
        ]
        return sorted(weighed, key=lambda reading: -reading.weight)

    def cite(self, side: Side, tokens: Sequence[Token]) -> str:
        words = [self.spelling(side.form(token)) for token in tokens]
        head = next((n for n, token in enumerate(tokens) if token.pos != "ADJ"), 0)
        if tokens[head].pos in ("NOUN", "PROPN"):
            words[: head + 1] = _nominative(words[:head], tokens[head])
        elif tokens[0].pos == "VERB":
            words[0] = tokens[0].lemma
        elif tokens[0].pos in ("PART", "ADV") and tokens[1].pos in ("VERB", "ADJ"):
            words[1] = tokens[1].lemma
        return " ".join(
            word.capitalize() if token.pos == "PROPN" else word
            for word, token in zip(words, tokens, strict=True)
        )

    def _fold(self, text: str) -> str:
        return super()._fold(text).replace("ё", "е")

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

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        if not _CYRILLIC.search(word):
            return (Analysis(word, "X"),)
        readings: dict[tuple[str, str], Analysis] = {}
        for parse in _analyser().parse(word.lower()):
            reading = _reading(parse)
            same = readings.setdefault((reading.lemma, reading.pos), reading._replace(weight=0))
            readings[reading.lemma, reading.pos] = same._replace(
                weight=same.weight + reading.weight
            )
        return tuple(sorted(readings.values(), key=lambda reading: -reading.weight))


def _reading(parse: Parse) -> Analysis:
    tags, lemma, weight = parse.tag.grammemes, parse.normal_form, parse.score
    pos = _POS.get(parse.tag.POS, "X")
    if "Abbr" in tags or "Init" in tags:
        lemma = parse.word
    elif lemma.endswith(("ие", "ье")) and pos == "NOUN":
        # The dictionary files счастье and счастие together; the form shows which was written.
        written = parse.word[len(lemma) - 2 : len(lemma) - 1]
        if written in ("и", "ь") and not parse.word.endswith("ий"):
            spelled = f"{lemma[:-2]}{written}е"
            lemma = spelled if is_known(spelled) else lemma
    lemma = _USUAL_LEMMAS.get(lemma, lemma)
    if pos == "NOUN" and tags & _NAMES:
        pos, lemma = "PROPN", lemma.upper() if "Abbr" in tags else lemma.title()
    elif pos == "ADJ" and "Apro" in tags:
        pos = "DET"
    elif pos == "CCONJ" and lemma not in _COORDINATING:
        pos = "ADV" if "Prnt" in tags else "SCONJ"
    return Analysis(lemma, pos, str(parse.tag).replace(",", " "), weight)


def _opens_sentence(before: Analysis | None) -> bool:
    return before is None or (before.pos == "PUNCT" and before.lemma != ",")


def _as_name(reading: Analysis) -> Analysis:
    is_guess = reading.pos == "NOUN"
    return reading._replace(lemma=reading.lemma.title(), pos="PROPN") if is_guess else reading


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
    if reading.pos in ("ADJ", "DET") and tags & _CASES and after:
        fit *= 3 if after[0].pos in ("NOUN", "PROPN") else 0.5
    if before and before.pos in ("ADJ", "DET") and reading.pos == "NOUN":
        fit *= 3
    return fit


def _nominative(adjectives: Sequence[str], noun: Token) -> list[str]:
    """A noun's lemma, after its adjectives in the forms that agree with it."""
    tags = set(noun.grammar.split())
    plural = "Pltm" in tags or noun.lemma == "деньги"
    wanted = {"nomn", "plur"} if plural else {"nomn", "sing"} | tags & {"masc", "femn", "neut"}
    return [*(_inflected(word, frozenset(wanted)) for word in adjectives), noun.lemma]


@lru_cache(1 << 15)
def _inflected(adjective: str, tags: frozenset[str]) -> str:
    parses = (parse for parse in _analyser().parse(adjective) if parse.tag.POS == "ADJF")
    inflected = next((parse.inflect(set(tags)) for parse in parses), None)
    return str(inflected.word) if inflected else adjective
