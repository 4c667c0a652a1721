"""The conditions that a pair with a match must meet to be a hit."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from diglot_core.dictionary.matches import Match
from diglot_core.index.engines.query import Query
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Languages
from diglot_core.model.pairs import Span


class Pattern(NamedTuple):
    """Something to find on one side of a pair."""

    side: int
    candidates: Query
    is_exact: bool
    """Whether every candidate has a match, so that the index can answer alone."""
    find: Callable[[PairView], Iterable[Match]]


class WordDistances:
    """Measures distances in a sentence in words, so punctuation does not count."""

    def __init__(self, view: PairView) -> None:
        self._words = [n for n, token in enumerate(view.here.tokens) if token.is_word]

    def words_around(self, tokens: range, most: int) -> list[int]:
        """The numbers of the words that are at most so far from these tokens."""
        first, last = bisect_left(self._words, tokens.start), bisect_left(self._words, tokens.stop)
        return self._words[max(0, first - most) : first] + self._words[last : last + most]

    def distance(self, match: Match, span: Span, tokens: range) -> int:
        """1 for a neighbour, and 0 for what overlaps the match."""
        if span[0] < match.span[1] and match.span[0] < span[1]:
            return 0
        first, second = (match.tokens, tokens) if match.span < span else (tokens, match.tokens)
        between = bisect_left(self._words, second.start) - bisect_left(self._words, first.stop)
        return 1 + max(0, between)


class ExtraWord(NamedTuple):
    """A word that the query names after & or ~."""

    pattern: Pattern
    distance: int | None = None
    """The most words that it may be from a match, where a neighbour is at 1. None for any."""

    def beside(self, view: PairView, matches: Sequence[Match]) -> list[tuple[Match, list[Span]]]:
        """The matches that have this word close enough, each with the spans where it stands."""
        if self.pattern.side != view.side:
            view = PairView(view.pair, view.other, _languages(view))
        found = list(self.pattern.find(view))
        if self.distance is None:
            spans = [each.span for each in found]
            return [(match, spans) for match in matches] if spans else []
        distances, most = WordDistances(view), self.distance
        close = (
            (
                match,
                [f.span for f in found if 0 < distances.distance(match, f.span, f.tokens) <= most],
            )
            for match in matches
        )
        return [(match, spans) for match, spans in close if spans]


class LinkTest(NamedTuple):
    """Tests whether some match has one of the named translations or, if negated, none has."""

    names: Callable[[str], bool] | None
    """Takes a folded translation. None stands for any link at all."""
    is_negated: bool

    def holds(self, matches: Iterable[Match]) -> bool:
        return any(map(self._fits, matches)) != self.is_negated

    def _fits(self, match: Match) -> bool:
        if self.names is None:
            return match.is_linked
        return match.translation_key is not None and self.names(match.translation_key)


@dataclass(frozen=True)
class Conditions:
    documents: Query | None = None
    extra_words: tuple[ExtraWord, ...] = ()
    link: LinkTest | None = None
    place: Query | None = None
    """The pairs in which the word stands on its own, or else the others."""
    reading: Query | None = None
    """The pairs in which a character has one of its several readings."""

    def __bool__(self) -> bool:
        return bool(self.documents or self.extra_words or self.link or self.place or self.reading)

    @property
    def queries(self) -> tuple[Query, ...]:
        """The conditions that the index can check, apart from those on links."""
        candidates = tuple(extra.pattern.candidates for extra in self.extra_words)
        return (*filter(None, (self.documents, self.place, self.reading)), *candidates)

    @cached_property
    def unchecked(self) -> list[ExtraWord]:
        """The extra words that Python must check, because the index cannot."""
        return [c for c in self.extra_words if c.distance or not c.pattern.is_exact]

    def with_extra_words(self, view: PairView, matches: Sequence[Match]) -> Sequence[Match]:
        for extra in self.unchecked:
            matches = matches and [match for match, _ in extra.beside(view, matches)]
        return matches

    def lists(self, translation: str | None) -> bool:
        """Whether a translation is shown. A query for some shows no others from the same pairs."""
        if self.link is None or self.link.is_negated or self.link.names is None:
            return True
        return translation is not None and self.link.names(translation)

    def named_words(
        self, view: PairView, matches: Sequence[Match]
    ) -> tuple[list[Span], list[Span]]:
        """The spans of the extra words, on side 0 and side 1."""
        named: tuple[list[Span], list[Span]] = [], []
        for extra in self.extra_words:
            beside = extra.beside(view, matches)
            named[extra.pattern.side].extend({s for _, spans in beside for s in spans})
        return named


def _languages(view: PairView) -> Languages:
    both = view.language, view.other_language
    return both[view.side], both[view.other]
