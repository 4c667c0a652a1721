"""Tibetan typed in Latin letters, by the Extended Wylie scheme: srid gzhung, rgyal po'i."""

import re
from functools import cache, lru_cache
from typing import Any

from diglot_core.languages.base import CACHED_WORDS, Language
from diglot_core.languages.tibetan.script import LETTER

_WYLIE = re.compile(r"'?[A-Za-z](?:[A-Za-z'+. /_]|-[iI]|~M|(?<= )[0-9]+(?= |$))*")
_APOSTROPHES = str.maketrans("’‘ʼ`", "''''")
_VOWEL_TYPED = re.compile(r"[aeiouAIU][^ ]*$")


def has_wylie(language: Language) -> bool:
    return language.script is LETTER


@lru_cache(4096)
def from_wylie(text: str) -> tuple[str, ...]:
    """The Tibetan spellings of a Wylie text, with capitals read as Sanskrit letters or not."""
    typed = _tidy(text)
    if not _WYLIE.fullmatch(typed):
        return ()
    return tuple(dict.fromkeys(_converter().toUnicode(each) for each in (typed, typed.lower())))


def in_script(text: str) -> str:
    """A text in Tibetan script if it is well-formed Wylie, give or take a name. Else as it is."""
    typed, faults = _tidy(text).rstrip("?!"), list[str]()
    if not _WYLIE.fullmatch(typed):
        return text
    tibetan = str(_converter().toUnicode(typed[0].lower() + typed[1:], faults))
    return tibetan if 4 * len(faults) <= len(typed.split()) else text


def beginning(text: str) -> str:
    """The Tibetan prefix shared by all words whose Wylie starts with this text. May be empty."""
    # Without a vowel, sr would be read as two letters and not as a stack.
    spellings = from_wylie(text if _VOWEL_TYPED.search(text) else f"{text}a")
    # The last letter may be unfinished: n of ng.
    return spellings[-1][:-1] or spellings[-1] if spellings else ""


def begins_so(word: str, text: str) -> bool:
    return _to_wylie(word).startswith(_tidy(text).lower())


def _tidy(text: str) -> str:
    return " ".join(text.translate(_APOSTROPHES).split())


@lru_cache(CACHED_WORDS)
def _to_wylie(word: str) -> str:
    return str(_converter().toWylie(word)).lower()


@cache
def _converter() -> Any:
    from pyewts import pyewts  # type: ignore[import-untyped,unused-ignore]

    return pyewts()
