"""Pinyin as people type it: yàoshi, yao4shi5, yao shi, nv3, nǎr."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from diglot_core.languages.base import Language
from diglot_core.languages.chinese.lexicon import TONE_MARKS, of_word
from diglot_core.model.pairs import Side, Token, primary

_NEUTRAL = 5
_TONES = {mark: tone for tone, mark in enumerate(TONE_MARKS, start=1)} | {
    digit: int(digit) or _NEUTRAL for digit in "012345"
}
_PINYIN = re.compile(f"(?:[a-z][{TONE_MARKS}]?[0-5]?[ '’/·,-]*)+")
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
            # Dictionaries differ on which later syllables are neutral. In nar3, r has no tone.
            is_free = syllable.letters in _SHIFTING or (start and _NEUTRAL in {tone, *tones})
            if (
                (tones != {tone} and not is_free)
                or not self.breaks.isdisjoint(range(start + 1, end))
                or ("v" in self.letters[start:end] and "v" not in syllable.letters)
            ):
                return False
            start = end
        return True

    def is_syllable(self, syllable: str) -> bool:
        return self.key == pinyin_key([syllable]) and self.fits([syllable])

    def part(self, start: int, end: int) -> "TypedPinyin":
        tones = {at - start: tone for at, tone in self.tones.items() if start <= at < end}
        return TypedPinyin(
            self.letters[start:end], tones, frozenset(at - start for at in self.breaks)
        )

    def spellings(self) -> list["TypedPinyin"]:
        """Itself, and with r for a final er, since 哪儿 is also typed as naer."""
        if not self.letters[1:].endswith("er"):
            return [self]
        stem = self.part(0, len(self.letters) - 2)
        return [self, stem._replace(letters=f"{stem.letters}r")]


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
        if character not in TONE_MARKS:
            breaks.add(len(letters))
    return TypedPinyin(letters, tones, frozenset(breaks))


def pinyin_key(syllables: Sequence[str]) -> str:
    return "".join(map(_key, syllables))


def syllable_edges(key: str) -> list[int]:
    """The places at which a key can be divided into syllables. Empty if it cannot be."""
    known, size = _syllable_keys(), len(key)
    reached, onward = {0}, {size}
    for at in range(1, size + 1):
        if any(key[start:at] in known for start in reached):
            reached.add(at)
        if any(key[size - at : end] in known for end in onward):
            onward.add(size - at)
    return sorted(reached & onward)


def near_keys(key: str) -> set[str]:
    """The keys of real syllables that have one letter changed, dropped or added, or two swapped."""
    near = set()
    for at in range(len(key) + 1):
        head, tail = key[:at], key[at:]
        near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        near |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return set(filter(syllable_edges, near - {key, ""}))


@cache
def _syllable_keys() -> frozenset[str]:
    from pypinyin_dict.pinyin_data.ktghz2013 import pinyin_dict

    keys = {_key(each) for readings in pinyin_dict.values() for each in readings.split(",")}
    return frozenset({key for key in keys if set(key) & set("aeiou")} | {"r"})


@lru_cache(4096)
def _key(syllable: str) -> str:
    return parsed.key if (parsed := parse_pinyin(syllable)) else ""


def pinyin_of(word: str, language: Language, translation: str = "") -> str:
    """The pinyin of a word or phrase, as it is printed. Empty in a language without pinyin."""
    if not has_pinyin(language):
        return ""
    side = language.analyse(word)
    # Out of context the segmenter may cut up a word that the dictionary has.
    if side.tokens[1:] and of_word(whole := language.cite(side, side.tokens)):
        side = Side(word, (Token(0, len(word), whole, "X"),))
    words = [spoken.text for spoken in language.read_aloud(side, lambda _: translation)]
    return "".join(each if each in ("r", "men") else f" {each}" for each in words).strip()
