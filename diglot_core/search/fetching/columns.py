"""Fetches from the columns whatever the engine cannot answer alone."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from diglot_core.dictionary.headwords import AttestedForms
from diglot_core.dictionary.matches import Match, MatchedPair
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import Array, changes, count_pairs, distinct, owners
from diglot_core.index.columns.terms import form_term
from diglot_core.index.engines.base import SortKey
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Tier
from diglot_core.search.fetching import Fetched, context, sense_examples
from diglot_core.search.fetching.word import WordFetcher
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.loading import find_in, load
from diglot_core.search.matching.orders import best_first, best_keys
from diglot_core.search.matching.places import Origin
from diglot_core.search.ranking import key_cursor, pages_by_offset
from diglot_core.search.scope import SearchScope
from diglot_core.system.memo import lazy_property

_COUNTED = 100_000
"""To choose a side, a commoner pattern is only estimated."""


class ColumnFetcher:
    def __init__(
        self, scope: SearchScope, pattern: Pattern, headword: str, word: WordFetcher | None = None
    ) -> None:
        """`word` is given if the pattern is one word, whose translations keep its entry's tiers."""
        self._scope, self._pattern, self._headword, self._word = scope, pattern, headword, word

    def pattern(self) -> Pattern:
        return self._pattern

    def hit_set(self) -> HitSet:
        return self._hits

    def find(self, view: PairView) -> Iterable[Match]:
        return self._word.find(view) if self._word else find_in(self._pattern, view)

    def size(self) -> int:
        scan = Scan(self._scope.corpus.columns.snapshot())
        if (cost := self._pattern.cost(scan)) > _COUNTED:
            return cost
        return int(changes(self._pattern.matches(scan, scan.columns.paired).pair).sum())

    def fetch(self) -> Fetched:
        scope, hits, listed = self._scope, self._hits, self._hits.listed or {}
        best, counted = self._counted
        chosen = self._sense_pairs if scope.search.limit else []
        lifted, is_sampled = self._fit_context(listed)
        page = self._page(lifted := lifted or sense_examples.openers(scope, chosen))
        if scope.conditions and listed:
            counts = counted.translations
            listed = {key: replace(listed[key], count=counts[key]) for key in listed if counts[key]}
        lemmas = hits.word.lemmas if hits.word else [self._headword]
        attested = AttestedForms(counted.forms, scope.language)
        return Fetched(
            total=counted.total,
            hits=[(key, pair_id) for pair_id, (key, _) in page.items()],
            load=lambda ids: load(best, np.array([page[each][1] for each in ids], np.int64)),
            translations=listed,
            headwords=lemmas,
            entry=lemmas[0],
            usage=scope.curated.usage(hits.headwords),
            is_sampled=is_sampled,
            senses=self._senses,
            examples={self._senses[p.key]: each for p in chosen for each in self._example(p)},
            are_all_listed=hits.listed is not None,
            parts_of_speech=attested.parts_of_speech(hits.headwords),
            forms=attested.forms(hits.headwords),
            all_translations=hits.listed or {},
            lifted=lifted,
        )

    def openers(self) -> context.Lifted:
        return sense_examples.openers(self._scope, self._sense_pairs)

    @lazy_property
    def _hits(self) -> HitSet:
        if self._word:
            return self._word.hit_set()
        return HitSet(self._scope, self._pattern, self._headword)

    @lazy_property
    def _counted(self) -> tuple[HitBlock, "_Counts"]:
        """One pass gives the hits that the reply may show, and the counts of all."""
        counts = _Counts()
        return self._hits.shortlist(self._candidates, counts.add), counts

    @lazy_property
    def _best(self) -> "_RankedHits":
        return _RankedHits(self._counted[0], {})

    def _candidates(self, block: HitBlock) -> Array:
        hits, search = _RankedHits(block, {}), self._scope.search
        # A lifted pair may have been on an earlier page, and then leaves a place on this one.
        found = [hits.after(key_cursor(search), search.limit + 1 + len(Tier) * context.MOST_LIFTED)]
        if search.context.strip():
            found.append(hits.best_originals(np.arange(len(block.pairs)), context.EXAMPLES + 1))
        for lead in sense_examples.main_leads(self._senses, self._hits.listed or {}):
            found.append(hits.best_examples(lead.key)[0])
        return distinct(np.concatenate(found))

    def _page(self, lifted: context.Lifted) -> dict[str, tuple[SortKey, int]]:
        search = self._scope.search
        if not search.limit or pages_by_offset(search):
            return {}
        hits = _RankedHits(self._best.block, lifted) if lifted else self._best
        numbers = hits.after(key_cursor(search), search.limit + 1)
        keys = map(SortKey, hits.bands[numbers].tolist(), hits.ranks[numbers].tolist())
        return dict(zip(hits.ids(numbers), zip(keys, numbers.tolist(), strict=True), strict=True))

    def _fit_context(self, listed: Mapping[str, TranslationStats]) -> tuple[context.Lifted, bool]:
        """Also says whether only the best examples were compared with the context."""
        if not self._scope.search.context.strip():
            return {}, False
        block = self._best.block
        best = self._best.best_originals(np.arange(len(block.pairs)), context.EXAMPLES + 1)
        found = load(block, best[: context.EXAMPLES])
        examples = ((each.stored.id, each.view, each.matches) for each in found)
        lifted = context.fit_context(self._scope, examples, listed, self._senses, self.find)
        return lifted, len(best) > context.EXAMPLES

    @lazy_property
    def _senses(self) -> Senses:
        hits = self._hits
        return self._scope.senses(hits.word.headwords if hits.word else (), hits.listed or {})

    @lazy_property
    def _sense_pairs(self) -> list[sense_examples.SensePairs]:
        hits, scope = self._hits, self._scope
        pinned = scope.curated.pinned(hits.headwords)

        def best_of(translation: TranslationStats) -> list[str]:
            ids = self._best.ids(self._best.best_examples(translation.key)[0])
            pairs = scope.corpus.store.packed_pairs(ids)
            return sense_examples.example_first(pairs, pinned, (self._headword, translation.text))

        return sense_examples.choose_pairs(self._senses, hits.listed or {}, best_of)

    def _example(self, pairs: sense_examples.SensePairs) -> Sequence[MatchedPair]:
        best, is_sure = self._best.best_examples(pairs.key)
        chosen = best[[each == pairs.example for each in self._best.ids(best)]]
        return [each._replace(tier=Tier.SURE) for each in load(self._best.block, chosen, is_sure)]


class _RankedHits:
    """Picks the best of a block's hits, and gives their numbers."""

    def __init__(self, block: HitBlock, lifted: context.Lifted) -> None:
        self.block, (self.bands, self.ranks) = block, best_keys(block, lifted)

    def ids(self, numbers: Array) -> list[str]:
        return self.block.columns.pair_ids(self.block.pairs[numbers])

    def after(self, cursor: SortKey | None, most: int) -> Array:
        band, rank = cursor or (-1, -1)
        rest = np.flatnonzero((self.bands > band) | (self.bands == band) & (self.ranks > rank))
        return best_first(self.bands, self.ranks, rest, 0, most)

    def best_originals(self, numbers: Array, most: int) -> Array:
        is_original = self.block.columns["pair.is_repeat"][self.block.pairs[numbers]] == 0
        return best_first(self.bands, self.ranks, numbers[is_original], 0, most)

    def best_examples(self, key: str) -> tuple[Array, Array]:
        """Of those that are sure of this translation. Also gives a mask of the sure matches."""
        block = self.block
        is_sure = block.translations.where(key.__eq__)[block.shown] & (block.tiers == 0)
        numbers = owners(np.diff(block.firsts, append=len(is_sure)))[is_sure]
        return self.best_originals(numbers[changes(numbers)], sense_examples.CANDIDATES), is_sure


class _Counts:
    """Numbers of pairs, added up over the blocks."""

    def __init__(self) -> None:
        self.total, self.translations, self.forms = 0, Counter[str](), Counter[str]()

    def add(self, block: HitBlock) -> None:
        self.total += len(block.pairs)
        if block.scope.conditions and block.whole.listed:
            self.translations.update(block.counts())
        found = block.found[block.passing & (block.found.origin == Origin.HEADWORD)]
        ids, same = np.unique(block.columns[f"token{block.side}.type"][found.start], False, True)
        types, terms = block.columns.table(f"type{block.side}").strings(ids), dict[str, int]()
        written = (form_term(block.scope.language, each) for each in types)
        numbers = [terms.setdefault(term, len(terms)) for term in written]
        _, pairs = count_pairs(np.array(numbers, np.int64)[same], found.pair)
        self.forms.update(dict(zip(terms, pairs.tolist(), strict=True)))
