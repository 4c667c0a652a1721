"""Step 3 of a search: gets the hits and the translations. Start at word.py, then columns.py."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from diglot_core.dictionary.matches import Match, MatchedPair
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.engines.base import SortKey
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Form
from diglot_core.search.matching.finders import Pattern
from diglot_core.search.matching.hit_set import HitSet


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
    are_all_listed: bool = True
    parts_of_speech: Sequence[str] = ()
    forms: Sequence[Form] = ()
    all_translations: Mapping[str, TranslationStats] = {}
    """Before the conditions."""
    lifted: Mapping[Tier, Sequence[str]] = {}
    """The ids of the pairs that lead their tiers."""


class Fetcher(Protocol):
    def fetch(self) -> Fetched: ...

    def openers(self) -> Mapping[Tier, Sequence[str]]:
        """The ids of the pairs that lead the hits, so that those cover the senses."""

    def hit_set(self) -> HitSet:
        """The same hits in the columns, for counting and sorting."""

    def find(self, view: PairView) -> Iterable[Match]:
        """The matches in one pair, without the conditions."""

    def size(self) -> int:
        """About how many pairs match, without the conditions."""

    def pattern(self) -> Pattern:
        """What is looked for, without the conditions."""
