"""A search's hits in one block of pairs. Rows are numbered within the block's own `columns`."""

from typing import TYPE_CHECKING

import numpy as np

from diglot_core.index.columns.arrays import (
    Array,
    changes,
    count_pairs,
    flags,
    owners,
    sequence_hashes,
    tally,
)
from diglot_core.index.columns.chunks import STRONG
from diglot_core.index.columns.reading import string_hashes
from diglot_core.model.pairs import Tier
from diglot_core.search.conditions import LinkTest
from diglot_core.search.matching.blocks import FoundMatches
from diglot_core.search.matching.places import MatchArrays, Origin
from diglot_core.search.matching.translations import MatchTranslations, linked_tokens
from diglot_core.system.memo import lazy_property

if TYPE_CHECKING:
    from diglot_core.search.matching.hit_set import HitSet


class HitBlock:
    def __init__(self, whole: "HitSet", found: FoundMatches) -> None:
        self.whole, self.scope, self.side = whole, whole.scope, whole.side
        self.scan, self.columns, self._found = found.scan, found.scan.columns, found
        self.found, self.extras = found.matches, found.extras
        self.first_pair = found.scan.first_pair

    @lazy_property
    def translations(self) -> MatchTranslations:
        """Of `found`."""
        translations, whole = self._found.translations, self.whole
        if whole.is_named and not translations.is_named:
            translations.name()
            translations.apply_verdicts(self.scope.curated, whole.headword)
            if word := whole.word:
                stray = {key for key, each in word.listed.items() if each.tier == Tier.UNLINKED}
                is_stray = translations.where(stray.__contains__)
                translations.reject(is_stray & translations.is_counted)
        return translations

    @lazy_property
    def passing(self) -> Array:
        """Which of `found` meet all the conditions. The list of translations counts these."""
        found, conditions, search = self.found, self.scope.conditions, self.scope.search
        passing: Array = self.whole.in_documents[self.first_pair :][found.pair]
        if self._found.judges_pairs:
            passing &= self._found.have_near_words()
        if conditions.place:
            passing &= self._in_pair_with(found.origin != Origin.INSIDE) == (search.place == "own")
        if conditions.reading:
            passing &= self._has_reading(conditions.reading.terms[0])
        for attribute, keys in conditions.spellings:
            hashes = string_hashes([key.encode() for key in keys])
            (wanted,) = sequence_hashes(hashes, np.array([len(keys)]))
            passing &= found.spelling_hashes(self.columns, self.side, attribute) == wanted
        if link := conditions.link:
            fitting = self._fits(link)
            if link.is_negated and link.names and not fitting.any():
                self.whole.check_excluded(link)
            passing &= fitting != link.is_negated
        if change := conditions.change:
            fitting = self._fits(change)
            passing &= ~self._in_pair_with(fitting) if change.is_negated else fitting
        return passing

    @lazy_property
    def is_wanted(self) -> Array:
        """Which of `found` have a translation that the search asks for, even a rejected one."""
        return self.translations.where(self.scope.is_wanted)

    @lazy_property
    def shown(self) -> Array:
        """The rows of `found` that are hits: those that pass, and have the translation wanted."""
        if self.scope.wanted is None:
            return np.flatnonzero(self.passing)
        own = self.is_wanted & self.translations.is_counted
        if not own.any() and self.whole.shows_rejected:
            own = self.is_wanted & self.translations.is_wrong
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
    def tiers(self) -> Array:
        """For each of `matches`: 0 if sure, 1 if possible, 2 if unlinked."""
        translations, listed = self.translations, self.whole.listed or {}
        is_sure = translations.where(lambda key: key in listed and listed[key].tier == Tier.SURE)
        is_sure &= translations.is_counted & (translations.evidence >= STRONG)
        tiers: Array = 2 - translations.is_linked - is_sure
        return tiers.take(self.shown)

    def counts(self) -> dict[str, int]:
        """How many pairs have each translation, among the matches that pass."""
        translations = self.translations
        counted = self.passing & translations.is_counted
        keys, pairs = count_pairs(translations.key[counted], self.found.pair[counted])
        return dict(zip([translations.keys[k] for k in keys.tolist()], pairs.tolist(), strict=True))

    def _in_pair_with(self, chosen: Array) -> Array:
        """For each of `found`, whether its pair has one of these."""
        return flags(len(self.columns.live), self.found.pair[chosen]).take(self.found.pair)

    def _fits(self, link: LinkTest) -> Array:
        fitting = self.translations.is_linked
        if link.names:
            fitting &= self.translations.where(link.names)
        if link.token:
            _, sizes, targets = linked_tokens(self.columns, self.side, self.found)
            passes = self.scan.walker(f"token{1 - self.side}").tester.passes(link.token, targets)
            fitting &= flags(len(self.found), owners(sizes)[passes])
        return fitting

    def _has_reading(self, term: str) -> Array:
        columns, side = self.columns, self.side
        pairs, rows = tally(self.found.pair)[0], f"reading{side}"
        terms = columns[f"{rows}.term"][columns.places_in(rows, pairs)]
        is_wanted = np.isin(terms, columns.table(f"sound{side}").equal(term))
        having = np.repeat(pairs, columns[f"pair.{rows}"][pairs])[is_wanted]
        return flags(len(columns.live), having).take(self.found.pair)
