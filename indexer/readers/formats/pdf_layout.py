"""Rebuilds paragraphs from printed lines, without running heads, page numbers and footnotes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise, starmap
from statistics import median
from typing import NamedTuple

import regex

from indexer.readers import scripts

_PAGE_MARK = re.compile(
    r"[-–—·•\[( ]*(?:(?i:стр\.?|страница|page|p\.|seite|第) ?)?\d{1,4}"
    r"(?: ?(?:/|of|из) ?\d{1,4})?[-–—·•\])页頁 ]*"
    r"|(?:https?|file)://\S+(?: \d+/\d+)?|[\d/.]{6,10},? \d\d?:\d\d.*"
)
"""A page number, or the address and the time that a browser prints."""
_NOTE_START = re.compile(r"[\d*†①-⑳\[〔]")
_ENDED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:：།][\p{Pe}\p{Pf}\"'“]*$")
_BROKEN_WORD = regex.compile(r"(?r)\w[-\u00ad]$")
_HYPHENATED_SHARE = 0.05
"""If fewer lines end in a hyphen, the document breaks no words, and those hyphens are spelling."""
_INDENTED_SHARE = 0.8
_EDGE_LINES = 2
_COLUMN_REACH = 40
"""In points. Lines that start this near each other are in one column."""
_SMALL_TYPE, _WIDE_GAP = 0.9, 1.25


class PrintedLine(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    level: float
    """The height of its middle above the foot of the page."""
    height: float
    size: float

    @property
    def is_ended(self) -> bool:
        return _ENDED.match(self.text) is not None


def running_text(pages: Sequence[Sequence[PrintedLine]]) -> str:
    everything = list(chain.from_iterable(pages))
    steps = sorted(
        a.level - b.level for a, b in pairwise(everything) if a.level - b.level > a.height / 2
    )
    pitch = steps[len(steps) // 5] if steps else everything[0].height
    margins, size = _margin_lines(pages, pitch), median(line.size for line in everything)
    bodies = ([line for line in page if line not in margins] for page in pages)
    lines = [line for body in bodies for line in _without_notes(body, size)]
    ends = starmap(_Typesetting(lines, pitch).between, pairwise(lines))
    return "".join(line.text + end for line, end in zip(lines, chain(ends, [""]), strict=False))


def _margin_lines(pages: Sequence[Sequence[PrintedLine]], pitch: float) -> set[PrintedLine]:
    """Finds the lines at heights where most pages repeat their neighbours, apart from numbers."""
    bands: dict[int, list[PrintedLine]] = defaultdict(list)
    outer: set[PrintedLine] = set()
    found = set()
    for page in pages:
        ordered = sorted(page, key=lambda line: line.level)
        outer.update(ordered[:_EDGE_LINES], ordered[-_EDGE_LINES:])
        for line in page:
            bands[round(line.level / 4)].append(line)
        for edge, inner in (ordered[:2], ordered[:-3:-1]) if len(page) > 1 else ():
            if abs(edge.level - inner.level) > 1.5 * pitch and _PAGE_MARK.fullmatch(edge.text):
                found.add(edge)
    for band in bands.values():
        keys = [(re.sub(r"[\d\s]", "", line.text), line.page) for line in band if line in outer]
        # Left and right pages may have heads of their own.
        known = set(keys)
        repeats = sum(any((key, page + by) in known for by in (-2, -1, 1, 2)) for key, page in keys)
        if repeats > max(len(band) / 2, len(pages) / 4):
            found.update(band)
    return found


def _without_notes(page: Sequence[PrintedLine], size: float) -> Sequence[PrintedLine]:
    """Cuts off the small type at the foot of a page, from its first note's mark on."""
    end = len(page)
    for number in reversed(range(1, len(page))):
        if page[number].size > _SMALL_TYPE * size:
            break
        end = number if _NOTE_START.match(page[number].text) else end
    return page[:end]


def _column_edges(lines: Sequence[PrintedLine]) -> dict[int, tuple[float, float]]:
    """For each place at which lines start: the left and right edges of their column."""
    rights = defaultdict(list)
    for line in lines:
        rights[round(line.left)].append(line.right)
    edges: dict[int, tuple[float, float]] = {}
    for start in rights:
        near = [at for at in range(start - _COLUMN_REACH, start + _COLUMN_REACH) if at in rights]
        ends = sorted(chain.from_iterable(rights[at] for at in near))
        left = min(at for at in near if at == start or len(rights[at]) > len(ends) / 10)
        edges[start] = left, ends[len(ends) * 9 // 10]
    return edges


class _Typesetting:
    """The columns, spacing and habits of a document, inferred from its lines."""

    def __init__(self, lines: Sequence[PrintedLine], pitch: float) -> None:
        self._pitch, self._edges = pitch, _column_edges(lines)
        broken = sum(_BROKEN_WORD.match(line.text) is not None for line in lines)
        self._hyphenates = broken > _HYPHENATED_SHARE * len(lines)
        ended = [line.is_ended for line, after in pairwise(lines) if self._is_indented(after)]
        self._indents_paragraphs = sum(ended) > _INDENTED_SHARE * len(ended)

    def between(self, line: PrintedLine, after: PrintedLine) -> str:
        """Returns what stands between two lines: a paragraph break, or what joins them."""
        left, right = self._edges[round(line.left)]
        gap = line.level - after.level if line.page == after.page else 0
        if gap > (_WIDE_GAP if line.is_ended else 1.5) * self._pitch:
            return "\n\n"
        if _BROKEN_WORD.match(line.text):
            # At a line break, the sentence splitter decides whether the word keeps its hyphen.
            return "\n" if self._hyphenates or line.text[-1] != "-" else ""
        next_word = min(len(after.text.split()[0]), 20 if " " in after.text else 2) + 2
        has_room = right - line.right > next_word * (after.right - after.left) / len(after.text)
        indent = self._is_indented(after) * (1 + self._indents_paragraphs)
        if line.is_ended + has_room + indent > 1:
            return "\n\n"
        is_short = has_room and line.right - line.left < (right - left) / 2
        is_centred = abs(gap) > 1 and line.left - after.left > 2 * _COLUMN_REACH
        return "\n" if is_short or is_centred else scripts.space_between(line.text, after.text)

    def _is_indented(self, line: PrintedLine) -> bool:
        return line.left - self._edges[round(line.left)][0] > line.height / 2
