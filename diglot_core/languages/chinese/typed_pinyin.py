"""Pinyin as people type it: yàoshi, yao4shi5, yao shi, nv3."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from diglot_core.languages.base import Language
from diglot_core.model.pairs import primary

_MARKS = "\u0304\u0301\u030c\u0300"
"""The combining marks of tones 1 to 4."""
_NEUTRAL = 5
_TONES = {mark: tone for tone, mark in enumerate(_MARKS, start=1)} | {
    digit: int(digit) or _NEUTRAL for digit in "012345"
}
_PINYIN = re.compile(f"(?:[a-z][{_MARKS}]?[0-5]?[ '’-]*)+")
_SHIFTING = ("yi", "bu")
"""一 and 不 change tone with their neighbours, and textbooks differ on which to write."""


class TypedPinyin(NamedTuple):
    letters: str
    """With v for ü."""
    tones: dict[int, int]
    """By the number of the letter that carries or precedes each."""
    breaks: frozenset[int]
    """The letters that must start a syllable."""

    @property
    def key(self) -> str:
        """The key that is indexed. It has u for ü, as many people type it."""
        return self.letters.replace("v", "u")

    def fits(self, syllables: Sequence[str]) -> bool:
        """Whether a word with these syllables fits the typed tones and syllable breaks."""
        start = 0
        for syllable in filter(None, map(parse_pinyin, syllables)):
            end = start + len(syllable.letters)
            tone = max(syllable.tones.values(), default=_NEUTRAL)
            tones = {self.tones.get(at, tone) for at in range(start, end)}
            if (
                (tones != {tone} and syllable.letters not in _SHIFTING)
                or not self.breaks.isdisjoint(range(start + 1, end))
                or ("v" in self.letters[start:end] and "v" not in syllable.letters)
            ):
                return False
            start = end
        return True


def has_pinyin(language: Language) -> bool:
    return primary(language.tag) == "zh"


@lru_cache(4096)
def parse_pinyin(text: str) -> TypedPinyin | None:
    """None if the text cannot be pinyin."""
    text = unicodedata.normalize("NFKD", text.strip()).lower()
    text = text.replace("u\u0308", "v").replace("u:", "v")
    if not _PINYIN.fullmatch(text):
        return None
    letters, tones, breaks = "", {}, set()
    for character in text:
        if character.isalpha():
            letters += character
            continue
        if character in _TONES:
            tones[len(letters) - 1] = _TONES[character]
        if character not in _MARKS:
            breaks.add(len(letters))
    return TypedPinyin(letters, tones, frozenset(breaks))


def pinyin_key(syllables: Sequence[str]) -> str:
    return "".join(map(_key, syllables))


@lru_cache(4096)
def _key(syllable: str) -> str:
    return parsed.key if (parsed := parse_pinyin(syllable)) else ""


def pinyin_of(word: str, language: Language) -> str:
    """A word's reading out of context. Empty in a language without pinyin."""
    if not has_pinyin(language):
        return ""
    return " ".join(syllable for _, syllable in language.read_aloud(language.analyse(word)))
