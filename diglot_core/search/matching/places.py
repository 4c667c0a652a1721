"""Matches as arrays, and how they lie to each other and to the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from diglot_core.index.columns.arrays import Array, changes, ranges, sequence_hashes
from diglot_core.index.columns.chunks import TokenKind
from diglot_core.index.columns.snapshot import Snapshot

TOKEN_SHIFT, OFFSET = 20, (1 << 20) - 1
"""A match's begin or end is a token's place, shifted, with an offset into that token."""


class Origin(IntEnum):
    HEADWORD = 0
    PART = 1
    """A part of a longer word, with a link of its own: 茶 in 喝茶."""
    INSIDE = 2
    """A word's characters elsewhere. The translation shown is of the words around them."""
    PATTERN = 3


@dataclass(frozen=True)
class MatchArrays:
    """In the order of the text."""

    pair: Array
    begin: Array
    end: Array
    is_whole: Array
    origin: Array
    part: Array
    """The row of a PART among the parts."""

    @classmethod
    def of(
        cls, pair: Array, begin: Array, end: Array, is_whole: Array | bool, origin: Origin
    ) -> "MatchArrays":
        size = len(pair)
        whole, parts = np.full(size, is_whole, bool), np.zeros(size, np.int32)
        return cls(pair, begin, end, whole, np.full(size, origin, np.int8), parts)

    @classmethod
    def union(cls, *found: "MatchArrays") -> "MatchArrays":
        """Of matches with one span, the first one given is kept."""
        if len(some := [each for each in found if len(each)]) < 2:
            return (some or found)[0]
        begin, end = (np.concatenate([getattr(m, name) for m in some]) for name in ("begin", "end"))
        rows = np.argsort(begin, kind="stable")
        is_new, growth = changes(begin[rows]), np.diff(end[rows], prepend=0)
        if (~is_new & (growth < 0)).any():  # of two that begin together, the longer came first
            rows = np.lexsort((end, begin))
            growth = np.diff(end[rows], prepend=0)
        rows = rows[is_new | (growth != 0)]
        del begin, end, growth  # a common word has millions
        columns = zip(*(vars(each).values() for each in some), strict=True)
        return cls(*(np.concatenate(parts).take(rows) for parts in columns))

    @classmethod
    def joined(cls, found: Sequence["MatchArrays"]) -> "MatchArrays":
        """Takes those of one stretch of the text after another."""
        columns = zip(*(vars(each).values() for each in found), strict=True)
        return cls(*map(np.concatenate, columns)) if len(found) > 1 else found[0]

    def __len__(self) -> int:
        return len(self.pair)

    def __getitem__(self, rows: Array) -> "MatchArrays":
        return MatchArrays(*(column[rows] for column in vars(self).values()))

    @property
    def start(self) -> Array:
        return self.begin >> TOKEN_SHIFT

    @property
    def stop(self) -> Array:
        return (self.end >> TOKEN_SHIFT) + 1

    def tokens(self) -> tuple[Array, Array]:
        """The places of all their tokens, and how many each match has."""
        sizes = self.stop - self.start
        return ranges(self.start, sizes), sizes

    def spelling_hashes(self, columns: Snapshot, side: int, attribute: str) -> Array:
        """Equal for matches whose tokens have the same values."""
        places, sizes = self.tokens()
        values = columns.values(f"token{side}", attribute, places)
        return sequence_hashes(columns.table(f"token{side}.{attribute}s").hashes[values], sizes)


def is_near(
    columns: Snapshot, side: int, matches: MatchArrays, others: MatchArrays, most: int, way: int
) -> Array:
    """Whether each match has another at most so many words away. A neighbour is at 1.

    `way` is -1 to look only before it, 1 only after it, and 0 both ways.
    """
    word, found = columns[f"token{side}.word"], np.zeros(len(matches), bool)
    if len(others) and way >= 0:
        at = np.searchsorted(others.begin, matches.end).clip(max=len(others) - 1)
        is_after = (others.pair[at] == matches.pair) & (others.begin[at] >= matches.end)
        found |= is_after & (word[others.start[at]] - word[matches.stop] < most)
    if len(others) and way <= 0:
        order = np.argsort(others.end, kind="stable")
        at = order[(np.searchsorted(others.end[order], matches.begin, "right") - 1).clip(min=0)]
        is_before = (others.pair[at] == matches.pair) & (others.end[at] <= matches.begin)
        found |= is_before & (word[matches.start] - word[others.stop[at]] < most)
    return found


def next_words(columns: Snapshot, side: int, places: Array, step: int) -> Array:
    """The place of the word after each token, or before it for a step of -1. -1 means none."""
    kinds, found, word = columns[f"token{side}.kind"], places + step, TokenKind.FUNCTION.value
    found[places < 0] = 0  # an edge
    moving = np.flatnonzero(kinds[found] < word)
    while len(moving):
        is_edge = kinds[found[moving]] == TokenKind.EDGE.value
        found[moving[is_edge]] = -1
        moving = moving[~is_edge]
        found[moving] += step
        moving = moving[kinds[found[moving]] < word]
    return found
