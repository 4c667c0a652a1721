"""Alphabetical order: by pinyin for Chinese, and with accents last for Latin letters."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from diglot_core.languages.base import CACHED_WORDS, Language
from diglot_core.languages.chinese.typed_pinyin import has_pinyin
from diglot_core.model.pairs import Token
from diglot_core.system.memo import memoised

_TONES = "\u0304\u0301\u030c\u0300"
_LATIN_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


@cache
def sort_key(language: Language) -> Callable[[str], str]:
    """Returns a function of folded words."""
    return memoised(
        partial(_by_pinyin, language) if has_pinyin(language) else _by_letter, CACHED_WORDS
    )


def order_prefixes(language: Language, words: Iterable[str]) -> NDArray[np.int64]:
    """The start of each one's sort key, as a number below 2 ** 56."""
    keys = [key.encode() for key in map(sort_key(language), words)]
    return np.asarray(np.array(keys, "S8").view(">u8") >> 8, np.int64)


def _by_letter(word: str) -> str:
    plain = normalize("NFC", _LATIN_ACCENTS.sub("", normalize("NFD", word)))
    return word if plain == word else f"{plain}\0{word}"


def _by_pinyin(language: Language, word: str) -> str:
    """Character by character, as dictionaries do: the syllable, then its tone."""
    syllables = language.syllables([Token(0, len(word), word, "X")], 0) if word else ()
    if len(syllables) != len(word) or not any(syllables):
        return _by_letter(word)
    key = ""
    for character, syllable in zip(word, syllables, strict=True):
        letters = normalize("NFD", syllable).replace("u\u0308", "v")
        tone = next((n for n, mark in enumerate(_TONES) if mark in letters), len(_TONES))
        key += f"{_LATIN_ACCENTS.sub('', letters)}\1{tone}{character}"
    return key
