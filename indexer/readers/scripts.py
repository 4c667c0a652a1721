"""Guesses and checks a text's language by its script."""

from collections import Counter
from functools import cache

import regex
from babel import localedata
from babel.core import get_global

from diglot_core.model.pairs import primary

_COMPOUND = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Hanb": ["Hani", "Bopo"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hani", "Hang"],
}
_USUAL_LANGUAGES = ("ru", "zh", "bo", "ja", "ko", "el", "he", "hy", "ka", "th")
"""The language assumed for each script when nothing else is known."""
_LEAST_SHARE = 0.25
_LETTER = regex.compile(r"\p{L}")
_HAN = regex.compile(r"\p{Han}")
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_NOT_RUSSIAN = regex.compile(r"[^\P{Cyrillic}\P{L}а-яА-ЯёЁ]")


@cache
def own_letters(tag: str) -> regex.Pattern[str] | None:
    """Matches a letter that the language is written in. None for a little-known language."""
    language = primary(tag)
    if not localedata.exists(language):
        return None
    named = [subtag.title() for subtag in tag.partition("-x-")[0].split("-") if len(subtag) == 4]
    scripts = named or {
        full.split("_")[1]
        for key, full in get_global("likely_subtags").items()
        if key.split("_")[0] == language
    }
    parts = [part for script in scripts for part in _COMPOUND.get(script, [script])]
    try:
        return regex.compile("[" + "".join(rf"\p{{Script={part}}}" for part in parts) + "]")
    except regex.error:
        return None


def has_letters(text: str) -> bool:
    return _LETTER.search(text) is not None


def fits(tag: str, sample: str) -> bool:
    """Whether a text can be in a language."""
    own = own_letters(tag)
    letters = Counter(_LETTER.findall(sample))
    if not letters:
        return True
    if own is None:
        usual: str = get_global("likely_subtags").get(primary(tag), "")
        return "_Han" in usual or not fits("zh", sample)
    if primary(tag) == "zh" and _count(_KANA_OR_HANGUL, letters) > _count(_HAN, letters) / 4:
        return False
    # A Chinese character counts as three letters.
    letters.update({letter: 2 * count for letter, count in letters.items() if _HAN.match(letter)})
    return _count(own, letters) >= _LEAST_SHARE * letters.total()


def guess(sample: str) -> str | None:
    if not has_letters(sample):
        return None
    tag = next((tag for tag in _USUAL_LANGUAGES if fits(tag, sample)), None)
    return None if tag == "ru" and is_other_cyrillic(sample) else tag


def is_other_cyrillic(sample: str) -> bool:
    return len(_NOT_RUSSIAN.findall(sample)) > len(sample) / 100


def describe(sample: str) -> str:
    """Quotes the start of a text, for an error message."""
    return repr(" ".join(sample[:200].split())[:40])


def _count(pattern: regex.Pattern[str], letters: Counter[str]) -> int:
    return sum(count for letter, count in letters.items() if pattern.match(letter))
