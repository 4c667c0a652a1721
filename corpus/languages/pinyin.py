"""Pinyin for a word among its neighbours."""

from collections.abc import Sequence
from functools import lru_cache

from pypinyin import Style, lazy_pinyin

from corpus.languages.base import CACHED_WORDS
from corpus.types import Token

_AS_PARTICLES = {"地": "de", "得": "de", "过": "guo", "着": "zhe", "了": "le"}
_DEGREE_ADVERBS = frozenset(
    {"很", "太", "真", "最", "更", "挺", "非常", "多", "这么", "那么", "不", "又"}
)
_AS_ADJECTIVES = {"长": "cháng", "重": "zhòng", "难": "nán", "干": "gān", "空": "kōng"}


@lru_cache(CACHED_WORDS)
def of_word(word: str) -> tuple[str, ...]:
    """One syllable a character, empty where the reading is unknown."""
    return tuple(lazy_pinyin(word, Style.TONE, errors=lambda unknown: [""] * len(unknown)))


def syllables(tokens: Sequence[Token], number: int) -> tuple[str, ...]:
    """A character that stands alone takes the reading of its part of speech."""
    token = tokens[number]
    word, before = token.lemma, tokens[number - 1] if number else None
    if word in _AS_PARTICLES and before and before.pos in ("VERB", "ADJ", "ADV", "X"):
        return (_AS_PARTICLES[word],)
    degree = word[:-1] or (before.lemma if before else "")
    if word[-1] in _AS_ADJECTIVES and degree in _DEGREE_ADVERBS:
        return (*of_word(word)[:-1], _AS_ADJECTIVES[word[-1]])
    return of_word(word)
