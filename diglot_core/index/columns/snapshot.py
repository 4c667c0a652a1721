"""One state of the columns: the segments, and which of their pairs are still in the corpus."""

from collections.abc import Sequence

import numpy as np

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.batches import PairBatch, WordCache
from diglot_core.index.columns.chunks import ChunkJoiner, split_id
from diglot_core.index.columns.counts import with_live_counts
from diglot_core.index.columns.derived import with_derived
from diglot_core.index.columns.packing import whole
from diglot_core.index.columns.reading import Columns, ColumnSegment
from diglot_core.index.columns.segments import make_segment
from diglot_core.index.engines.base import id_of
from diglot_core.index.grades import graded
from diglot_core.languages import Languages
from diglot_core.levels import Levels
from diglot_core.model.pairs import Pair
from diglot_core.store.packed_rows import PackedRow
from diglot_core.system.memo import cached_per_owner, lazy_property

_CACHED_WORDS = 10_000


class Snapshot(Columns):
    """It never changes, so it can key a cache."""

    def __init__(
        self, segments: Sequence[ColumnSegment], live: Sequence[Array], languages: Languages
    ) -> None:
        super().__init__(segments or [_in_memory(ChunkJoiner(), languages)])
        self.languages = languages
        self.live: Array = np.concatenate([np.zeros(0, bool), *live])
        """For each row of pairs, whether it is still in the corpus."""
        is_paired = [whole(each.arrays["pair.is_paired"]) > 0 for each in self.segments]
        self.paired: Array = self.live & np.concatenate(is_paired)
        """The same, without sentences that have no partner."""

    @classmethod
    def of_pair(cls, pair: Pair, languages: Languages) -> "Snapshot":
        """For matching a query against a sentence that need not be in the corpus."""
        segment = _segment_of([(PackedRow("0" * 20, "", b"", False), pair)], languages)
        return cls([segment], [np.ones(1, bool)], languages)

    def with_changes(
        self, stale: Sequence[str], added: Sequence[tuple[PackedRow, Pair]]
    ) -> "Snapshot":
        """Applies changes in memory. The segments' stored counts still include the stale pairs."""
        ids = set(map(split_id, stale))
        both = zip(self.segments, self.by_segment(self.live), strict=True)
        live = [live_without(ids, segment, own) for segment, own in both]
        new = [_segment_of(added, self.languages)] if added else []
        return Snapshot([*self.segments, *new], [*live, np.ones(len(added), bool)], self.languages)

    @lazy_property
    def parts(self) -> list[Columns]:
        """Each segment by itself, with its own row numbers."""
        return [Columns([segment]) for segment in self.segments]

    def of_segments(self, start: int, stop: int) -> "Snapshot":
        if stop - start == len(self.segments):
            return self
        low, high = (self["pair.head"].bounds[number] for number in (start, stop))
        return Snapshot(self.segments[start:stop], [self.live[low:high]], self.languages)

    def pair_ids(self, pairs: Array) -> list[str]:
        return list(
            map(id_of, self["pair.head"][pairs].tolist(), self["pair.tail"][pairs].tolist())
        )

    def without_documents(self, ids: Sequence[str]) -> "Snapshot":
        hidden = self.live & self.in_documents(ids)
        masks = (each.tobytes() for each in self.by_segment(hidden))
        segments = list(map(_without, self.segments, masks))
        return Snapshot(segments, [self.live & ~hidden], self.languages)

    def by_segment(self, of_pairs: Array) -> list[Array]:
        """Cuts an array with a value for each row of pairs into the segments' shares."""
        return np.split(of_pairs, self["pair.head"].bounds[1:-1])

    def in_documents(self, ids: Sequence[str]) -> Array:
        """For each row of pairs, whether it is of one of these documents."""
        wanted = frozenset(ids)
        return np.concatenate(
            [
                np.array([each in wanted for each in part.table("document").all_strings]).take(
                    whole(part.segments[0].arrays["pair.document"])
                )
                for part in self.parts
            ]
        )


def live_without(ids: set[tuple[int, int]], segment: ColumnSegment, live: Array) -> Array:
    heads, live = whole(segment.arrays["pair.head"]), live.copy()
    rows = np.flatnonzero(np.isin(heads, [head for head, _ in ids]))
    found = zip(heads[rows].tolist(), segment.arrays["pair.tail"].take(rows).tolist(), strict=True)
    live[rows[[each in ids for each in found]]] = False
    return live


@cached_per_owner(1)
def _without(segment: ColumnSegment, hidden: bytes) -> ColumnSegment:
    """Cached, since an edit leaves most segments as they are, and counting these pairs is slow."""
    return with_live_counts(segment, np.frombuffer(hidden, bool))


def _segment_of(pairs: Sequence[tuple[PackedRow, Pair]], languages: Languages) -> ColumnSegment:
    joiner = ChunkJoiner()
    joiner.add(PairBatch(pairs, WordCache(languages, _CACHED_WORDS)).chunk())
    return _in_memory(joiner, languages)


def _in_memory(joiner: ChunkJoiner, languages: Languages) -> ColumnSegment:
    segment = make_segment(joiner.finish(), languages)
    eases = graded(segment, Levels({}), languages)
    return with_derived(segment.replacing(eases))
