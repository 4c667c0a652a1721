"""The one interface of both search engines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.query import AllOf, Query

ID = "id"
"""The field that every entry has, for asking for pairs by name."""


@dataclass(frozen=True)
class Layout:
    term_fields: tuple[str, ...]
    ordered_fields: tuple[str, ...]
    """These keep the order of their terms, which hold no spaces."""


class Entry(NamedTuple):
    """A pair as an engine keeps it."""

    id: str
    rank: int
    """Its place among hits that are otherwise equal, lowest first. Distinct, and below 2**63."""
    fields: Mapping[str, Sequence[str]]


class Place(NamedTuple):
    """Where a hit stands in the order of all hits."""

    band: int
    rank: int


@dataclass(frozen=True)
class Tally:
    """How many matching pairs have each term that starts in one of these ways."""

    field: str
    prefixes: tuple[str, ...]
    most: int | None = None
    """With one prefix: only so many terms, the commonest, and of equals the first in order."""


@dataclass(frozen=True)
class Request:
    query: Query
    narrowing: Query | None = None
    """A further condition on the hits and their total, but not on the tallies."""
    bands: Sequence[Query] = ()
    """A hit's band is the first of these that it matches. Those in none come last."""
    after: Place | None = None
    limit: int = 0
    tallies: Sequence[Tally] = ()
    counts: Sequence[Query] = ()
    """To be counted over all pairs, whatever the query."""

    @property
    def narrowed(self) -> Query:
        return AllOf((self.query, self.narrowing)) if self.narrowing else self.query


@dataclass(frozen=True)
class Reply:
    """All from one state of the index, and all exact."""

    total: int
    hits: list[tuple[Place, str]] = field(default_factory=list)
    tallies: list[dict[str, int]] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)


class Engine(ABC):
    """Writers hold the corpus's index lock. Readers need none."""

    @abstractmethod
    def checkpoint(self) -> str | None:
        """What the last write said of its place in the change log. None without an index."""

    @abstractmethod
    def apply(self, stale: Sequence[str], entries: Sequence[Entry], checkpoint: str) -> None:
        """Replace the stale pairs' entries, if any, with these. Safe to repeat."""

    @abstractmethod
    def rebuild(self, entries: Iterable[Entry], checkpoint: str) -> int:
        """Fill a new index, check its count, then put it in the old one's place."""

    @abstractmethod
    def search(self, request: Request) -> Reply: ...
