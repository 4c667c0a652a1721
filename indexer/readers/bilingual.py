"""Splits a file that holds a text and its translation, line by line or paragraph by paragraph."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from diglot_core.model.pairs import SIDES, Langs, primary
from indexer.readers import scripts
from indexer.readers.formats.prose import Book
from indexer.readers.identification import chances, identify, lead
from indexer.sources import Cue

_SAMPLE_LINES = 200
_LEAST_SHARE = 0.2
"""Of the text, for each language. A book's quotations in another language are less."""
_MOST_MIXED, _THIRD_SHARE = 0.3, 0.15
_SURE, _PLAIN = 2.0, 20.0
"""Log odds: those at which a line's language counts as known, and those that a script gives."""


def halves(book: Book, langs: Langs | None) -> tuple[Book, Book] | None:
    """Returns the text in each language, or None unless both are well represented."""
    texts = [cue.text for cue in book.cues] or [book.text]
    lines = [line for text in texts for line in text.split("\n")]
    worded = list(filter(scripts.has_letters, lines))
    # An odd step, so that alternating lines are both sampled.
    sample = [line[:1000] for line in worded[:: len(worded) // _SAMPLE_LINES | 1]]
    langs = langs or _two_languages(sample)
    if not langs or primary(langs[0]) == primary(langs[1]) or not _has_both(sample, langs):
        return None
    sides = _sides(lines, langs)
    first, second = (
        _with_cues(book, lines, [own == side for own in sides])
        if book.cues
        else Book(
            "\n".join(line if own == side else "" for line, own in zip(lines, sides, strict=True)),
            book.metadata,
        )
        for side in SIDES
    )
    return first._replace(language=langs[0]), second._replace(language=langs[1])


def _with_cues(book: Book, lines: Sequence[str], is_kept: Sequence[bool]) -> Book:
    starts = accumulate((cue.text.count("\n") + 1 for cue in book.cues), initial=0)
    cues: list[Cue] = [
        replace(cue, text=text)
        for cue, span in zip(book.cues, pairwise(starts), strict=True)
        if (text := "\n".join(lines[n] for n in range(*span) if is_kept[n]))
    ]
    return Book("\n".join(cue.text for cue in cues), book.metadata, cues=cues)


def _two_languages(lines: Sequence[str]) -> Langs | None:
    """Goes by script first, so that pinyin beside Russian and Chinese is not taken for a side."""
    tags, sizes = list(map(scripts.guess, lines)), list(map(scripts.size, lines))
    unknown = sum(size for size, tag in zip(sizes, tags, strict=True) if not tag)
    if (found := _commonest(tags, sizes)) or unknown <= _LEAST_SHARE * sum(sizes):
        return found
    worded = zip(tags, lines, strict=True)
    return _commonest([tag or chances(line).most_common(1)[0][0] for tag, line in worded], sizes)


def _commonest(tags: Sequence[str | None], sizes: Sequence[int]) -> Langs | None:
    """The two commonest languages, in the order in which they first come."""
    totals: Counter[str] = Counter()
    for tag, size in zip(tags, sizes, strict=True):
        totals.update({tag: size} if tag else {})
    common = (tag for tag, size in totals.most_common(2) if size > _LEAST_SHARE * totals.total())
    found = sorted(common, key=tags.index)
    return (found[0], found[1]) if len(found) == 2 else None


def _has_both(lines: Sequence[str], langs: Langs) -> bool:
    odds = list(map(_judge(langs), lines))
    parts = [
        "\n".join(line for line, own in zip(lines, odds, strict=True) if sign * own > 0)
        for sign in (1, -1)
    ]
    sizes = list(map(scripts.size, parts))
    if min(sizes) <= _LEAST_SHARE * sum(sizes):
        return False
    if scripts.are_shared(langs):
        found = zip(map(identify, parts), langs, odds and (max(odds), -min(odds)), strict=True)
        return all(tag == primary(own) or (not tag and best > _SURE) for tag, own, best in found)
    # Lines that hold both languages are rows of a table.
    mixed = sum(all(scripts.fits(tag, line) for tag in langs) for line in lines)
    return mixed < _MOST_MIXED * len(lines)


def _judge(langs: Langs) -> Callable[[str], float]:
    """Returns a function that gives the log odds that a line is in the first language."""
    if scripts.are_shared(langs):
        return lambda line: math.log(lead(line, langs)) if scripts.has_letters(line) else 0

    def by_script(line: str) -> float:
        first, second = (scripts.weight(tag, line) for tag in langs)
        return _PLAIN * ((first > second) - (first < second))

    return by_script


def _sides(lines: Sequence[str], langs: Langs) -> list[int | None]:
    """Gives each line its side. One that shows no language follows the file's pattern."""
    filled = [n for n, line in enumerate(lines) if line.strip()]
    odds = dict(zip(filled, map(_judge(langs), (lines[n] for n in filled)), strict=True))
    changes = Counter(
        (after - n > 1, odds[n] * odds[after] < 0)
        for n, after in pairwise(filled)
        if min(abs(odds[n]), abs(odds[after])) > _SURE
    )
    # A third language on lines of its own, such as pinyin, is left out.
    third = {n for n in filled if not odds[n] and scripts.has_letters(lines[n])}
    kept = (
        [n for n in filled if n not in third] if len(third) > _THIRD_SHARE * len(filled) else filled
    )
    sides: list[int | None] = [None] * len(lines)
    first = last = int(next((own for own in odds.values() if abs(own) > _SURE), 1) < 0)
    for before, n in zip([None, *kept], kept, strict=False):
        is_apart = before is not None and n - before > 1
        stays = math.log((changes[is_apart, False] + 1) / (changes[is_apart, True] + 1))
        prior = (1 - 2 * first) if before is None else (1 - 2 * last) * stays
        sides[n] = last = int(odds[n] + prior < 0)
    return sides
