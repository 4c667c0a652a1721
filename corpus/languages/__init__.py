"""Languages by tag. Each is loaded on first use, since their dictionaries are large."""

from functools import cache

from corpus.languages.base import Language
from corpus.types import Langs, primary

__all__ = ["Language", "Languages", "language", "languages"]

Languages = tuple[Language, Language]


@cache
def language(tag: str) -> Language:
    match primary(tag):
        case "ru":
            from corpus.languages.russian import Russian

            return Russian(tag)
        case "zh":
            from corpus.languages.chinese import Chinese

            return Chinese(tag)
        case "bo" if "-latn" not in tag:
            from corpus.languages.tibetan import Tibetan

            return Tibetan(tag)
        case _:
            from corpus.languages.generic import Generic

            return Generic(tag)


def languages(langs: Langs) -> Languages:
    return language(langs[0]), language(langs[1])
