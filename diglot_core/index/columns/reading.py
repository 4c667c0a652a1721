"""Reads several segments as one. Rows are numbered through all of them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from diglot_core.index.columns.arrays import NOTHING, Array, distinct, flags, groups, ranges
from diglot_core.index.columns.packing import Column, whole
from diglot_core.system.memo import lazy_property

END = b"\xff"
"""Ends each string of a table. UTF-8 never has this byte."""
_FEW, _PART = 32, 400_000


@dataclass(frozen=True, eq=False)
class ColumnSegment:
    arrays: Mapping[str, Column]
    targets: Mapping[str, str]
    """For a column of row numbers: a column that has those rows."""

    @property
    def pairs(self) -> int:
        return len(self.arrays["pair.head"])

    def replacing(self, arrays: Mapping[str, Column]) -> "ColumnSegment":
        return ColumnSegment({**self.arrays, **arrays}, self.targets)

    def strings(self, table: str) -> list[bytes]:
        return whole(self.arrays[f"{table}.bytes"]).tobytes().split(END)[:-1]


def string_hashes(strings: Sequence[bytes]) -> Array:
    return np.frombuffer(b"".join([blake2b(s, digest_size=8).digest() for s in strings]), np.int64)


class IntegerColumn:
    """Indexed by an array of rows, it gives their values as 64-bit integers."""

    def __init__(self, parts: Sequence[Column], shifts: Sequence[int] | None) -> None:
        self._parts, self._shifts = parts, shifts or [0] * len(parts)
        self.bounds: list[int] = np.cumsum([0, *map(len, parts)]).tolist()

    def __len__(self) -> int:
        return self.bounds[-1]

    def __getitem__(self, rows: Array) -> Array:
        if len(self._parts) == 1:
            return self._parts[0].take(rows).astype(np.int64, copy=False)
        values = np.empty(len(rows), np.int64)
        for number, where, local in self.by_segment(rows):
            taken, shift = self._parts[number].take(local), self._shifts[number]
            values[where] = np.add(taken, shift, dtype=np.int64) if shift else taken
        return values

    def by_segment(self, rows: Array) -> Iterator[tuple[int, slice | Array, Array]]:
        """Yields a segment's number, where its rows are among these, and their numbers in it."""
        bounds = self.bounds
        if not len(rows):
            return
        # Rows nearly always come in the order of their segments, and can then be sliced.
        cuts = np.maximum.accumulate(rows.searchsorted(np.array(bounds[1:-1], rows.dtype))).tolist()
        slices = [
            (number, slice(start, stop))
            for number, (start, stop) in enumerate(pairwise([0, *cuts, len(rows)]))
            if start < stop
        ]
        starts = [own.start for _, own in slices]
        lows, highs = (each.reduceat(rows, starts).tolist() for each in (np.minimum, np.maximum))
        extremes = zip(slices, lows, highs, strict=True)
        if all(bounds[n] <= low and high < bounds[n + 1] for (n, _), low, high in extremes):
            yield from ((n, own, rows[own] - bounds[n]) for n, own in slices)
            return
        segments = np.searchsorted(bounds, rows, "right") - 1
        for number in np.flatnonzero(np.bincount(segments)).tolist():
            where = np.flatnonzero(segments == number)
            yield number, where, rows[where] - bounds[number]


class StringTable:
    """Each segment has its own sorted strings, so one string may have several numbers."""

    def __init__(self, segments: Sequence[ColumnSegment], name: str) -> None:
        self._segments, self._name = segments, name
        self.hashes = IntegerColumn([each.arrays[f"{name}.hash"] for each in segments], None)
        self._bytes = [whole(each.arrays[f"{name}.bytes"]).data for each in segments]
        self._offsets = [whole(each.arrays[f"{name}.offsets"]) for each in segments]

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, hashes: Array) -> list[tuple[Array, Array]]:
        """For each segment: which of these strings it has, and their numbers in it.

        Only the tables of forms, lemmas and headwords can be searched by hash.
        """
        found, order = [], np.argsort(hashes)  # in order, they are found several times faster
        ordered = hashes[order]
        for segment in self._segments:
            own = whole(segment.arrays[f"{self._name}.sorted.hash"])
            which, places = _common(ordered, own)
            found.append((order[which], segment.arrays[f"{self._name}.by_hash"].take(places)))
        return found

    def numbers_of(self, hashes: Array) -> tuple[Array, Array]:
        """The same for all segments at once."""
        which, ids = zip(*self.find(hashes), strict=True)
        shifted = map(partial(np.add, dtype=np.int64), ids, self.hashes.bounds)
        return np.concatenate(which), np.concatenate(list(shifted))

    def sums(self, hashes: Array, counts: IntegerColumn) -> Array:
        """Adds up a count for each of these strings. Takes their hashes in order."""
        sums = np.zeros(len(hashes), np.int64)
        for segment, first in zip(self._segments, self.hashes.bounds, strict=False):
            own = whole(segment.arrays[f"{self._name}.sorted.hash"])
            if len(hashes) > len(own):  # the fewer are looked for among the more
                places, which = _common(own, hashes)
            else:
                which, places = _common(hashes, own)
            ids = segment.arrays[f"{self._name}.by_hash"].take(places)
            sums[which] += counts[np.add(ids, first, dtype=np.int64)]
        return sums

    def groups(self, ids: Array) -> tuple[Array, Array]:
        """One number for each different string, and for each of these ids its place among those."""
        if len(ids) < len(self) // _FEW:
            rows, same = groups(self.hashes[ids])
            return ids[rows], same
        used, places = np.flatnonzero(flags(len(self), ids)), np.zeros(len(self), np.int32)
        rows, places[used] = groups(self.hashes[used])
        return used[rows], places.take(ids)

    def in_parts(self) -> Iterator[Array]:
        """All the numbers, few enough at a time to bound memory. A string's are in one part."""
        parts = len(self) // _PART + 1
        hashes = [whole(each.arrays[f"{self._name}.hash"]) for each in self._segments]
        for part in range(parts):
            both = zip(hashes, self.hashes.bounds, strict=False)
            yield np.concatenate([np.flatnonzero(own % parts == part) + at for own, at in both])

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
        find, found = _ending if at_end else _containing, [NOTHING]
        segments = zip(self.hashes.bounds, self._bytes, self._offsets, strict=False)
        found += [base + find(piece.encode(), data, offsets) for base, data, offsets in segments]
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


class Columns:
    def __init__(self, segments: Sequence[ColumnSegment]) -> None:
        self.segments = segments
        self._columns: dict[str, IntegerColumn] = {}
        self._tables: dict[str, StringTable] = {}

    def __getitem__(self, name: str) -> IntegerColumn:
        if name not in self._columns:
            target = self.segments[0].targets.get(name) if len(self.segments) > 1 else None
            parts = [segment.arrays[name] for segment in self.segments]
            self._columns[name] = IntegerColumn(parts, self[target].bounds[:-1] if target else None)
        return self._columns[name]

    def table(self, name: str) -> StringTable:
        if name not in self._tables:
            self._tables[name] = StringTable(self.segments, name)
        return self._tables[name]

    def values(self, stream: str, attribute: str, places: Array) -> Array:
        """The numbers of these tokens' or units' values, in the table STREAM.ATTRIBUTEs."""
        return self[f"{stream}.type.{attribute}"][self[f"{stream}.type"][places]]

    def rows_with(self, name: str, values: Array) -> Array:
        """The rows in which an inverted column has these values, value by value."""
        first, size = self[f"{name}.first"][values], self[f"{name}.size"][values]
        return self[f"{name}.rows"][ranges(first, size)]

    def commonest(self, counts: str, ids: Array, most: int | None = None) -> dict[str, int]:
        """Adds up a column TABLE.COUNT for each of these strings. Ties are in their order."""
        table, each = self.table(counts.rpartition(".")[0]), self[counts][ids]
        ids, each = ids[each > 0], each[each > 0]
        rows, same = groups(table.hashes[ids])
        sums = np.bincount(same, each).astype(np.int64)
        kept = np.flatnonzero(sums >= np.sort(sums)[-most]) if most and most < len(sums) else ...
        found = zip((-sums[kept]).tolist(), table.strings(ids[rows[kept]]), strict=True)
        return {string: -count for count, string in sorted(found)[:most]}

    def places_with(self, stream: str, attribute: str, values: Array) -> Array:
        """The places of the tokens or units that have these values, in no order."""
        return self.places_of(stream, self.rows_with(f"{stream}.type.{attribute}", values))

    def places_of(self, stream: str, types: Array) -> Array:
        if stream.startswith("token"):
            return self.rows_with(f"{stream}.type", types)
        # A unit's type is a piece of a token's type, and is found through that one's tokens.
        side = stream[-1]
        owners, tokens = self[f"piece{side}.type"][types], f"token{side}"
        offsets = np.repeat(
            types - self[f"type{side}.piece"][owners], self[f"{tokens}.type.size"][owners]
        )
        places: Array = self[f"{tokens}.unit"][self.rows_with(f"{tokens}.type", owners)] + offsets
        return places

    def places_in(self, rows: str, pairs: Array) -> Array:
        """The numbers of these pairs' tokens, units, parts or readings."""
        return ranges(self[f"pair.{rows}.first"][pairs], self[f"pair.{rows}"][pairs])


def _common(values: Array, ordered: Array) -> tuple[Array, Array]:
    """Where the values that both arrays have are in each."""
    places = np.minimum(ordered.searchsorted(values), len(ordered) - 1)
    (which,) = (ordered.take(places) == values).nonzero()
    return which, places[which]


def _containing(piece: bytes, data: memoryview, offsets: Array) -> Array:
    places = np.array([each.start() for each in re.finditer(re.escape(piece), data)], offsets.dtype)
    return distinct(np.searchsorted(offsets, places, "right") - 1)


def _ending(piece: bytes, data: memoryview, offsets: Array) -> Array:
    letters, found = np.frombuffer(data, np.uint8), np.flatnonzero(np.diff(offsets) > len(piece))
    for back, letter in enumerate(reversed(piece), start=2):
        found = found[letters[offsets[found + 1] - np.int64(back)] == letter]
    return found
