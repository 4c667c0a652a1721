"""The one interface of both search engines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from diglot_core.index.engines.query import AllOf, Query
from diglot_core.model.errors import UnavailableError

ID = "id"
"""The field that every entry has, for asking for pairs by name."""
RANK = "rank"
TAIL = "tail"
"""The bits of the id that the ranks lack. With them, naming a hit needs no stored field."""
STAMP = "stamp"
"""A hash of the pair, short enough for a server to add up millions of them exactly."""
_STAMP_MASK = (1 << 24) - 1
GRADE_SHIFT = 56
_RANK_DIGITS = GRADE_SHIFT // 4
_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class IndexSchema:
    version: str
    """Checkpoints start with it. An index of another version is not searched."""
    counted: tuple[str, ...]
    """Lists of terms, which can be tallied."""
    unordered: tuple[str, ...]
    """Terms with spaces between them."""
    ordered: tuple[str, ...]
    """The same, for phrases."""
    ranks: tuple[str, ...]
    """Each gives a pair its place among hits that are otherwise equal, lowest first."""

    def made(self, checkpoint: str) -> bool:
        return checkpoint.partition(" ")[0] == self.version


class IndexDocument(NamedTuple):
    """A pair as an engine keeps it. Both take the same JSON."""

    id: str
    json: bytes

    @classmethod
    def of(
        cls,
        pair_id: str,
        stamp: int,
        grades: Mapping[str, int],
        fields: Mapping[str, object],
    ) -> "IndexDocument":
        """Each rank is a grade from 0 to 127, followed by bits of the id.

        Those shuffle equally good examples, so that a page draws on many documents.
        """
        head, tail = int(pair_id[:_RANK_DIGITS], 16), int(pair_id[_RANK_DIGITS:], 16)
        ranks = {name: grade << GRADE_SHIFT | head for name, grade in grades.items()}
        own = {ID: pair_id, TAIL: tail, STAMP: (stamp ^ head) & _STAMP_MASK}
        return cls(pair_id, _encode({**own, **ranks, **fields}))


def id_of(rank: int, tail: int) -> str:
    return f"{rank & (1 << GRADE_SHIFT) - 1:014x}{tail:06x}"


class SortKey(NamedTuple):
    """Where a hit stands in the order of all hits."""

    band: int
    rank: int


@dataclass(frozen=True)
class Facet:
    """How many matching pairs have each term that starts in one of these ways."""

    field: str
    prefixes: tuple[str, ...]
    most: int | None = None
    """With one prefix: only so many terms, the commonest, and of equals the first in order."""
    among: Query | None = None
    """A cheaper query than the request's, under which these terms have the same counts."""


@dataclass(frozen=True)
class EngineRequest:
    query: Query
    narrowing: Query | None = None
    """A further condition on the hits and their total, but not on the tallies."""
    bands: Sequence[Query] = ()
    """A hit's band is the first of these that it matches. Those in none come last."""
    rank: str = RANK
    after: SortKey | None = None
    limit: int = 0
    facets: Sequence[Facet] = ()
    counts: Sequence[Query] = ()
    """To be counted over all pairs, whatever the query."""
    fingerprinted: Query | None = None
    """The reply's fingerprint changes whenever a pair that matches this comes, goes or changes."""

    @property
    def narrowed(self) -> Query:
        return AllOf((self.query, self.narrowing)) if self.narrowing else self.query


@dataclass(frozen=True)
class EngineReply:
    """All from one state of the index, and all exact."""

    total: int
    hits: list[tuple[SortKey, str]] = field(default_factory=list)
    facets: list[dict[str, int]] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    fingerprint: tuple[int, int] = 0, 0


class NoIndexError(UnavailableError):
    """There is no index that can be searched, until one has been built."""

    def __init__(self, message: str = "The search index is being built. Try again shortly."):
        super().__init__(message)


class Engine(ABC):
    """Writers hold the corpus's index lock. Readers need none."""

    @abstractmethod
    def checkpoint(self) -> str | None:
        """What the last write said of its place in the change log. None without an index."""

    def is_damaged(self) -> bool:
        """Whether only a rebuild can mend it. A server looks after its own files."""
        return False

    @abstractmethod
    def apply(
        self, stale: Sequence[str], entries: Sequence[IndexDocument], checkpoint: str
    ) -> None:
        """Replace the stale pairs' entries, if any, with these. Safe to repeat."""

    @abstractmethod
    def rebuild(self, entries: Iterable[IndexDocument], checkpoint: str, *, frugal: bool) -> int:
        """Fill a new index, check its count, then put it in the old one's place.

        What earlier tries left is removed first, and a try that fails removes its own index.
        """

    @abstractmethod
    def search(self, request: EngineRequest) -> EngineReply: ...
