"""Tests of one token, applied to many places at once."""

from collections.abc import Callable
from functools import partial, reduce
from typing import assert_never

import numpy as np

from diglot_core.index.attributes import search_key
from diglot_core.index.columns.arrays import NOTHING, Array, distinct, flags
from diglot_core.index.columns.chunks import BEFORE_WHOLE, TokenKind
from diglot_core.index.columns.reading import StringTable
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.query.tree import AllTests, AnyTest, AttributeTest, Not, OfKind, Test, Value
from diglot_core.query.values import matcher
from diglot_core.search.matching.budget import Budget
from diglot_core.system.pacing import mark_costly

_BATCH = 2000


class TokenTester:
    """Works on a stream: a side's tokens or, in a script without spaces, its units."""

    def __init__(self, columns: Snapshot, stream: str, budget: Budget) -> None:
        self._columns, self._stream, self._budget = columns, stream, budget
        self._side = int(stream[-1])
        self._kinds = columns[f"{stream}.kind"]
        self._values: dict[AttributeTest, Array] = {}
        self._whole: tuple[TokenTester, int] | None = None

    def share_values(self, whole: "TokenTester", first_segment: int) -> None:
        """Takes the values from a tester of all the segments, so that no pattern runs twice."""
        self._whole = whole, first_segment

    def passes(self, test: Test, places: Array) -> Array:
        passing: Array = (self._kinds[places] != TokenKind.EDGE) & self._passes(test, places)
        return passing

    def cost(self, test: Test) -> int:
        """The most places that can pass."""
        match test:
            case AttributeTest(attribute, _) if attribute != "translation":
                uses = self._columns[f"{self._stream}.{attribute}s.uses"]
                return int(uses[self.values(test)].sum())
            case AllTests(tests) if tests:
                return min(map(self.cost, tests))
            case AnyTest(tests):
                return min(sum(map(self.cost, tests)), len(self._kinds))
        return len(self._kinds)

    def places(self, test: Test) -> Array:
        """All that pass, in order."""
        self._budget.check(self.cost(test))
        places = distinct(self._candidates(test))
        if isinstance(test, AttributeTest) and self._is_indexed(test):
            return places
        passing: Array = places[self.passes(test, places)]
        return passing

    def values(self, test: AttributeTest) -> Array:
        """The numbers of the attribute's values that pass. A pattern runs once on each."""
        if self._whole:
            whole, first_segment = self._whole
            ids, low = whole.values(test), whole._table(test.attribute).hashes.bounds[first_segment]
            start, stop = ids.searchsorted([low, low + len(self._table(test.attribute))])
            return ids[start:stop] - low
        if test not in self._values:
            self._values[test] = self._find_values(test.attribute, test.value)
        return self._values[test]

    def _is_indexed(self, test: AttributeTest) -> bool:
        """Whether all its candidates pass. Edges have the empty value, which starts each table."""
        if self.cost(test) >= len(self._kinds):
            return False
        return not np.isin(self.values(test), self._table(test.attribute).hashes.bounds).any()

    def _candidates(self, test: Test) -> Array:
        if self.cost(test) < len(self._kinds):
            match test:
                case AttributeTest(attribute, _):
                    return self._columns.places_with(self._stream, attribute, self.values(test))
                case AllTests(tests):
                    return self._candidates(min(tests, key=self.cost))
                case AnyTest(tests):
                    return np.concatenate([self._candidates(each) for each in tests])
        return np.arange(len(self._kinds))

    def _passes(self, test: Test, places: Array) -> Array:
        match test:
            case AttributeTest("translation", value):
                return self._is_translated_as(value, places)
            case AttributeTest(attribute, _):
                wanted = flags(len(self._table(attribute)), self.values(test))
                return wanted.take(self._columns.values(self._stream, attribute, places))
            case OfKind(kinds):
                return flags(len(TokenKind), np.array(kinds)).take(self._kinds[places])
            case Not(negated):
                return ~self._passes(negated, places)
            case AllTests(tests) | AnyTest(tests):
                is_all = isinstance(test, AllTests)
                each = (self._passes(one, places) for one in tests)
                join = np.logical_and if is_all else np.logical_or
                return reduce(join, each, np.full(len(places), is_all))
        assert_never(test)

    def _is_translated_as(self, value: Value, places: Array) -> Array:
        target, table = self._columns.languages[1 - self._side], f"text{self._side}"
        matches = matcher(value, target.fold_piece if value.has_pieces else target.fold)

        def fits(written: str) -> bool:
            return bool(written) and matches(target.fold(written.rpartition(BEFORE_WHOLE)[0]))

        ids, texts = self._columns[f"{self._stream}.text"][places], self._columns.table(table)
        return flags(len(texts), self._where(texts, distinct(ids), fits)).take(ids)

    def _table(self, attribute: str) -> StringTable:
        return self._columns.table(f"{self._stream}.{attribute}s")

    def _find_values(self, attribute: str, value: Value) -> Array:
        table, language = self._table(attribute), self._columns.languages[self._side]
        if attribute in ("pos", "tag"):
            matches = matcher(value, str.lower)
            tags = set(filter(matches, {t for each in table.all_strings for t in each.split()}))
            return np.flatnonzero([not tags.isdisjoint(s.split()) for s in table.all_strings])
        fold: Callable[[str], str] = str  # headwords and units come as keys
        if attribute in ("word", "lemma"):
            own = language.fold_piece if value.has_pieces else language.fold
            fold = partial(search_key, fold=own)
        found, needs_check = [NOTHING], bool(value.expression)
        for first, *rest in ([fold(piece) for piece in each] for each in value.alternatives):
            needs_check |= any(rest)
            if first or not rest:
                found.append(table.starting(first) if rest else table.equal(first))
                continue
            mark_costly()  # it goes through the whole vocabulary
            piece = rest[-1] or max(rest, key=len)
            everything = np.arange(0 if piece else len(table))
            found.append(table.containing(piece, at_end=bool(rest[-1])) if piece else everything)
        ids = distinct(np.concatenate(found))
        return self._where(table, ids, matcher(value, fold)) if needs_check else ids

    def _where(self, table: StringTable, ids: Array, test: Callable[[str], bool]) -> Array:
        passing: list[bool] = []
        for start in range(0, len(ids), _BATCH):
            self._budget.check()
            passing += map(test, table.strings(ids[start : start + _BATCH]))
        return ids.compress(passing)
