"""What a query can ask about a token. The index and the check in Python both read it here."""

from collections.abc import Callable, Sequence

from corpus.index import fields
from corpus.languages import Language
from corpus.types import Side, Token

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


def token_terms(form: str, token: Token, language: Language) -> list[str]:
    values = zip(ATTRIBUTES, (form, token.lemma, token.pos, token.grammar), strict=True)
    return [term(name, key) for name, value in values for key in folded(name, value, language)]
