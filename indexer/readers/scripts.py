"""Guesses and checks a text's language by its script."""

from collections import Counter
from functools import cache

import regex
from babel.core import get_global

from diglot_core.languages.letters import own_letters
from diglot_core.model.pairs import Langs, primary

_USUAL_LANGUAGES = ("ru", "zh", "bo", "ja", "ko", "el", "he", "hy", "ka", "th")
"""The language assumed for each script when nothing else is known."""
_LEAST_SHARE = 0.25
_LETTER = regex.compile(r"\p{L}")
_HAN = regex.compile(r"\p{Han}")
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]")
_ONLY_RUSSIAN = regex.compile("[ыэЫЭѣ]")
_NOT_RUSSIAN = regex.compile(r"[^\P{Cyrillic}\P{L}а-яА-ЯёЁ]")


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


def shows_language(sample: str) -> bool:
    """Whether the letters alone identify a text's language. Bulgarian has only Russian ones."""
    if sample.isascii():
        return False
    if "ѣ" in sample:  # Russian before 1918
        return True
    tag = guess(sample[:5000])
    return tag is not None and (tag != "ru" or _ONLY_RUSSIAN.search(sample) is not None)


@cache
def are_shared(langs: Langs) -> bool:
    """Whether two languages are written in one script, as far as is known."""
    first, second = map(own_letters, langs)
    return not (first and second) or any(first.match(x) and second.match(x) for x in "aяا中क")


def size(text: str) -> int:
    """Counts letters, and a Chinese character as three."""
    return len(_LETTER.findall(text)) + 2 * len(_HAN.findall(text))


def weight(tag: str, text: str) -> float:
    """How much of a text is in a language's script. Latin counts less, as any text may have it."""
    own = "".join(pattern.findall(text)) if (pattern := own_letters(tag)) else ""
    return size(own) / (3 if own[:1].isascii() else 1)


def space_between(line: str, after: str) -> str:
    """Returns what joins two lines of one sentence: a space, or nothing in an unspaced script."""
    if not (line and after) or line[-1] == "་":
        return ""
    return "" if _UNSPACED.match(line[-1]) or _UNSPACED.match(after[0]) else " "


def is_other_cyrillic(sample: str) -> bool:
    return len(_NOT_RUSSIAN.findall(sample)) > len(sample) / 100


def describe(sample: str) -> str:
    """Quotes the start of a text, for an error message."""
    return repr(" ".join(sample[:200].split())[:40])


def _count(pattern: regex.Pattern[str], letters: Counter[str]) -> int:
    return sum(count for letter, count in letters.items() if pattern.match(letter))
