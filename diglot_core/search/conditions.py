"""The conditions that a match must meet to be a hit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from diglot_core.index.engines.query import Query, Terms
from diglot_core.query.tree import Test
from diglot_core.search.matching.finders import Pattern


class ExtraWord(NamedTuple):
    """A word that the query names after & or ~."""

    pattern: Pattern
    distance: int | None = None
    """The most words that it may be from a match, where a neighbour is at 1. None for any."""
    way: int = 0
    """-1 if it must stand before the match, and 1 if after."""


class LinkTest(NamedTuple):
    """Tests the translation that is shown for a match. With no names or token, any will do."""

    names: Callable[[str], bool] | None
    """Takes a folded translation."""
    is_negated: bool
    token: Test | None = None
    """A test that one of the linked words must pass."""
    written: str = ""


@dataclass(frozen=True)
class Conditions:
    documents: Terms | None = None
    extra_words: tuple[ExtraWord, ...] = ()
    link: LinkTest | None = None
    spellings: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Attributes, each with the keys that the match's tokens must have."""
    change: LinkTest | None = None
    """Whether a word was kept, replaced or dropped. If negated, no match in the pair may fit."""
    place: Query | None = None
    """The pairs in which the word stands on its own, or else the others."""
    reading: Terms | None = None
    """The pairs in which a character has one of its several readings."""

    def __bool__(self) -> bool:
        return bool(self.queries or self.change or self.are_on_matches)

    @property
    def are_on_matches(self) -> bool:
        """Whether any tests single matches, which only the columns can do."""
        return bool(self.extra_words or self.link or self.spellings)

    @property
    def queries(self) -> tuple[Query, ...]:
        """The conditions on whole pairs, for the engine."""
        return tuple(filter(None, (self.documents, self.place, self.reading)))

    def lists(self, translation: str | None) -> bool:
        """Whether a translation is shown. Where a word was kept, its replacements are not."""
        if self.change is None or self.change.names is None:
            return True
        return translation is not None and self.change.names(translation)
