"""The token attributes that queries test, shared by the index and the filter after retrieval."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from diglot_core.index import fields
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side, Token

ATTRIBUTES: dict[str, Callable[[Side], list[str]]] = {
    "word": lambda side: [side.text[token.start : token.end] for token in side.tokens],
    "lemma": lambda side: [token.lemma for token in side.tokens],
    "pos": lambda side: [token.pos for token in side.tokens],
    "tag": lambda side: [token.grammar for token in side.tokens],
}
"""Each gives a side's values as they are stored, one for each token."""


def folded(attribute: str, stored: str, fold: Callable[[str], str]) -> Sequence[str]:
    """The search keys of one value. Only grammar tags can give several, or none."""
    if attribute in ("pos", "tag"):
        return stored.lower().split()
    return (clip("".join(fold(stored).split())),)


def term(attribute: str, key: str) -> str:
    return fields.prefix(attribute[0]) + key


def token_terms(form: str, token: Token, language: Language) -> list[str]:
    spelled = _terms("word", form, language) + _terms("lemma", token.lemma, language)
    return spelled + _grammar_terms(token.pos, token.grammar, language)


@lru_cache(4096)
def _grammar_terms(pos: str, tag: str, language: Language) -> list[str]:
    return _terms("pos", pos, language) + _terms("tag", tag, language)


def _terms(attribute: str, stored: str, language: Language) -> list[str]:
    return [term(attribute, key) for key in folded(attribute, stored, language.fold)]
