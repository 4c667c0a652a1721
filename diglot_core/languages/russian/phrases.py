"""Which runs of Russian words have the shape of a set phrase, and how a dictionary writes them."""

from functools import lru_cache

import regex

from diglot_core.languages.base import Language
from diglot_core.languages.phrase_shapes import PhraseShape
from diglot_core.languages.russian.analyser import analyser
from diglot_core.model.pairs import Side, Token

_LETTERS = {"ADJ": "a", "DET": "d", "NOUN": "n", "PROPN": "N", "VERB": "v", "ADP": "p"}
"""A run's pattern has a letter for each word. `_letter` adds a few more."""
_PATTERNS = {
    PhraseShape.TERM: "p?a+[nN]|n[od]?i",  # железная дорога, по крайней мере, чёрт возьми
    PhraseShape.CONTENT: "p?na?n|npa?n|vp?a?n|vp?s|vb",  # день рождения, иметь в виду
    PhraseShape.FUNCTION: "p?d+n|p[na]|[xd]*x[xd]*|xp[nd]|nxn|xb",  # до свидания, тут же
}
_DECLINED = regex.compile("a+[nN]|n(?=[an])")
_PERSONAL = frozenset({"Name", "Surn", "Patr"})
_FREE = frozenset({"мой", "твой", "свой", "наш", "ваш", "этот", "который", "какой", "очень", "но"})
"""These go with any word."""


def shape(side: Side, run: range) -> PhraseShape | None:
    """None if no dictionary would list such words together."""
    letters = "".join(map(_letter, side.tokens[run.start : run.stop]))
    if not (found := _shape_of(letters)):
        return None
    following = "".join(map(_letter, side.tokens[run.stop : run.stop + 1]))
    if letters.endswith("a") and following in ("a", "n"):  # в прошлом году
        return None
    if letters.lstrip("p") in ("nn", "nan") and not _can_be_genitive(side, run[-1]):
        return None
    return found


def is_noun_phrase(language: Language, side: Side, run: range) -> bool:
    """A full name, or a noun with its adjectives and genitives: средство индивидуальной защиты."""
    tokens = side.tokens[run.start : run.stop]
    if all(token.pos in ("PROPN", "X") for token in tokens):
        return True
    letters = "".join("N" if token.pos == "X" else _letter(token) for token in tokens)
    if not regex.fullmatch("a*[nN](a*n|N)*", letters):
        return False
    head = run.start + len(letters) - len(letters.lstrip("a"))
    dependents = (n for n in range(head + 1, run.stop) if side.tokens[n].pos != "X")
    return all(_can_be_genitive(side, number) for number in dependents) and (
        head == run.start or dictionary_form(language, side, range(run.start, head + 1)) is not None
    )


@lru_cache(1 << 12)
def _shape_of(letters: str) -> PhraseShape | None:
    return next((name for name, each in _PATTERNS.items() if regex.fullmatch(each, letters)), None)


def _can_be_genitive(side: Side, number: int) -> bool:
    parses = analyser().parse(side.form(side.tokens[number]))
    return any(parse.tag.case == "gent" for parse in parses)


def _letter(token: Token) -> str:
    return _letter_of(token.lemma, token.pos, token.grammar)


@lru_cache(1 << 15)
def _letter_of(lemma: str, pos: str, grammar: str) -> str:
    tags = grammar.split()
    if lemma in ("себя", "быть"):
        return "s" if lemma == "себя" else "b"
    if pos == "PRON" and lemma not in ("что", "всё"):
        return "o"
    is_number = pos in ("NUM", "X") or "Anum" in tags
    if is_number or lemma in _FREE or not _PERSONAL.isdisjoint(tags):
        return "-"
    if pos == "VERB" and ("PRTF" in tags or "impr" in tags):
        return "a" if "PRTF" in tags else "i"
    return _LETTERS.get(pos, "x")


def dictionary_form(language: Language, side: Side, run: range) -> str | None:
    """A noun goes into the nominative and a verb into the infinitive. None if words disagree."""
    tokens = side.tokens[run.start : run.stop]
    words = [language.spelling(side.form(token)) for token in tokens]
    letters = "".join(map(_letter, tokens))
    # главным образом is an adverb, and has no other case.
    if words[-1] != "образом" and (found := _DECLINED.match(letters)):
        if not (nominative := _nominative(tuple(words[: found.end()]))):
            return None
        words[: found.end()] = nominative
    elif letters[0] == "v" and letters[-1] in "ns":
        words[0] = tokens[0].lemma
    opens_sentence = not run.start or not side.tokens[run.start - 1].is_word
    for number, token in enumerate(tokens):
        form = side.form(token)
        if form[0].isupper() and (number or not opens_sentence or tokens[-1].pos == "PROPN"):
            is_acronym = form.isupper() and token.lemma.isupper()
            words[number] = form if is_acronym else words[number].capitalize()
    return " ".join(words)


@lru_cache(1 << 15)
def _nominative(words: tuple[str, ...]) -> tuple[str, ...] | None:
    """Adjectives and their noun, in the number that the text has: Соединённые Штаты."""
    *adjectives, nouns = (analyser().parse(word) for word in words)
    for noun in (parse for parse in nouns if parse.tag.POS == "NOUN"):
        tags = {noun.tag.case, noun.tag.number} - {None}
        agreeing = [
            next((p for p in parses if p.tag.POS in ("ADJF", "PRTF") and tags in p.tag), None)
            for parses in adjectives
        ]
        gender = {noun.tag.gender} if "sing" in tags else set()
        wanted = {"nomn", *gender} - {None}
        forms = [parse and parse.inflect(wanted) for parse in agreeing] + [noun.inflect({"nomn"})]
        if all(forms):
            return tuple(form.word for form in forms if form)
    return None
