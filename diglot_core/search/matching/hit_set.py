"""All the hits of one search. Every total, list and view is counted from this, so they agree."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from diglot_core.dictionary.judge import MOST_JUDGED
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import (
    Array,
    changes,
    count_pairs,
    flags,
    owners,
    sequence_hashes,
    tally,
)
from diglot_core.index.columns.chunks import CLUES, SIMILARITY_SHIFT, SIMILARITY_ZERO, STRONG
from diglot_core.index.columns.reading import string_hashes
from diglot_core.index.fields import TranslationTerm
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.search.conditions import ExtraWord, LinkTest
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.places import MatchArrays, Origin, is_near
from diglot_core.search.matching.translations import MAX_LISTED, MatchTranslations, linked_tokens
from diglot_core.search.scope import SearchScope
from diglot_core.system.memo import lazy_property
from diglot_core.system.quoting import MOST_AT_ONCE, is_restricted, is_visitor, quote

_COMMON = 200_000
"""Places. A commoner pattern is sought only in the filters' documents, and judged by them."""
_LONGEST_TERM = 3
"""Tokens."""


class KnownWord(NamedTuple):
    """The entry of the one word that is looked up, as the whole corpus gives it."""

    lemmas: list[str]
    headwords: frozenset[str]
    listed: Mapping[str, TranslationStats]


class HitSet:
    def __init__(
        self, scope: SearchScope, pattern: Pattern, headword: str, word: KnownWord | None = None
    ) -> None:
        self.scope, self.pattern, self.headword, self.word = scope, pattern, headword, word
        self.headwords = word.headwords if word else frozenset([headword])
        self.side, self.columns = scope.side, scope.corpus.columns.snapshot()
        self.scan = Scan(self.columns)
        self._judges_pairs = bool(scope.conditions.place or scope.conditions.change)
        """These conditions look at all of a pair's matches, so `found` must keep them all."""
        self.extras: list[tuple[ExtraWord, MatchArrays]] = []
        """Where the words after & and ~ are, once `found` has been read."""

    @lazy_property
    def in_documents(self) -> Array:
        """The rows of pairs that the filters leave."""
        documents, paired = self.scope.conditions.documents, self.columns.paired
        return paired & self.columns.in_documents(documents.terms) if documents else paired

    @lazy_property
    def found(self) -> MatchArrays:
        """The matches of the query's words, before its filters and its arrow."""
        scan, extras = self.scan, self.scope.conditions.extra_words
        patterns = [self.pattern, *(extra.pattern for extra in extras)]
        costs = [pattern.cost(scan) for pattern in patterns]
        allowed = self.in_documents if self.word or min(costs) > _COMMON else self.columns.paired
        each: dict[int, MatchArrays] = {}
        for number in sorted(range(len(patterns)), key=costs.__getitem__):
            each[number] = patterns[number].matches(scan, allowed)
            allowed = flags(len(allowed), each[number].pair) if extras else allowed
        found = each[0][allowed[each[0].pair]] if extras else each[0]
        self.extras = [(extra, each[number]) for number, extra in enumerate(extras, start=1)]
        return found[self._has_near_words(found)] if extras and not self._judges_pairs else found

    @lazy_property
    def translations(self) -> MatchTranslations:
        """Of `found`."""
        return self._translated(self.found)

    @lazy_property
    def passing(self) -> Array:
        """Which of `found` meet all the conditions. The list of translations counts these."""
        found, conditions, search = self.found, self.scope.conditions, self.scope.search
        passing: Array = self.in_documents[found.pair]
        if self._judges_pairs:
            passing &= self._has_near_words(found)
        if conditions.place:
            passing &= self.in_pair_with(found.origin != Origin.INSIDE) == (search.place == "own")
        if conditions.reading:
            passing &= self._has_reading(conditions.reading.terms[0])
        for attribute, keys in conditions.spellings:
            hashes = string_hashes([key.encode() for key in keys])
            (wanted,) = sequence_hashes(hashes, np.array([len(keys)]))
            passing &= found.spelling_hashes(self.columns, self.side, attribute) == wanted
        if link := conditions.link:
            fitting = self._fits(link, found, self.translations)
            if link.is_negated and link.names and not fitting.any():
                self._check_names(link)
            passing &= fitting != link.is_negated
        if change := conditions.change:
            fitting = self._fits(change, found, self.translations)
            passing &= ~self.in_pair_with(fitting) if change.is_negated else fitting
        return passing

    @lazy_property
    def shown(self) -> Array:
        """The rows of `found` that are hits: those that pass, and have the translation wanted."""
        if self.scope.wanted is None:
            return np.flatnonzero(self.passing)
        translations = self.translations
        wanted = translations.where(self.scope.is_wanted)
        own = wanted & translations.is_counted
        if self.scope.is_one_language and not own.any():  # a rejected row of the substitutions
            own = wanted & translations.is_wrong
        return np.flatnonzero(self.passing & own)

    @lazy_property
    def matches(self) -> MatchArrays:
        return self.found if len(self.shown) == len(self.found) else self.found[self.shown]

    @lazy_property
    def firsts(self) -> Array:
        """For each hit, the first of its rows in `matches`."""
        return np.flatnonzero(changes(self.matches.pair))

    @lazy_property
    def pairs(self) -> Array:
        """For each hit, its row of pairs."""
        return self.matches.pair.take(self.firsts)

    @lazy_property
    def listed(self) -> Mapping[str, TranslationStats] | None:
        """The translations and their tiers, before any filter. None if there are too many."""
        if self.word:
            return self.word.listed
        if not self.may_list:
            return None
        translations, curated = self.translations, self.scope.curated
        counted = translations.is_counted
        if len(translations.keys) > MAX_LISTED:
            counted = counted & self.passing
        if not translations.is_named or len(self.counts(counted)) > MAX_LISTED:
            return None
        listed = curated.listing(self._terms(np.flatnonzero(counted)), [self.headword])
        # The judge was trained on words, so it drops no link of a phrase or a pattern.
        for translation in listed.values():
            if translation.tier == Tier.UNLINKED:
                translation.tier = Tier.POSSIBLE
        curated.set_tiers(listed, translations.ruled)
        return listed

    @lazy_property
    def may_list(self) -> bool:
        """Whether the matches and their translations may be listed. Long ones are passages."""
        if self.scope.is_plain or not is_visitor():
            return True
        found = self.found[self.passing]
        return self.quote(tally(found.pair[found.stop - found.start > _LONGEST_TERM])[0])

    def quote(self, pairs: Array, *, in_bulk: bool = False) -> bool:
        """Counts these rows of pairs as shown to a visitor, or says that they are too many."""
        store = self.scope.corpus.store
        if len(pairs) > MOST_AT_ONCE:
            restricted = [each.id for each in store.documents() if is_restricted(each)]
            pairs = pairs[self.columns.in_documents(restricted)[pairs]]
        if 0 < len(pairs) <= MOST_AT_ONCE:
            quote(store.packed_pairs(self.columns.pair_ids(pairs)), in_bulk=in_bulk)
        return len(pairs) <= MOST_AT_ONCE

    @lazy_property
    def tiers(self) -> Array:
        """For each of `matches`: 0 if sure, 1 if possible, 2 if unlinked."""
        translations, listed = self.translations, self.listed or {}
        is_sure = translations.where(lambda key: key in listed and listed[key].tier == Tier.SURE)
        is_sure &= translations.is_counted & (translations.evidence >= STRONG)
        tiers: Array = 2 - translations.is_linked - is_sure
        return tiers.take(self.shown)

    def counts(self, among: Array) -> dict[str, int]:
        """How many pairs have each translation, in the rows of `found` that a mask keeps."""
        translations = self.translations
        counted = among & translations.is_counted
        keys, pairs = count_pairs(translations.key[counted], self.found.pair[counted])
        return dict(zip([translations.keys[k] for k in keys.tolist()], pairs.tolist(), strict=True))

    def in_pair_with(self, chosen: Array) -> Array:
        """For each of `found`, whether its pair has one of these."""
        return flags(len(self.columns.live), self.found.pair[chosen]).take(self.found.pair)

    def _has_near_words(self, matches: MatchArrays) -> Array:
        has_them = np.ones(len(matches), bool)
        for (_, distance, way), others in self.extras:
            if distance:
                has_them &= is_near(self.columns, self.side, matches, others, distance, way)
        return has_them

    def _translated(self, matches: MatchArrays) -> MatchTranslations:
        scope, link = self.scope, self.scope.conditions.link
        is_tested = scope.wanted is not None or scope.search.sort == "translation"
        must_name = bool(self.word or is_tested or (link and link.names))
        translations = MatchTranslations(self.scan, self.side, matches, must_name=must_name)
        translations.apply_verdicts(scope.curated, self.headword)
        if word := self.word:
            stray = {key for key, each in word.listed.items() if each.tier == Tier.UNLINKED}
            translations.reject(translations.where(stray.__contains__) & translations.is_counted)
        return translations

    def _fits(self, link: LinkTest, matches: MatchArrays, translations: MatchTranslations) -> Array:
        fitting = translations.is_linked
        if link.names:
            fitting &= translations.where(link.names)
        if link.token:
            _, sizes, targets = linked_tokens(self.columns, self.side, matches)
            passes = self.scan.walker(f"token{1 - self.side}").tester.passes(link.token, targets)
            fitting &= flags(len(matches), owners(sizes)[passes])
        return fitting

    def _check_names(self, link: LinkTest) -> None:
        """Refuses to exclude what is never a translation, since that is most likely a slip."""
        everywhere = self.pattern.matches(self.scan, self.columns.paired)
        if len(everywhere) and not self._fits(link, everywhere, self._translated(everywhere)).any():
            raise QueryError(
                "“%(names)s” is not among the translations, so it would leave nothing out. "
                "Search without it to see them.",
                names=link.written,
            )

    def _has_reading(self, term: str) -> Array:
        columns, side = self.columns, self.side
        pairs, rows = tally(self.found.pair)[0], f"reading{side}"
        terms = columns[f"{rows}.term"][columns.places_in(rows, pairs)]
        is_wanted = np.isin(terms, columns.table(f"sound{side}").equal(term))
        having = np.repeat(pairs, columns[f"pair.{rows}"][pairs])[is_wanted]
        return flags(len(columns.live), having).take(self.found.pair)

    def _terms(self, rows: Array) -> dict[TranslationTerm, int]:
        """What the judge takes: each pair's best evidence for each of its translations."""
        translations = self.translations
        uses = self.found.pair[rows] << 32 | translations.key[rows]
        order = np.lexsort((-translations.evidence[rows], uses))
        rows = rows[order[changes(uses[order])]]
        key, evidence = translations.key[rows], translations.evidence[rows]
        counts = np.bincount(key)
        if len(counts) > MOST_JUDGED:  # only the commonest are judged, and need their clues
            evidence[counts[key] < np.sort(counts)[-MOST_JUDGED]] &= ~CLUES
        found, pairs = tally(np.sort(translations.text[rows] << 32 | evidence))
        self.scan.budget.check(len(found))
        terms: dict[TranslationTerm, int] = {}
        for packed, count in zip(found.tolist(), pairs.tolist(), strict=True):
            text, whole = translations.texts[packed >> 32]
            similarity = (packed >> SIMILARITY_SHIFT & 0xFF) - SIMILARITY_ZERO
            term = TranslationTerm(
                "", text, bool(packed & STRONG), similarity, packed & CLUES, whole
            )
            terms[term] = terms.get(term, 0) + count
        return terms
