"""Cuts the rough alignment into overlapping windows, small enough to hold encoded in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from indexer.sentences.anchors import band
from indexer.sentences.arrays import Flags, Ints

_SHORTEST = 20
"""A shorter sentence counts as this many words, which bounds the sentences in a window too."""
_LONG_GAP = 3000
"""A stretch of more words than this without an anchor is taken as untranslated."""
_GAP_MARGIN = 12
"""The sentences at each end of such a gap that are still aligned."""
RADIUS = 3
_WORDS = 10_000
"""The words, of both sides together, that one window decides."""
_OVERLAP = 24
"""The sentences, of both sides together, that a window sees beyond those that it decides."""


@dataclass(frozen=True)
class Window:
    left: range
    right: range
    first: Ints
    last: Ints
    """For each left sentence, the range of right ones that it may be paired with."""
    limit: int
    """The window decides the beads whose two starts add up to less than this."""
    anchors: int

    def reach(self) -> Flags:
        columns = np.array(self.right)
        return (self.first[:, None] <= columns) & (columns < self.last[:, None])


def plan_windows(anchors: Ints, left_sizes: Ints, right_sizes: Ints) -> Iterator[Window]:
    """Yields the windows, given each sentence's word count. A sentence in none is unpaired."""
    left_words, right_words = (
        sizes.clip(_SHORTEST).cumsum() for sizes in (left_sizes, right_sizes)
    )
    for stretch, (top, start), (bottom, end) in _stretches(anchors, left_words, right_words):
        first, last = band(stretch - (top, start), bottom - top, end - start, RADIUS)
        first, last, numbers = first + start, last + start, np.arange(top, bottom)
        limits = _limits(stretch, left_words[stretch[:, 0]] + right_words[stretch[:, 1]])
        for low, high in zip([top + start, *limits], [*limits, bottom + end], strict=True):
            seen_first = np.maximum(first, low - _OVERLAP - numbers)
            seen_last = np.minimum(last, high + _OVERLAP - numbers)
            seen = np.flatnonzero(seen_first < seen_last)
            part = slice(seen[0], seen[-1] + 1)
            left = range(top + int(seen[0]), top + int(seen[-1]) + 1)
            right = range(int(seen_first[part].min()), int(seen_last[part].max()))
            count = np.searchsorted(stretch.sum(1), (low, high))
            yield Window(left, right, first[part], last[part], high, int(count[1] - count[0]))


def _stretches(
    anchors: Ints, left_words: Ints, right_words: Ints
) -> Iterator[tuple[Ints, list[int], list[int]]]:
    """Yields each run of anchors between long gaps, with the corners of its bounding box."""
    ends = np.array([len(left_words), len(right_words)])
    points = np.vstack([(0, 0), anchors, ends - 1])
    apart = np.maximum(np.diff(left_words[points[:, 0]]), np.diff(right_words[points[:, 1]]))
    runs = np.split(points, np.flatnonzero(apart > _LONG_GAP) + 1)
    # The texts' two corners are only guesses, so anchored runs take their margins first.
    boxes = [(run[0], run[-1] + 1) for run in runs]
    if len(runs[0]) == 1:
        boxes[0] = (points[0], points[0])
    if len(runs[-1]) == 1:
        boxes[-1] = (ends, ends)
    for n in sorted(range(len(runs)), key=lambda n: -len(runs[n])):
        before = boxes[n - 1][1] if n else points[0]
        after = boxes[n + 1][0] if n + 1 < len(runs) else ends
        low, high = boxes[n]
        boxes[n] = np.maximum(low - _GAP_MARGIN, before), np.minimum(high + _GAP_MARGIN, after)
    for run, (low, high) in zip(runs, boxes, strict=True):
        if (low < high).all():
            yield run.clip(low, high - 1), low.tolist(), high.tolist()


def _limits(anchors: Ints, words_before: Ints) -> list[int]:
    """Returns the boundaries between windows: at anchors, and evenly spaced."""
    done = words_before - words_before[0]
    count = done[-1] // _WORDS + 1
    turns = np.flatnonzero(np.diff(done * count // (done[-1] + 1))) + 1
    return [int(anchors[turn].sum()) for turn in turns]
