"""Answers what the index cannot, by checking its best candidates one by one."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from corpus.dictionary.renderings import View
from corpus.dictionary.translations import Listed
from corpus.engines.base import Place, Reply, Request
from corpus.errors import QueryError
from corpus.index import fields
from corpus.index.entries import rendering_terms
from corpus.lookup import context
from corpus.lookup.conditions import Pattern
from corpus.lookup.matches import TIERS, Found, Match, best_tier
from corpus.lookup.paging import batches, next_cursor, parse_cursor
from corpus.lookup.scope import Scope, shown
from corpus.query import AllOf, Query
from corpus.shapes import Results
from corpus.types import StoredPair

MAX_CANDIDATES = 3000
MAX_SECONDS = 3
"""Of processor time, for checking that many."""
_BANDS = 5
"""In a tier: what fits the context, whole words, matches inside words, and those two repeated."""


class _Checked(NamedTuple):
    place: Place
    """Its band is 1 for a repeated pair."""
    stored: StoredPair
    view: View
    matches: Sequence[Match]


class Scan:
    def __init__(self, scope: Scope, pattern: Pattern, headword: str) -> None:
        self._scope, self._pattern, self._headword = scope, pattern, headword
        query = AllOf((pattern.candidates, *scope.conditions.queries))
        self._request = Request(query, bands=[fields.ORIGINALS], limit=MAX_CANDIDATES)

    def pattern(self) -> Pattern:
        return self._pattern

    def results(self) -> Results:
        scope, search, kept = self._scope, self._scope.search, self._kept
        listed = self._listed
        originals = [(c.stored.id, c.view, c.matches) for c in kept if not c.place.band]
        examples = originals[: context.EXAMPLES] if search.context.strip() else []
        leaders = context.lift(scope, examples, listed, self._locate) if examples else {}
        if scope.conditions.link:
            listed = scope.recounted(listed, _terms(kept))
        ordered = self._ordered(kept, leaders)
        after = parse_cursor(search.cursor)
        rest = [(place, found) for place, found in ordered if after is None or place > after]
        return Results(
            total=len(ordered),
            exact=self._best.total <= MAX_CANDIDATES,
            next=next_cursor([place for place, _ in rest], search.limit),
            side=scope.language.tag,
            headwords=[self._headword],
            parts_of_speech=[],
            forms=[],
            translations=shown(listed),
            hits=[scope.hit(found) for _, found in rest[: search.limit]],
            sampled=0 < len(examples) < len(originals),
            usage=scope.curated.usage([self._headword]),
        )

    def every_hit(self) -> Iterator[Found]:
        """What the pages show, and then the hits among all the other candidates."""
        yield from (found for _, found in self._ordered(self._kept, {}))
        if self._best.total > MAX_CANDIDATES:
            rest = Request(self._request.query, bands=self._request.bands, after=self._last)
            for batch in batches(self._scope.corpus.engine, rest):
                kept = self._linked_as_asked(self._check(batch))
                yield from (found for _, found in self._ordered(kept, {}))

    def index_query(self) -> Query | None:
        scope = self._scope
        needs_check = (
            scope.conditions.unchecked or scope.conditions.link or scope.search.translation
        )
        return self._request.query if self._pattern.is_exact and not needs_check else None

    @cached_property
    def _best(self) -> Reply:
        return self._scope.corpus.engine.search(self._request)

    @property
    def _last(self) -> Place:
        return self._best.hits[-1][0]

    @cached_property
    def _matching(self) -> list[_Checked]:
        return self._check(self._best.hits)

    @property
    def _kept(self) -> list[_Checked]:
        return self._linked_as_asked(self._matching)

    @cached_property
    def _listed(self) -> Mapping[str, Listed]:
        curated = self._scope.curated
        listed = curated.listing(_terms(self._matching), [self._headword])
        matches = (match for each in self._matching for match in each.matches if match.headword)
        curated.set_tiers(listed, {(m.headword, m.translation or "") for m in matches})
        return listed

    def _check(self, candidates: Sequence[tuple[Place, str]]) -> list[_Checked]:
        scope, deadline = self._scope, time.thread_time() + MAX_SECONDS
        earliest = time.monotonic() + MAX_SECONDS  # this clock is the cheaper to read
        places = {pair_id: place for place, pair_id in candidates}
        checked = []
        for stored in scope.corpus.store.pairs(list(places)):
            view = scope.view(stored.pair)
            found = self._pattern.find(view)
            judged = [scope.curated.judged_as_found(view, m, self._headword) for m in found]
            if matches := scope.conditions.accompanied(view, judged):
                checked.append(_Checked(places[stored.id], stored, view, matches))
            if time.monotonic() > earliest and time.thread_time() > deadline:
                raise QueryError(
                    f"The query was stopped after {MAX_SECONDS} seconds. "
                    "Name a word in it, or shorten its gaps."
                )
        return checked

    def _linked_as_asked(self, checked: Iterable[_Checked]) -> list[_Checked]:
        link = self._scope.conditions.link
        return [each for each in checked if link is None or link.holds(each.matches)]

    def _ordered(
        self, checked: Iterable[_Checked], leaders: context.Leaders
    ) -> list[tuple[Place, Found]]:
        ordered, wants = [], self._scope.wants
        pinned = self._scope.curated.pinned([self._headword])
        for (is_repeat, rank), stored, view, every_match in checked:
            if matches := [match for match in every_match if wants(match.translation)]:
                tier = best_tier(matches, self._listed)
                is_inside = not any(match.is_whole for match in matches)
                place = Place(_BANDS * TIERS.index(tier) + 1 + 2 * is_repeat + is_inside, rank)
                if stored.id in (first := [*pinned, *leaders.get(tier, ())]):
                    place = Place(_BANDS * TIERS.index(tier), first.index(stored.id))
                ordered.append((place, Found(stored, view, matches, tier)))
        return sorted(ordered, key=lambda placed: placed[0])

    def _locate(self, view: View) -> Iterator[range]:
        return (match.tokens for match in self._pattern.find(view))


def _terms(checked: Iterable[_Checked]) -> Counter[fields.RenderingTerm]:
    terms: Counter[fields.RenderingTerm] = Counter()
    for _, _, view, matches in checked:
        counted = (("", m.rendering) for m in matches if m.rendering and m.translation is not None)
        terms.update(rendering_terms(counted, view.other_language))
    return terms
