"""Reads several segments as one. Rows are numbered through all of them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from diglot_core.index.columns.arrays import NOTHING, Array, distinct, ranges
from diglot_core.index.columns.chunks import ChunkBuilder, ChunkJoiner
from diglot_core.index.columns.segments import END, ColumnSegment, make_segment
from diglot_core.index.engines.base import id_of
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Pair
from diglot_core.system.memo import lazy_property


class IntegerColumn:
    """Indexed by an array of rows, it gives their values as 64-bit integers."""

    def __init__(self, parts: Sequence[Array], shifts: Sequence[int] | None) -> None:
        self._parts, self._shifts = parts, shifts or [0] * len(parts)
        self.bounds: list[int] = np.cumsum([0, *map(len, parts)]).tolist()

    def __len__(self) -> int:
        return self.bounds[-1]

    def __getitem__(self, rows: Array) -> Array:
        if len(self._parts) == 1:
            return self._parts[0].take(rows).astype(np.int64, copy=False)
        values = np.empty(len(rows), np.int64)
        for number, where, local in self.by_segment(rows):
            taken = self._parts[number].take(local)
            values[where] = np.add(taken, self._shifts[number], dtype=np.int64)
        return values

    def everything(self) -> Array:
        shifted = zip(self._parts, self._shifts, strict=True)
        return np.concatenate([part.astype(np.int64) + shift for part, shift in shifted])

    def by_segment(self, rows: Array) -> Iterator[tuple[int, slice | Array, Array]]:
        """Yields a segment's number, where its rows are among these, and their numbers in it."""
        bounds = self.bounds
        # Rows nearly always come in the order of their segments, and can then be sliced.
        cuts = [0, *np.maximum.accumulate(np.searchsorted(rows, bounds[1:-1])).tolist(), len(rows)]
        slices = [(n, slice(*cuts[n : n + 2])) for n in range(len(bounds) - 1)]
        slices = [(n, own) for n, own in slices if own.start < own.stop]
        if all(
            bounds[n] <= rows[own].min() and rows[own].max() < bounds[n + 1] for n, own in slices
        ):
            yield from ((n, own, rows[own] - bounds[n]) for n, own in slices)
            return
        segments = np.searchsorted(bounds, rows, "right") - 1
        for number in np.flatnonzero(np.bincount(segments)).tolist():
            where = np.flatnonzero(segments == number)
            yield number, where, rows[where] - bounds[number]


class StringTable:
    """Each segment has its own sorted strings, so one string may have several numbers."""

    def __init__(self, segments: Sequence[ColumnSegment], name: str) -> None:
        self.hashes = IntegerColumn([each.arrays[f"{name}.hash"] for each in segments], None)
        self._bytes = [each.arrays[f"{name}.bytes"].data for each in segments]
        self._offsets = [each.arrays[f"{name}.offsets"] for each in segments]

    def __len__(self) -> int:
        return len(self.hashes)

    @lazy_property
    def canonical(self) -> Array:
        """For each number, the first that has the same string."""
        if len(self._bytes) == 1:
            return np.arange(len(self))
        _, first, same = np.unique(self.hashes.everything(), True, True)
        numbers: Array = first[same]
        return numbers

    @lazy_property
    def all_strings(self) -> list[str]:
        """Only for a small table."""
        return self.strings(np.arange(len(self)))

    def strings(self, ids: Array) -> list[str]:
        found = np.empty(len(ids), object)
        for number, where, local in self.hashes.by_segment(ids):
            data, offsets = self._bytes[number], self._offsets[number]
            spans = zip(offsets[local].tolist(), offsets[local + 1].tolist(), strict=True)
            found[where] = np.array([str(data[a : b - 1], "utf-8") for a, b in spans], object)
        strings: list[str] = found.tolist()
        return strings

    def equal(self, string: str) -> Array:
        return self._between(string.encode(), string.encode() + b"\0")

    def starting(self, prefix: str) -> Array:
        return self._between(prefix.encode(), prefix.encode() + END)

    def containing(self, piece: str, *, at_end: bool) -> Array:
        pattern, found = re.compile(re.escape(piece.encode() + END * at_end)), [NOTHING]
        for base, data, offsets in zip(
            self.hashes.bounds, self._bytes, self._offsets, strict=False
        ):
            places = np.array([each.start() for each in pattern.finditer(data)], offsets.dtype)
            found.append(base + distinct(np.searchsorted(offsets, places, "right") - 1))
        return np.concatenate(found)

    def _between(self, low: bytes, high: bytes) -> Array:
        found = [
            np.arange(base + self._place(number, low), base + self._place(number, high))
            for number, base in enumerate(self.hashes.bounds[:-1])
        ]
        return np.concatenate(found)

    def _place(self, segment: int, string: bytes) -> int:
        data, offsets = self._bytes[segment], self._offsets[segment].data
        numbers = range(len(offsets) - 1)
        return bisect_left(
            numbers, string, key=lambda n: bytes(data[offsets[n] : offsets[n + 1] - 1])
        )


class Snapshot:
    """One state of the columns. It never changes, so it can key a cache."""

    def __init__(
        self, segments: Sequence[ColumnSegment], live: Sequence[Array], languages: Languages
    ) -> None:
        self._segments = segments or [make_segment(ChunkJoiner().finish(), languages)]
        self.languages = languages
        self._columns: dict[str, IntegerColumn] = {}
        self._tables: dict[str, StringTable] = {}
        self.live: Array = np.concatenate([np.zeros(0, bool), *live])
        """For each row of pairs, whether it is still in the corpus."""
        self.paired: Array = self.live & (self["pair.is_paired"].everything() > 0)
        """The same, without sentences that have no partner."""

    @classmethod
    def of_pair(cls, pair: Pair, languages: Languages) -> "Snapshot":
        """For matching a query against a sentence that need not be in the corpus."""
        builder, joiner = ChunkBuilder(), ChunkJoiner()
        builder.add_pair(pair, "0" * 20, "", False, (0, 0, 0))
        for side in SIDES:
            view = PairView(pair, side, languages)
            builder.add_side(view, view.translations(), view.parts())
        joiner.add(builder.finish())
        return cls([make_segment(joiner.finish(), languages)], [np.ones(1, bool)], languages)

    def __getitem__(self, name: str) -> IntegerColumn:
        if name not in self._columns:
            target = self._segments[0].targets.get(name)
            parts = [segment.arrays[name] for segment in self._segments]
            self._columns[name] = IntegerColumn(parts, self[target].bounds[:-1] if target else None)
        return self._columns[name]

    def table(self, name: str) -> StringTable:
        if name not in self._tables:
            self._tables[name] = StringTable(self._segments, name)
        return self._tables[name]

    def values(self, stream: str, attribute: str, places: Array) -> Array:
        """The numbers of these tokens' or units' values, in the table STREAM.ATTRIBUTEs."""
        return self[f"{stream}.type.{attribute}"][self[f"{stream}.type"][places]]

    def labels(self, stream: str, attribute: str, places: Array) -> Array:
        """The same, with one number for each string."""
        table = self.table(f"{stream}.{attribute}s")
        labels: Array = table.canonical[self.values(stream, attribute, places)]
        return labels

    def rows_with(self, name: str, values: Array) -> Array:
        """The rows in which an inverted column has these values, value by value."""
        first, size = self[f"{name}.first"][values], self[f"{name}.size"][values]
        return self[f"{name}.rows"][ranges(first, size)]

    def places_in(self, stream: str, pairs: Array) -> Array:
        return ranges(self[f"pair.{stream}.first"][pairs], self[f"pair.{stream}"][pairs])

    def pair_ids(self, pairs: Array) -> list[str]:
        return list(
            map(id_of, self["pair.head"][pairs].tolist(), self["pair.tail"][pairs].tolist())
        )

    def without_documents(self, ids: Sequence[str]) -> "Snapshot":
        return Snapshot(self._segments, [self.live & ~self.in_documents(ids)], self.languages)

    def in_documents(self, ids: Sequence[str]) -> Array:
        """For each row of pairs, whether it is of one of these documents."""
        wanted = frozenset(ids)
        chosen = np.array([each in wanted for each in self.table("document").all_strings])
        mask: Array = chosen[self["pair.document"].everything()]
        return mask
