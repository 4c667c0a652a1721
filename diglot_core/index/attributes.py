"""The attributes of a token that queries test, and the keys under which they are searched."""

from collections.abc import Callable

from diglot_core.languages import Language
from diglot_core.languages.base import clip

STORED_ATTRIBUTES = "word", "lemma", "pos", "tag", "headword"
ATTRIBUTES = "word", "lemma", "pos", "tag", "translation"
"""Those that CQL can name."""


def search_key(text: str, fold: Callable[[str], str]) -> str:
    """Of a form or a lemma."""
    return clip("".join(fold(text).split()))


def attribute_keys(
    form: str, lemma: str, pos: str, grammar: str, language: Language
) -> tuple[str, ...]:
    """A key for each stored attribute. That of `tag` has all the tags, with spaces between."""
    headword = "" if pos == "PUNCT" else clip(language.headword(lemma))
    spelled = search_key(form, language.fold), search_key(lemma, language.fold)
    return *spelled, pos.lower(), grammar.lower(), headword
