"""What a query looks for on one side of a pair, and how each kind is found in the columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.query.tree import AttributeTest, Node, TokenSequence, Value
from diglot_core.search.matching.budget import Budget
from diglot_core.search.matching.places import TOKEN_SHIFT, MatchArrays, Origin
from diglot_core.search.matching.walker import Walker


class Scan:
    """One query's work on one state of the columns."""

    def __init__(self, columns: Snapshot) -> None:
        self.columns, self.budget = columns, Budget()
        self._walkers: dict[str, Walker] = {}

    def walker(self, stream: str) -> Walker:
        if stream not in self._walkers:
            self._walkers[stream] = Walker(self.columns, stream, self.budget)
        return self._walkers[stream]


class Pattern(Protocol):
    @property
    def side(self) -> int: ...

    def cost(self, scan: Scan) -> int:
        """About how many places have to be tried."""

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        """Those in the pairs that a mask allows."""


def one_of(attribute: str, keys: Iterable[str]) -> AttributeTest:
    return AttributeTest(attribute, Value(tuple((key,) for key in sorted(keys))))


@dataclass(frozen=True)
class TokenPattern:
    side: int
    node: Node
    in_sentence: bool = False
    origin: Origin = Origin.PATTERN

    def cost(self, scan: Scan) -> int:
        return scan.walker(f"token{self.side}").cost(self.node)

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        columns, tokens = scan.columns, f"token{self.side}"
        starts, stops = scan.walker(tokens).find(self.node, allowed, in_sentence=self.in_sentence)
        lengths = columns[f"type{self.side}.length"][columns[f"{tokens}.type"][stops - 1]]
        span = starts << TOKEN_SHIFT, (stops - 1) << TOKEN_SHIFT | lengths
        return MatchArrays.of(columns[f"{tokens}.pair"][starts], *span, True, self.origin)


@dataclass(frozen=True)
class UnitPattern:
    """Characters or syllables in a row, however the segmenter divided them."""

    side: int
    node: Node
    only_whole: bool = False
    origin: Origin = Origin.PATTERN

    def cost(self, scan: Scan) -> int:
        return scan.walker(f"unit{self.side}").cost(self.node)

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        columns, units, pieces = scan.columns, f"unit{self.side}", f"piece{self.side}"
        starts, stops = scan.walker(units).find(self.node, allowed, overlapping=True)
        token, piece = columns[f"{units}.token"], columns[f"{units}.type"]
        first, last = piece[starts], piece[stops - 1]
        begin = token[starts] << TOKEN_SHIFT | columns[f"{pieces}.begin"][first]
        end = token[stops - 1] << TOKEN_SHIFT | columns[f"{pieces}.end"][last]
        whole = columns[f"{pieces}.is_first"][first] & columns[f"{pieces}.is_last"][last] > 0
        found = MatchArrays.of(columns[f"{units}.pair"][starts], begin, end, whole, self.origin)
        return found[whole] if self.only_whole else found


@dataclass(frozen=True)
class EitherPattern:
    side: int
    patterns: tuple[Pattern, ...]

    def cost(self, scan: Scan) -> int:
        return sum(pattern.cost(scan) for pattern in self.patterns)

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        return MatchArrays.union(*(pattern.matches(scan, allowed) for pattern in self.patterns))


@dataclass(frozen=True)
class _PartPattern:
    side: int
    headwords: frozenset[str]

    def cost(self, scan: Scan) -> int:
        return 0

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        columns, parts = scan.columns, f"part{self.side}"
        table = columns.table(f"inside{self.side}")
        ids = np.sort(np.concatenate([table.equal(each) for each in self.headwords]))
        rows = np.sort(columns.rows_with(f"{parts}.headword", ids))
        rows = rows[allowed[columns[f"{parts}.pair"][rows]]]
        pair = columns[f"{parts}.pair"][rows]
        token = columns[f"pair.token{self.side}.first"][pair] + 1 + columns[f"{parts}.token"][rows]
        begin, end = (
            token << TOKEN_SHIFT | columns[f"{parts}.{e}"][rows] for e in ("begin", "end")
        )
        found = replace(MatchArrays.of(pair, begin, end, False, Origin.PART), part=rows)
        return found[np.argsort(begin, kind="stable")]


def headword_pattern(side: int, headwords: frozenset[str], characters: list[list[str]]) -> Pattern:
    """Finds what a word's page does: its tokens, linked parts of words, and its characters."""
    patterns: list[Pattern] = [
        TokenPattern(side, one_of("headword", headwords), origin=Origin.HEADWORD),
        _PartPattern(side, headwords),
    ]
    if characters:
        run = TokenSequence(tuple(one_of("unit", each) for each in characters))
        patterns.append(UnitPattern(side, run, origin=Origin.INSIDE))
    return EitherPattern(side, tuple(patterns))
