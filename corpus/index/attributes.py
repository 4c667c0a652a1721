"""What a query can ask about a token. The index and the check in Python both read it here."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from corpus.index import fields
from corpus.languages import Language
from corpus.types import Side

ATTRIBUTES: dict[str, Callable[[Side], list[str]]] = {
    "word": lambda side: [side.text[token.start : token.end] for token in side.tokens],
    "lemma": lambda side: [token.lemma for token in side.tokens],
    "pos": lambda side: [token.pos for token in side.tokens],
    "tag": lambda side: [token.grammar for token in side.tokens],
}
"""Each gives a side's values as they are stored, one for each token."""


def folded(attribute: str, stored: str, language: Language) -> Sequence[str]:
    """The keys of one stored value. Only a token's grammar has several, or none."""
    if attribute in ("pos", "tag"):
        return stored.lower().split()
    return (fields.clip("".join(language.fold(stored).split())),)


def term(attribute: str, key: str) -> str:
    return fields.prefix(attribute[0]) + key


def token_terms(side: Side, language: Language) -> list[str]:
    terms: set[str] = set()
    for token in side.tokens:
        terms.update(_terms(side.form(token), token.lemma, token.pos, token.grammar, language))
    return list(terms)


@lru_cache(1 << 16)
def _terms(word: str, lemma: str, pos: str, tag: str, language: Language) -> tuple[str, ...]:
    values = zip(ATTRIBUTES, (word, lemma, pos, tag), strict=True)
    return tuple(term(name, key) for name, value in values for key in folded(name, value, language))
