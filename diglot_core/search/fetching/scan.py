"""Fetches what the index cannot answer alone, by checking its best candidates one by one."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from msgspec import Struct

from diglot_core.dictionary.matches import Match, MatchedPair, best_tier
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index import fields
from diglot_core.index.documents import translation_terms
from diglot_core.index.engines.base import EngineReply, EngineRequest, SortKey
from diglot_core.index.engines.query import AllOf, Query
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.search.conditions import Pattern
from diglot_core.search.fetching import MAX_CANDIDATES, Fetched, context, in_batches, sense_examples
from diglot_core.search.ranking import HitOrder
from diglot_core.search.scope import SearchScope
from diglot_core.store.packing import unpack
from diglot_core.store.queries import PackedPair
from diglot_core.system.memo import lazy_property
from diglot_core.system.pacing import expect_pairs, mark_costly

MAX_SECONDS = 3
"""Of processor time, for checking one batch of candidates."""
_QUICK_SECONDS = 0.02
"""A check that takes longer counts as costly, however few its candidates."""


class _Hit(Struct, gc=False):
    pair: PackedPair
    matches: Sequence[Match]
    is_original: bool
    rank: int


class ScanFetcher:
    def __init__(self, scope: SearchScope, pattern: Pattern, headword: str) -> None:
        self._scope, self._pattern, self._headword = scope, pattern, headword
        query = AllOf((pattern.candidates, *scope.conditions.queries, fields.PAIRS))
        self._request = EngineRequest(
            query, None, [fields.ORIGINALS], scope.rank_field, limit=MAX_CANDIDATES
        )

    def pattern(self) -> Pattern:
        return self._pattern

    def fetch(self) -> Fetched:
        scope, hits, listed = self._scope, self._linked_as_asked(self._best_hits), self._listed
        originals = [hit for hit in hits if hit.is_original] if scope.search.context.strip() else []
        examples = (
            (hit.pair.id, scope.view(hit.pair.opened().pair), hit.matches)
            for hit in originals[: context.EXAMPLES]
        )
        senses, chosen, find = self._senses, self._sense_pairs, self._pattern.find
        lifted = context.fit_context(scope, examples, listed, senses, find) if originals else {}
        if scope.conditions.link:
            listed = scope.recount(listed, self._terms(hits))
        shown = self._shown(hits, lifted or sense_examples.openers(scope, chosen))
        by_id, limit = {hit.pair.id: hit for _, hit in shown}, scope.search.limit
        return Fetched(
            total=len(shown),
            hits=[(key, hit.pair.id) for key, hit in shown],
            load=lambda ids: (self._opened(by_id[pair_id]) for pair_id in ids),
            translations=listed,
            headwords=[self._headword],
            entry=self._headword,
            usage=scope.curated.usage([self._headword]),
            is_sampled=len(originals) > context.EXAMPLES,
            senses=senses,
            examples={senses[pairs.key]: self._example(pairs) for pairs in chosen if limit},
            is_exact=self._best.total <= MAX_CANDIDATES,
        )

    def every_hit(self) -> Iterator[MatchedPair]:
        """First what the pages show, and then the hits among the other candidates."""
        yield from self._in_order(self._best_hits)
        if self._best.total > MAX_CANDIDATES:
            rest = replace(self._request, after=self._best.hits[-1][0])
            for batch in in_batches(self._scope.corpus.engine, rest):
                yield from self._in_order(self._check(batch))

    def index_query(self) -> Query | None:
        conditions = self._scope.conditions
        needs_check = conditions.unchecked or conditions.link or self._scope.wanted is not None
        return self._request.query if self._pattern.is_exact and not needs_check else None

    @lazy_property
    def _best(self) -> EngineReply:
        return self._scope.corpus.engine.search(self._request)

    @lazy_property
    def _best_hits(self) -> list[_Hit]:
        return self._check(self._best.hits)

    @lazy_property
    def _listed(self) -> Mapping[str, TranslationStats]:
        curated = self._scope.curated
        listed = curated.listing(self._terms(self._best_hits), [self._headword])
        # The judge was trained on words, so it drops no link of a phrase or a pattern.
        for translation in listed.values():
            if translation.tier == Tier.UNLINKED:
                translation.tier = Tier.POSSIBLE
        matches = (match for hit in self._best_hits for match in hit.matches if match.headword)
        curated.set_tiers(listed, {(m.headword, m.translation_key or "") for m in matches})
        return listed

    @lazy_property
    def _senses(self) -> Senses:
        return self._scope.senses((), self._listed)

    @lazy_property
    def _sense_pairs(self) -> list[sense_examples.SensePairs]:
        pinned = self._scope.curated.pinned([self._headword])
        hits = [hit for hit in self._linked_as_asked(self._best_hits) if hit.is_original]
        hits.sort(key=lambda hit: hit.pair.id not in pinned)

        def best_of(translation: TranslationStats) -> list[str]:
            own = (hit.pair for hit in hits if self._sure_matches(hit, translation.key))
            best = [*islice(own, sense_examples.CANDIDATES)]
            return sense_examples.example_first(best, pinned, (self._headword, translation.text))

        return sense_examples.choose_pairs(self._senses, self._listed, best_of)

    def _sure_matches(self, hit: _Hit, key: str) -> list[Match]:
        own = (m for m in hit.matches if m.translation_key == key)
        is_listed = self._scope.conditions.lists(key)
        return [match for match in own if is_listed and match.tier(self._listed) == Tier.SURE]

    def _example(self, pairs: sense_examples.SensePairs) -> MatchedPair:
        hit = next(hit for hit in self._best_hits if hit.pair.id == pairs.example)
        return self._opened(_Hit(hit.pair, self._sure_matches(hit, pairs.key), True, hit.rank))

    def _check(self, candidates: Sequence[tuple[SortKey, str]]) -> list[_Hit]:
        expect_pairs(len(candidates))
        scope, start, hits = self._scope, time.thread_time(), []
        keys = {pair_id: key for key, pair_id in candidates}
        for pair in scope.corpus.store.packed_pairs(list(keys)):
            view = scope.view(unpack(pair.packed))
            found = [] if view.pair.is_hidden else [*self._pattern.find(view)]
            if matches := scope.conditions.with_extra_words(view, found):
                matches = [scope.curated.judged_as_found(view, m, self._headword) for m in matches]
                is_repeat, rank = keys[pair.id]
                hits.append(_Hit(pair, matches, not is_repeat, rank))
            if (spent := time.thread_time() - start) > _QUICK_SECONDS:
                mark_costly()
            if spent > MAX_SECONDS:
                raise QueryError(
                    "The query was stopped after %(seconds)s seconds. "
                    "Name a word in it, or shorten its gaps.",
                    seconds=MAX_SECONDS,
                )
        return hits

    def _linked_as_asked(self, hits: Iterable[_Hit]) -> list[_Hit]:
        link = self._scope.conditions.link
        return [hit for hit in hits if link is None or link.holds(hit.matches)]

    def _shown(self, hits: Iterable[_Hit], lifted: context.Lifted) -> list[tuple[SortKey, _Hit]]:
        """The hits that have a wanted translation, with only those matches, and their sort keys."""
        scope, pinned, shown = self._scope, self._scope.curated.pinned([self._headword]), []
        order = HitOrder({tier: [pinned + lifted.get(tier, [])] for tier in Tier}, has_parts=True)
        for hit in hits:
            if matches := [match for match in hit.matches if scope.wants(match.translation_key)]:
                tier, is_whole = best_tier(matches, self._listed), any(m.is_whole for m in matches)
                key = order.key(hit.pair.id, tier, hit.rank, hit.is_original, is_whole)
                shown.append((key, _Hit(hit.pair, matches, hit.is_original, hit.rank)))
        return shown

    def _in_order(self, hits: Iterable[_Hit]) -> Iterator[MatchedPair]:
        openers = sense_examples.openers(self._scope, self._sense_pairs)
        shown = self._shown(self._linked_as_asked(hits), openers)
        return (self._opened(hit) for _, hit in sorted(shown, key=lambda each: each[0]))

    def _opened(self, hit: _Hit) -> MatchedPair:
        stored, tier = hit.pair.opened(), best_tier(hit.matches, self._listed)
        return MatchedPair(stored, self._scope.view(stored.pair), hit.matches, tier)

    def _terms(self, hits: Iterable[_Hit]) -> Counter[fields.TranslationTerm]:
        by_pair = ([("", t) for m in hit.matches if (t := m.listed_translation)] for hit in hits)
        return Counter([t for own in by_pair for t in translation_terms(own, self._scope.target)])
