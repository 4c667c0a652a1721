"""Finds the runs of tokens that fit a pattern, starting from its rarest test.

A state is one number: the place where a walk began, how many tokens it has passed, and where its
labels were set. Each step of the pattern advances all states at once, so nothing backtracks.
"""

import sys

import numpy as np

from diglot_core.index.columns.arrays import (
    NOTHING,
    Array,
    changes,
    distinct,
    flags,
    owners,
    ranges,
)
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.query.tree import (
    Alternatives,
    Containing,
    LabelComparison,
    Labelled,
    Meet,
    Node,
    PlainText,
    Repeat,
    SentenceEdge,
    Test,
    TokenSequence,
    WholeSentence,
    WithConditions,
)
from diglot_core.search.matching.budget import Budget
from diglot_core.search.matching.token_tests import TokenTester

_ORIGIN_SHIFT, _LENGTH_SHIFT, _LENGTH = 32, 21, (1 << 11) - 1
_LABEL_BITS, _LABEL = 7, (1 << 7) - 1
_UNBOUNDED = sys.maxsize
"""The cost of a pattern that can match no token, and so cannot start a search."""

Runs = tuple[Array, Array]
"""Starts and stops, in order."""


class Walker:
    def __init__(self, columns: Snapshot, stream: str, budget: Budget, tester: TokenTester) -> None:
        self._columns, self._stream, self._budget = columns, stream, budget
        self._pair, self.tester = columns[f"{stream}.pair"], tester

    def cost(self, node: Node) -> int:
        match node:
            case TokenSequence(nodes):
                return min(map(self.cost, nodes), default=_UNBOUNDED)
            case Alternatives(nodes):
                return min(sum(map(self.cost, nodes)), _UNBOUNDED)
            case Repeat(inner, least, _):
                return self.cost(inner) if least else _UNBOUNDED
            case Labelled(inner, _) | WithConditions(inner, _):
                return self.cost(inner)
            case Meet(first, second, _, _) | Containing(first, second, False):
                return min(self.cost(first), self.cost(second))
            case Containing(first, _, _):
                return self.cost(first)
            case SentenceEdge() | WholeSentence() | PlainText():
                return _UNBOUNDED
        return self.tester.cost(node)

    def find(
        self, node: Node, allowed: Array, *, in_sentence: bool = False, overlapping: bool = False
    ) -> Runs:
        """The longest match at each place, in the pairs that a mask allows."""
        if isinstance(node, Meet | Containing):
            return self._joined(node, allowed, in_sentence)
        if isinstance(node, WholeSentence):
            places = self._places_in(allowed)
            edges = places[self._opens(places)]
            is_inside = self._pair[edges[1:]] == self._pair[edges[:-1]]
            return edges[:-1][is_inside], edges[1:][is_inside]
        inner = node.node if isinstance(node, WithConditions) else node
        is_few = self.is_few(inner, allowed)
        places = self._places_in(allowed) if is_few else self._starts(inner, allowed)
        if isinstance(node, Test) and not is_few:  # one token, which has been tested already
            return places, places + 1
        states = self._walk(inner, places << _ORIGIN_SHIFT, 1)
        states = states[_length(states) > 0]
        for comparison in node.conditions if isinstance(node, WithConditions) else ():
            states = self._compared(states, comparison)
        starts = states >> _ORIGIN_SHIFT
        stops = starts + _length(states)
        if in_sentence:
            is_inside = self._in_one_sentence(starts, stops)
            starts, stops = starts[is_inside], stops[is_inside]
        is_longest = changes(starts[::-1])[::-1]
        runs = starts[is_longest], stops[is_longest]
        return runs if overlapping else _leftmost(*runs)

    def is_few(self, node: Node, allowed: Array) -> bool:
        """Whether reading the allowed pairs is less work than starting from the rarest test."""
        pairs = int(np.count_nonzero(allowed))
        return pairs * len(self._pair) < self.cost(node) * len(allowed) // 2

    def _places_in(self, allowed: Array) -> Array:
        pairs = np.flatnonzero(allowed)
        self._budget.check(int(self._columns[f"pair.{self._stream}"][pairs].sum()))
        return self._columns.places_in(self._stream, pairs)

    def _starts(self, node: Node, allowed: Array) -> Array:
        """Places that include the start of every match."""
        match node:
            case TokenSequence(nodes):
                rarest = min(range(len(nodes)), key=lambda number: self.cost(nodes[number]))
                anchors = self._starts(nodes[rarest], allowed) << _ORIGIN_SHIFT
                states = self._walk(TokenSequence(nodes[:rarest]), anchors, -1)
                return distinct((states >> _ORIGIN_SHIFT) - _length(states))
            case Alternatives(nodes):
                return distinct(np.concatenate([self._starts(each, allowed) for each in nodes]))
            case Repeat(inner, _, _) | Labelled(inner, _):
                return self._starts(inner, allowed)
        assert isinstance(node, Test)
        places = self.tester.places(node)
        return places.compress(allowed[self._pair[places]])

    def _walk(self, node: Node, states: Array, step: int) -> Array:
        """The states that follow these, in order. A step of -1 walks backwards."""
        if not len(states):
            return states
        self._budget.check(len(states))
        match node:
            case TokenSequence(nodes):
                for each in nodes[::step]:
                    states = self._walk(each, states, step)
                return states
            case Alternatives(nodes):
                return distinct(np.concatenate([self._walk(n, states, step) for n in nodes]))
            case Repeat(inner, least, most):
                reached = [NOTHING if least else states]
                for times in range(1, most + 1):
                    states = self._walk(inner, states, step)
                    reached += [states] * (times >= least)
                    self._budget.check(sum(map(len, reached)) // 2)
                return distinct(np.concatenate(reached))
            case Labelled(inner, slot):
                if step > 0:
                    shift = slot * _LABEL_BITS
                    states = states & ~(_LABEL << shift) | (_length(states) + 1) << shift
                return self._walk(inner, states, step)
        boundaries = (states >> _ORIGIN_SHIFT) + step * _length(states)
        if isinstance(node, SentenceEdge):
            return states.compress(self._opens(boundaries))
        assert isinstance(node, Test)
        passing = states.compress(self.tester.passes(node, boundaries - (step < 0)))
        passing += 1 << _LENGTH_SHIFT
        return passing

    def _compared(self, states: Array, comparison: LabelComparison) -> Array:
        (first, its), (second, other), is_equal = comparison
        for slot in first, second:
            states = states[states >> slot * _LABEL_BITS & _LABEL > 0]

        def hashes(slot: int, attribute: str) -> Array:
            places = (states >> _ORIGIN_SHIFT) + (states >> slot * _LABEL_BITS & _LABEL) - 1
            values = self._columns.values(self._stream, attribute, places)
            return self._columns.table(f"{self._stream}.{attribute}s").hashes[values]

        return states.compress((hashes(first, its) == hashes(second, other)) == is_equal)

    def _joined(self, node: Meet | Containing, allowed: Array, in_sentence: bool) -> Runs:
        is_negated = isinstance(node, Containing) and node.is_negated
        if not is_negated and self.cost(node.other) < self.cost(node.node):
            allowed = flags(len(allowed), self._pair[self.find(node.other, allowed)[0]])
        starts, stops = self.find(node.node, allowed, in_sentence=in_sentence)
        allowed = flags(len(allowed), self._pair[starts])
        others, ends = self.find(node.other, allowed, overlapping=True)
        low, high = (
            (starts + node.low, starts + node.high + 1)
            if isinstance(node, Meet)
            else (starts, stops)
        )
        first = np.searchsorted(others, low)
        sizes = np.searchsorted(others, high) - first
        self._budget.check(int(sizes.sum()))
        own, other = owners(sizes), ranges(first, sizes)
        if isinstance(node, Meet):
            here, there = starts[own], others[other]
            fits = (self._pair[here] == self._pair[there]) & (here != there)
            if in_sentence:
                fits &= self._in_one_sentence(np.minimum(here, there), np.maximum(here, there) + 1)
        else:
            fits = ends[other] <= stops[own]
        kept = flags(len(starts), own[fits]) != is_negated
        return starts[kept], stops[kept]

    def _opens(self, places: Array) -> Array:
        return self._columns[f"{self._stream}.opens"][places] > 0

    def _in_one_sentence(self, starts: Array, stops: Array) -> Array:
        sizes = stops - starts - 1
        self._budget.check(int(sizes.sum()))
        return ~flags(len(starts), owners(sizes)[self._opens(ranges(starts + 1, sizes))])


def _length(states: Array) -> Array:
    return states >> _LENGTH_SHIFT & _LENGTH


def _leftmost(starts: Array, stops: Array) -> Runs:
    """Takes matches from left to right, and skips those that overlap one that was taken."""
    kept = np.ones(len(starts), bool)
    kept[1:] = starts[1:] >= np.maximum.accumulate(stops)[:-1]
    latest = np.flatnonzero(kept[:-1] & ~kept[1:])
    while len(latest):
        following = np.searchsorted(starts, stops[latest])
        following = following[following < len(starts)]
        latest = following[~kept[following]]
        kept[latest] = True
    return starts[kept], stops[kept]
