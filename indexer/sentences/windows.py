"""Cuts the way through two texts into overlapping windows, small enough to hold encoded."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from indexer.sentences.arrays import Flags, Ints
from indexer.sentences.guide import band

_LONG_GAP = 60
"""Between anchors that are more sentences apart than this, nothing is translated."""
_GAP_MARGIN = 12
"""The sentences at each end of such a gap that still get a close look."""
RADIUS = 3
_WORDS, _SENTENCES = 12_000, 500
"""What a window settles, both sides together."""
_OVERLAP = 24
"""The sentences, of both sides together, that a window sees beyond those that it settles."""


@dataclass(frozen=True)
class Window:
    left: range
    right: range
    first: Ints
    last: Ints
    """For each left sentence, the range of right ones that it may be paired with."""
    limit: int
    """The window settles the beads whose two starts add up to less than this."""

    def reach(self) -> Flags:
        columns = np.array(self.right)
        return (self.first[:, None] <= columns) & (columns < self.last[:, None])


def plan_windows(anchors: Ints, left_sizes: Ints, right_sizes: Ints) -> Iterator[Window]:
    """The sizes are the words in each sentence. A sentence in no window has no partner."""
    for stretch, (top, start), (bottom, end) in _stretches(anchors, left_sizes, right_sizes):
        rows, columns = bottom - top, end - start
        first, last = band(stretch - (top, start), rows, columns, RADIUS)
        first, last, numbers = first + start, last + start, np.arange(top, bottom)
        limits = _limits(stretch, left_sizes[top:bottom], right_sizes[start:end], (top, start))
        for low, high in zip([top + start, *limits], [*limits, bottom + end], strict=True):
            seen_first = np.maximum(first, low - _OVERLAP - numbers)
            seen_last = np.minimum(last, high + _OVERLAP - numbers)
            seen = np.flatnonzero(seen_first < seen_last)
            part = slice(seen[0], seen[-1] + 1)
            left = range(top + int(seen[0]), top + int(seen[-1]) + 1)
            right = range(int(seen_first[part].min()), int(seen_last[part].max()))
            yield Window(left, right, first[part], last[part], high)


def _stretches(
    anchors: Ints, left_sizes: Ints, right_sizes: Ints
) -> Iterator[tuple[Ints, list[int], list[int]]]:
    """The anchors between long gaps, each run with the two corners of the box around it."""
    ends = np.array([len(left_sizes), len(right_sizes)])
    points = np.vstack([(0, 0), anchors, ends - 1])
    runs = np.split(points, np.flatnonzero(np.diff(points, axis=0).max(1) > _LONG_GAP) + 1)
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


def _limits(anchors: Ints, left: Ints, right: Ints, corner: tuple[int, int]) -> list[int]:
    """Where one window hands over to the next: at anchors, and evenly spaced."""
    places = anchors - corner
    left, right = (np.maximum(sizes, _WORDS // _SENTENCES).cumsum() for sizes in (left, right))
    total = left[-1] + right[-1]
    shares = (left[places[:, 0]] + right[places[:, 1]]) * -(-total // _WORDS) // (total + 1)
    return [int(anchors[n + 1].sum()) for n in np.flatnonzero(np.diff(shares))]
