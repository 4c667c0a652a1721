"""Step 3 of a search: gets the hits and the translations. Start at word.py, then scan.py."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.engines.base import Engine, EngineRequest, SortKey
from diglot_core.index.engines.query import Query
from diglot_core.model.schemas import Form
from diglot_core.search.conditions import Pattern
from diglot_core.system.pacing import expect_pairs

MAX_CANDIDATES = 3000
"""The most pairs that Python checks or sorts for one reply."""
_BATCH = 1000


class Fetched(NamedTuple):
    total: int
    hits: Sequence[tuple[SortKey, str]]
    """Sort keys and pair ids. They include the page that was asked for, and one hit more."""
    load: Callable[[Sequence[str]], Iterator[MatchedPair]]
    translations: Mapping[str, TranslationStats]
    headwords: list[str]
    entry: str
    usage: str
    is_sampled: bool
    senses: Senses
    examples: Mapping[int, MatchedPair]
    """A short one for each main sense, by its number."""
    is_exact: bool = True
    parts_of_speech: Sequence[str] = ()
    forms: Sequence[Form] = ()


class Fetcher(Protocol):
    def fetch(self) -> Fetched: ...

    def every_hit(self) -> Iterator[MatchedPair]:
        """Streams all the hits in order, however many there are."""

    def index_query(self) -> Query | None:
        """A query that finds exactly the hits, if the index can do that alone."""

    def pattern(self) -> Pattern:
        """What is looked for, without the conditions."""


def in_batches(engine: Engine, request: EngineRequest) -> Iterator[list[tuple[SortKey, str]]]:
    """All the hits that follow the request's `after`."""
    while hits := engine.search(replace(request, limit=_BATCH)).hits:
        expect_pairs(len(hits))
        yield hits
        if len(hits) < _BATCH:
            return
        request = replace(request, after=hits[-1][0])
