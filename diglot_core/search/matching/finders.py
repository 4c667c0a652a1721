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
from diglot_core.search.matching.token_tests import TokenTester
from diglot_core.search.matching.walker import Runs, Walker


class Scan:
    """One query's work on one state of the columns."""

    def __init__(self, columns: Snapshot) -> None:
        self.columns, self.budget = columns, Budget(len(columns.live))
        self._walkers: dict[str, Walker] = {}
        self._whole: tuple[Scan, int] | None = None

    def walker(self, stream: str) -> Walker:
        if stream not in self._walkers:
            tester = TokenTester(self.columns, stream, self.budget)
            if self._whole:
                tester.share_values(self._whole[0].walker(stream).tester, self._whole[1])
            self._walkers[stream] = Walker(self.columns, stream, self.budget, tester)
        return self._walkers[stream]

    def of_segments(self, start: int, stop: int, budget: Budget) -> "Scan":
        """The same work on some of the segments, with their own row numbers."""
        scan = Scan(self.columns.of_segments(start, stop))
        scan.budget, scan._whole = budget, (self, start)
        return scan

    def first(self, column: str) -> int:
        """What to add to this scan's rows of a column, to get those of the whole corpus."""
        return self._whole[0].columns[column].bounds[self._whole[1]] if self._whole else 0

    @property
    def first_pair(self) -> int:
        return self.first("pair.head")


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
    found_elsewhere: AttributeTest | None = None
    """A test of headwords whose tokens another pattern finds, so that they may be left out."""

    def cost(self, scan: Scan) -> int:
        return scan.walker(f"unit{self.side}").cost(self.node)

    def matches(self, scan: Scan, allowed: Array) -> MatchArrays:
        columns, units, pieces = scan.columns, f"unit{self.side}", f"piece{self.side}"
        starts, stops = self._runs(scan, allowed)
        token, piece = columns[f"{units}.token"], columns[f"{units}.type"]
        first, opening = last, closing = piece[starts], token[starts]
        if (stops - starts > 1).any():
            last, closing = piece[stops - 1], token[stops - 1]
        begin = opening << TOKEN_SHIFT | columns[f"{pieces}.begin"][first]
        end = closing << TOKEN_SHIFT | columns[f"{pieces}.end"][last]
        whole = columns[f"{pieces}.is_first"][first] & columns[f"{pieces}.is_last"][last] > 0
        pair = columns[f"token{self.side}.pair"][opening]
        found = MatchArrays.of(pair, begin, end, whole, self.origin)
        return found[whole] if self.only_whole else found

    def _runs(self, scan: Scan, allowed: Array) -> Runs:
        columns, side, units = scan.columns, self.side, f"unit{self.side}"
        walker, node = scan.walker(units), self.node
        if not (self.found_elsewhere and isinstance(node, AttributeTest)) or walker.is_few(
            node, allowed
        ):
            return walker.find(node, allowed, overlapping=True)
        # Nearly every 的 is a word of its own, and finding those again would double the work.
        pieces = columns.rows_with(f"{units}.type.unit", walker.tester.values(node))
        headwords = columns[f"token{side}.type.headword"][columns[f"piece{side}.type"][pieces]]
        is_found = np.isin(
            headwords, scan.walker(f"token{side}").tester.values(self.found_elsewhere)
        )
        is_found &= (
            columns[f"piece{side}.is_first"][pieces] & columns[f"piece{side}.is_last"][pieces] > 0
        )
        places = np.sort(columns.places_of(units, pieces[~is_found]))
        places = places[allowed[columns[f"{units}.pair"][places]]]
        return places, places + 1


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
    whole = one_of("headword", headwords)
    patterns: list[Pattern] = [
        TokenPattern(side, whole, origin=Origin.HEADWORD),
        _PartPattern(side, headwords),
    ]
    if characters:
        tests = tuple(one_of("unit", each) for each in characters)
        run = TokenSequence(tests) if len(tests) > 1 else tests[0]
        patterns.append(UnitPattern(side, run, origin=Origin.INSIDE, found_elsewhere=whole))
    return EitherPattern(side, tuple(patterns))
