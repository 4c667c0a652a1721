"""Answers what the index cannot, by checking its best candidates one by one."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from msgspec import Struct

from diglot_core.dictionary.matches import TIERS, Match, MatchedPair, best_tier
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index import fields
from diglot_core.index.documents import translation_terms
from diglot_core.index.engines.base import EngineReply, EngineRequest, SortKey
from diglot_core.index.engines.query import AllOf, Query
from diglot_core.index.pair_view import PairView
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Results
from diglot_core.search import context
from diglot_core.search.conditions import Pattern
from diglot_core.search.paging import batches, next_cursor, parse_cursor
from diglot_core.search.scope import SearchScope, shown
from diglot_core.store.packing import unpack
from diglot_core.store.queries import PackedPair
from diglot_core.system.memo import lazy_property
from diglot_core.system.pacing import expect_pairs, mark_costly

MAX_CANDIDATES = 3000
MAX_SECONDS = 3
"""Of processor time, for checking that many."""
_QUICK_SECONDS = 0.02
"""A check that takes more is costly, however few its candidates."""
_BANDS = 5
"""In a tier: what fits the context, whole words, matches inside words, and those two repeated."""


class _Checked(Struct, gc=False):
    place: SortKey
    """Its band is 1 for a repeated pair."""
    packed_pair: PackedPair
    matches: Sequence[Match]


class Scan:
    def __init__(self, scope: SearchScope, pattern: Pattern, headword: str) -> None:
        self._scope, self._pattern, self._headword = scope, pattern, headword
        query = AllOf((pattern.candidates, *scope.conditions.queries))
        self._request = EngineRequest(
            query, None, [fields.ORIGINALS], scope.rank, limit=MAX_CANDIDATES
        )

    def pattern(self) -> Pattern:
        return self._pattern

    def results(self) -> Results:
        scope, search, kept = self._scope, self._scope.search, self._kept
        listed = self._listed
        originals = [each for each in kept if not each.place.band] if search.context.strip() else []
        examples = (
            (each.packed_pair.id, scope.view(each.packed_pair.opened().pair), each.matches)
            for each in originals[: context.EXAMPLES]
        )
        leaders = context.lift(scope, examples, listed, self._locate) if originals else {}
        if scope.conditions.link:
            listed = scope.recounted(listed, self._terms(kept))
        ordered = self._ordered(kept, leaders)
        after = parse_cursor(search.cursor)
        rest = [each for each in ordered if after is None or each.place > after]
        return Results(
            total=len(ordered),
            exact=self._best.total <= MAX_CANDIDATES,
            next=next_cursor([each.place for each in rest[: search.limit + 1]], search.limit),
            side=scope.language.tag,
            headwords=[self._headword],
            parts_of_speech=[],
            forms=[],
            translations=shown(listed),
            hits=[scope.hit(self._found(each)) for each in rest[: search.limit]],
            sampled=len(originals) > context.EXAMPLES,
            usage=scope.curated.usage([self._headword]),
            entry=self._headword,
        )

    def every_hit(self) -> Iterator[MatchedPair]:
        """What the pages show, and then the hits among all the other candidates."""
        yield from map(self._found, self._ordered(self._kept, {}))
        if self._best.total > MAX_CANDIDATES:
            rest = replace(self._request, after=self._best.hits[-1][0])
            for batch in batches(self._scope.corpus.engine, rest):
                kept = self._linked_as_asked(self._check(batch))
                yield from map(self._found, self._ordered(kept, {}))

    def index_query(self) -> Query | None:
        scope = self._scope
        needs_check = (
            scope.conditions.unchecked or scope.conditions.link or scope.search.translation
        )
        return self._request.query if self._pattern.is_exact and not needs_check else None

    @lazy_property
    def _best(self) -> EngineReply:
        return self._scope.corpus.engine.search(self._request)

    @lazy_property
    def _matching(self) -> list[_Checked]:
        return self._check(self._best.hits)

    @property
    def _kept(self) -> list[_Checked]:
        return self._linked_as_asked(self._matching)

    @lazy_property
    def _listed(self) -> Mapping[str, TranslationStats]:
        curated = self._scope.curated
        listed = curated.listing(self._terms(self._matching), [self._headword])
        matches = (match for each in self._matching for match in each.matches if match.headword)
        curated.set_tiers(listed, {(m.headword, m.translation_key or "") for m in matches})
        return listed

    def _check(self, candidates: Sequence[tuple[SortKey, str]]) -> list[_Checked]:
        expect_pairs(len(candidates))
        scope, start = self._scope, time.thread_time()
        places = {pair_id: place for place, pair_id in candidates}
        checked = []
        find, judged, accompanied = (
            self._pattern.find,
            scope.curated.judged_as_found,
            scope.conditions.accompanied,
        )
        for packed_pair in scope.corpus.store.packed_pairs(list(places)):
            view = scope.view(unpack(packed_pair.packed))
            if not view.pair.is_hidden and (matches := accompanied(view, [*find(view)])):
                matches = [judged(view, match, self._headword) for match in matches]
                checked.append(_Checked(places[packed_pair.id], packed_pair, matches))
            if (spent := time.thread_time() - start) > _QUICK_SECONDS:
                mark_costly()
            if spent > MAX_SECONDS:
                raise QueryError(
                    f"The query was stopped after {MAX_SECONDS} seconds. "
                    "Name a word in it, or shorten its gaps."
                )
        return checked

    def _linked_as_asked(self, checked: Iterable[_Checked]) -> list[_Checked]:
        link = self._scope.conditions.link
        return [each for each in checked if link is None or link.holds(each.matches)]

    def _ordered(self, checked: Iterable[_Checked], leaders: context.Leaders) -> list[_Checked]:
        """Those that are shown, with the matches that are, and with their places among the hits."""
        scope, ordered = self._scope, []
        pinned = scope.curated.pinned([self._headword])
        firsts = {tier: [*pinned, *leaders.get(tier, ())] for tier in TIERS}
        shows_all = scope.wants(None)
        for each in checked:
            matches = each.matches
            if (
                matches := matches
                if shows_all
                else [m for m in matches if scope.wants(m.translation_key)]
            ):
                tier, (is_repeat, rank) = best_tier(matches, self._listed), each.place
                band, is_inside = _BANDS * TIERS.index(tier), not any(m.is_whole for m in matches)
                place = SortKey(band + 1 + 2 * is_repeat + is_inside, rank)
                if each.packed_pair.id in firsts[tier]:
                    place = SortKey(band, firsts[tier].index(each.packed_pair.id))
                ordered.append(_Checked(place, each.packed_pair, matches))
        return sorted(ordered, key=attrgetter("place"))

    def _found(self, checked: _Checked) -> MatchedPair:
        stored, matches = checked.packed_pair.opened(), checked.matches
        return MatchedPair(
            stored, self._scope.view(stored.pair), matches, best_tier(matches, self._listed)
        )

    def _locate(self, view: PairView) -> Iterator[range]:
        return (match.tokens for match in self._pattern.find(view))

    def _terms(self, checked: Iterable[_Checked]) -> Counter[fields.TranslationTerm]:
        target = self._scope.target
        by_pair = (
            [
                ("", m.translation)
                for m in each.matches
                if m.translation and m.translation_key is not None
            ]
            for each in checked
        )
        return Counter([term for own in by_pair for term in translation_terms(own, target)])
