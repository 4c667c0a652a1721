"""Fetches from the columns whatever the engine cannot answer alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from diglot_core.dictionary.headwords import AttestedForms
from diglot_core.dictionary.matches import Match, MatchedPair
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import Array, changes, count_pairs, owners
from diglot_core.index.columns.terms import form_term
from diglot_core.index.engines.base import SortKey
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Tier
from diglot_core.search.fetching import Fetched, context, sense_examples
from diglot_core.search.fetching.word import WordFetcher
from diglot_core.search.matching.finders import Pattern, Scan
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
        chosen = self._sense_pairs if scope.search.limit else []
        lifted, is_sampled = self._fit_context(listed)
        page = self._page(lifted := lifted or sense_examples.openers(scope, chosen))
        if scope.conditions and listed:
            counts = hits.counts(hits.passing)
            listed = {
                key: replace(listed[key], count=counts[key]) for key in counts if key in listed
            }
        lemmas, attested = hits.word.lemmas if hits.word else [self._headword], self._attested()
        return Fetched(
            total=len(hits.pairs),
            hits=[(key, pair_id) for pair_id, (key, _) in page.items()],
            load=lambda ids: load(hits, np.array([page[each][1] for each in ids], np.int64)),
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
    def _keys(self) -> tuple[Array, Array]:
        return best_keys(self._hits, {})

    def _page(self, lifted: context.Lifted) -> dict[str, tuple[SortKey, int]]:
        hits, search = self._hits, self._scope.search
        if not search.limit or pages_by_offset(search):
            return {}
        bands, ranks = best_keys(hits, lifted) if lifted else self._keys
        band, rank = key_cursor(search) or (-1, -1)
        rest = np.flatnonzero((bands > band) | (bands == band) & (ranks > rank))
        numbers = best_first(bands, ranks, rest, 0, search.limit + 1)
        ids = zip(hits.columns.pair_ids(hits.pairs[numbers]), numbers.tolist(), strict=True)
        return {pair_id: (SortKey(int(bands[n]), int(ranks[n])), n) for pair_id, n in ids}

    def _best_originals(self, numbers: Array, most: int) -> Array:
        is_original = self._hits.columns["pair.is_repeat"][self._hits.pairs[numbers]] == 0
        return best_first(*self._keys, numbers[is_original], 0, most)

    def _fit_context(self, listed: Mapping[str, TranslationStats]) -> tuple[context.Lifted, bool]:
        """Also says whether only the best examples were compared with the context."""
        if not self._scope.search.context.strip():
            return {}, False
        best = self._best_originals(np.arange(len(self._hits.pairs)), context.EXAMPLES + 1)
        found = load(self._hits, best[: context.EXAMPLES])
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
            best = self._best_originals(
                self._sure_hits(translation.key)[0], sense_examples.CANDIDATES
            )
            pairs = scope.corpus.store.packed_pairs(hits.columns.pair_ids(hits.pairs[best]))
            return sense_examples.example_first(pairs, pinned, (self._headword, translation.text))

        return sense_examples.choose_pairs(self._senses, hits.listed or {}, best_of)

    def _sure_hits(self, key: str) -> tuple[Array, Array]:
        """The numbers of the hits that are sure of this translation, and a mask of the matches."""
        hits = self._hits
        is_sure = hits.translations.where(key.__eq__)[hits.shown] & (hits.tiers == 0)
        numbers = owners(np.diff(hits.firsts, append=len(is_sure)))[is_sure]
        return numbers[changes(numbers)], is_sure

    def _example(self, pairs: sense_examples.SensePairs) -> Sequence[MatchedPair]:
        hits, (numbers, is_sure) = self._hits, self._sure_hits(pairs.key)
        best = self._best_originals(numbers, sense_examples.CANDIDATES)
        ids = hits.columns.pair_ids(hits.pairs[best])
        found = load(hits, best[[each == pairs.example for each in ids]], is_sure)
        return [each._replace(tier=Tier.SURE) for each in found]

    def _attested(self) -> AttestedForms:
        """The forms of one word in the pairs that meet the conditions."""
        hits, language, terms = self._hits, self._scope.language, dict[str, int]()
        found = hits.found[hits.passing & (hits.found.origin == Origin.HEADWORD)]
        ids, same = np.unique(hits.columns[f"token{hits.side}.type"][found.start], False, True)
        types = hits.columns.table(f"type{hits.side}").strings(ids)
        written = (form_term(language, each) for each in types)
        numbers = [terms.setdefault(term, len(terms)) for term in written]
        _, pairs = count_pairs(np.array(numbers, np.int64)[same], found.pair)
        return AttestedForms(dict(zip(terms, pairs.tolist(), strict=True)), language)
