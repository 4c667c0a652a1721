"""The interface that both search engines implement."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from diglot_core.index.engines.query import AllOf, Query
from diglot_core.model.errors import UnavailableError

ID = "id"
"""The field that holds the pair's id."""
RANK = "rank"
"""Orders the hits of one band, lowest first."""
TAIL = "tail"
"""The bits of the id that are not in the rank, so that a hit's id needs no stored field."""
STAMP = "stamp"
"""A hash of the pair, short enough for a server to add up millions of them exactly."""
STAMP_MASK = (1 << 24) - 1
GRADE_SHIFT = 56
_RANK_DIGITS = GRADE_SHIFT // 4
_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class IndexSchema:
    version: str
    """Checkpoints start with it. An index of another version is not searched."""
    counted: tuple[str, ...]
    """Lists of terms, which facets can count."""
    ordered: tuple[str, ...]
    """Terms with spaces between them, and their positions, for phrase queries."""

    def matches(self, checkpoint: str) -> bool:
        return checkpoint.partition(" ")[0] == self.version


class IndexDocument(NamedTuple):
    """A pair as the JSON that both engines index."""

    id: str
    json: bytes

    @classmethod
    def of(
        cls, pair_id: str, stamp: int, grade: int, fields: Mapping[str, object]
    ) -> "IndexDocument":
        """Builds a document whose rank is a grade from 0 to 127, then bits of the id.

        Those bits shuffle equally good examples, so that a page draws on many texts.
        """
        head, tail = int(pair_id[:_RANK_DIGITS], 16), int(pair_id[_RANK_DIGITS:], 16)
        own = {ID: pair_id, TAIL: tail, STAMP: stamp, RANK: grade << GRADE_SHIFT | head}
        return cls(pair_id, _encode({**own, **fields}))


def id_of(rank: int, tail: int) -> str:
    return f"{rank & (1 << GRADE_SHIFT) - 1:014x}{tail:06x}"


class SortKey(NamedTuple):
    """Where a hit stands in the order of all hits."""

    band: int
    rank: int


@dataclass(frozen=True)
class Facet:
    """Counts the matching pairs for each term that has one of these prefixes."""

    field: str
    prefixes: tuple[str, ...]
    most: int | None = None
    """With one prefix, keeps only this many terms: the commonest, with ties in term order."""
    among: Query | None = None
    """A cheaper query than the request's, under which these terms have the same counts."""


@dataclass(frozen=True)
class EngineRequest:
    query: Query
    narrowing: Query | None = None
    """A post-filter: it narrows the hits and their total, but not the facets."""
    bands: Sequence[Query] = ()
    """A hit's band is the first of these that it matches. Those in none come last."""
    after: SortKey | None = None
    limit: int = 0
    facets: Sequence[Facet] = ()
    counts: Sequence[Query] = ()
    """Queries to count over all pairs, independently of `query`."""
    fingerprinted: Query | None = None
    """The reply's fingerprint changes whenever a pair that matches this comes, goes or changes."""

    @property
    def narrowed(self) -> Query:
        return AllOf((self.query, self.narrowing)) if self.narrowing else self.query


@dataclass(frozen=True)
class EngineReply:
    """Exact results, all from one state of the index."""

    total: int
    hits: list[tuple[SortKey, str]] = field(default_factory=list)
    facets: list[dict[str, int]] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    fingerprint: tuple[int, int] = 0, 0


class NoIndexError(UnavailableError):
    """There is no index that can be searched, until one has been built."""

    def __init__(self, damage: object = None) -> None:
        if damage is None:
            super().__init__("The search index is being built. Try again shortly.")
        else:
            super().__init__(
                "The search index is damaged (%(cause)s), and is being rebuilt. Try again shortly. "
                "If this lasts, run `diglot reindex`.",
                cause=damage,
            )


class Engine(ABC):
    """Writers hold the corpus's index lock. Readers need none."""

    @abstractmethod
    def checkpoint(self) -> str | None:
        """The place in the change log that the index has reached. None without an index."""

    def is_damaged(self) -> bool:
        """Whether the index's files are corrupt. A server checks its own."""
        return False

    @abstractmethod
    def apply(
        self, stale: Sequence[str], documents: Sequence[IndexDocument], checkpoint: str
    ) -> None:
        """Deletes the stale pairs' documents and adds these. Safe to repeat."""

    @abstractmethod
    def rebuild(
        self, documents: Iterable[IndexDocument], checkpoint: str, *, low_memory: bool
    ) -> int:
        """Fills a new index, checks its count, and swaps it in. Returns the count.

        Leftovers of earlier attempts are removed first, and a failed attempt removes its own.
        """

    @abstractmethod
    def search(self, request: EngineRequest) -> EngineReply: ...

    @abstractmethod
    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        """How many pairs have each term. For hundreds of terms it beats a request's `counts`."""
