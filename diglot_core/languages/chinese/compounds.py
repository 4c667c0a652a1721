"""Where a word of jieba's may be cut to leave the real translation: 手 in 手里, 茶 in 喝茶."""

from functools import lru_cache
from itertools import combinations

import regex
import rjieba

from diglot_core.languages.base import CACHED_WORDS, Rest
from diglot_core.languages.chinese.segmenter import COMPLEMENT

_NUMBER = "[一两二三四五六七八九十百千几这那每]"
_CLASSIFIER = "[个只位名条张本件把辆座间杯种次句任层份封]"
_COUNT = regex.compile(f"{_NUMBER}+{_CLASSIFIER}?")
_COUNTED_NUMBER = regex.compile(f".*[二三四五六七八九十两百千月每]{_CLASSIFIER}")
_NOT_COUNTED = regex.compile("[些点下起样直切定般边旦向再会].?")
"""After 一 these make a word of their own."""
_MYRIADS = "万", "亿", "万亿"
"""jieba joins these to a unit: 亿美元."""
_GRAMMAR_BEFORE = regex.compile("[个只位条句杯本封双用在把被对向从给很太最更请]?")
_PLACE = "[里上下中内旁边][面边]?"
_GRAMMAR_AFTER = regex.compile(f"(?:[的地得了着们在于给向道我你您他她它]|{_PLACE}){{0,2}}")
_PARTICLES = frozenset("的地得了着过们之个似")
_PLURAL_PRONOUN = regex.compile("[我你您他她它咱]们")
_FREE_TAGS = "n", "v", "a", "d"
_FREE = 9000
"""The frequency from which a character is taken to be a word in its own right."""


@lru_cache(CACHED_WORDS)
def cuts(word: str) -> list[tuple[int, int, Rest]]:
    found: list[tuple[int, int, Rest]] = []
    if _PLURAL_PRONOUN.match(word) and len(word) == 2:
        return found
    for start, end in combinations(range(len(word) + 1), 2):
        before, part, after = word[:start], word[start:end], word[end:]
        is_word = rjieba.has_word(part) and part not in _PARTICLES
        if part != word and is_word and (rest := _rest(before, part, after)):
            found.append((start, end, rest))
    return found


@lru_cache(CACHED_WORDS)
def halves(word: str) -> list[tuple[int, int, Rest]]:
    """The halves of a compound or name that is two longer words side by side."""
    ends = len(word)
    middles = (n for n in range(2, ends - 1) if all(map(rjieba.has_word, (word[:n], word[n:]))))
    return [(*half, Rest.HALF) for n in middles for half in ((0, n), (n, ends))]


def _rest(before: str, part: str, after: str) -> Rest | None:
    if _COUNT.fullmatch(before) and not after:
        return None if _NOT_COUNTED.fullmatch(part) else Rest.COUNTING
    if before in _MYRIADS and len(part) > 1 and not after:
        return Rest.GRAMMAR
    if not before and len(after) == 1 and _COUNTED_NUMBER.fullmatch(part + after):
        return Rest.COUNTING
    if len(part) == 1 and before and _is_bound(part):
        return None
    is_doubled = not before and after in (f"一{part}", f"了{part}")
    if is_doubled or (_GRAMMAR_BEFORE.fullmatch(before) and _GRAMMAR_AFTER.fullmatch(after)):
        return Rest.GRAMMAR
    if not before and len(after) == 2 and COMPLEMENT.fullmatch(after) and _tag(part) == "v":
        return Rest.COMPLEMENT
    # A part that is rarer than the whole is no word by itself: 键 in 关键, 裤 in 裤子.
    frequency = rjieba.suggest_freq(part)
    if (before and after) or frequency <= 2 * rjieba.suggest_freq(before + part + after):
        return None
    if len(part) > 1:
        return Rest.WORD
    if _is_bound(part):
        return None
    is_object = _tag(part) == "n" and _tag(before) == _tag(before + part) == "v"
    is_free = is_object or (frequency >= _FREE and _tag(part) in _FREE_TAGS)
    return Rest.WORD if is_free else Rest.HALF


def _is_bound(character: str) -> bool:
    """Whether jieba lists it only as a part of words: 板 in 地板."""
    return _tag(character) in ("ng", "vg", "ag", "tg", "dg", "g")


def _tag(word: str) -> str:
    return "".join(tag for _, tag in rjieba.tag(word, False))
