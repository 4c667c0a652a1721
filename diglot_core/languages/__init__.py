"""Tokenising, lemmas and folding for each language, loaded on first use. Start at base.py."""

from functools import cache

from diglot_core.languages.base import Language
from diglot_core.model.pairs import Langs, primary

__all__ = ["ANALYSIS", "Language", "Languages", "language", "languages"]

Languages = tuple[Language, Language]

ANALYSIS = "words4"
"""Part of an aligner's signature. Change it when tokens, lemmas, tags or link ends change, so that
`diglot realign` analyses stored text again."""


@cache
def language(tag: str) -> Language:
    match primary(tag):
        case "ru":
            from diglot_core.languages.russian.language import Russian

            return Russian(tag)
        case "zh":
            from diglot_core.languages.chinese.language import Chinese

            return Chinese(tag)
        case "bo" if "-latn" not in tag:
            from diglot_core.languages.tibetan.language import Tibetan

            return Tibetan(tag)
        case _:
            from diglot_core.languages.generic import Generic

            return Generic(tag)


def languages(langs: Langs) -> Languages:
    return language(langs[0]), language(langs[1])
