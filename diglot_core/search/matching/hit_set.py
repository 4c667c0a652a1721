"""All the hits of one search. Every total, list and view is counted from this, so they agree."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import NOTHING, Array, distinct, flags, narrowed, tally
from diglot_core.model.errors import QueryError
from diglot_core.search.conditions import Conditions, LinkTest
from diglot_core.search.matching import listing
from diglot_core.search.matching.blocks import FoundMatches, cut_into_blocks
from diglot_core.search.matching.budget import Budget
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.scope import SearchScope
from diglot_core.system.memo import lazy_property
from diglot_core.system.memory import release_freed_memory
from diglot_core.system.quoting import MOST_AT_ONCE, is_restricted, is_visitor, quote

_COMMON = 200_000
"""Places. A commoner pattern is sought only in the filters' documents, and judged by them."""
_HUGE = 4_000_000
"""Places. Such a query needs its memory for counts, and keeping a few blocks would save little."""
_MOST_KEPT = 500_000
"""Matches that are kept for the next pass over the blocks, at about 70 bytes each."""
_LONGEST_TERM = 3
"""Tokens."""
_PLACES_A_HIT = 5
"""Putting a hit in order takes the memory of so many places."""
_SHORTLIST = 20_000
"""Pairs. A longer list is chosen from again, before more blocks add to it."""


class KnownWord(NamedTuple):
    """The entry of the one word that is looked up, as the whole corpus gives it."""

    lemmas: list[str]
    headwords: frozenset[str]
    listed: Mapping[str, TranslationStats]


class HitSet:
    """It hands out the hits in blocks, and decides whatever depends on all of them."""

    def __init__(
        self, scope: SearchScope, pattern: Pattern, headword: str, word: KnownWord | None = None
    ) -> None:
        self.scope, self.pattern, self.headword, self.word = scope, pattern, headword, word
        self.headwords = word.headwords if word else frozenset([headword])
        self.side, self.columns = scope.side, scope.corpus.columns.snapshot()
        self.scan = Scan(self.columns)
        self._kept: dict[int, FoundMatches] = {}
        self._is_checked = False

    @lazy_property
    def in_documents(self) -> Array:
        """The rows of pairs that the filters leave."""
        documents, paired = self.scope.conditions.documents, self.columns.paired
        return paired & self.columns.in_documents(documents.terms) if documents else paired

    @property
    def is_one_block(self) -> bool:
        return len(self._blocks) == 1

    @property
    def is_huge(self) -> bool:
        return self._places > _HUGE

    def blocks(self) -> Iterator[HitBlock]:
        """In the order of the text. All of a pair's matches are in one."""
        return (HitBlock(self, found) for found in self._found())

    def among(self, pairs: Array, budget: Budget) -> HitBlock:
        """The hits in these rows of pairs, as one block."""
        scan = self.scan.of_segments(0, len(self.columns.segments), budget)
        allowed = flags(len(self.columns.live), pairs)
        found = FoundMatches(scan, self.pattern, self.scope.conditions, allowed, is_scattered=True)
        return HitBlock(self, found)

    def shortlist(
        self, choose: Callable[[HitBlock], Array], visit: Callable[[HitBlock], None] | None = None
    ) -> HitBlock:
        """One block that has the hits which `choose` would number if there were no others.

        It has to choose the best by some order. `visit` sees each block once.
        """
        chosen, least = NOTHING, 0
        for block in self.blocks():
            if visit:
                visit(block)
            if self.is_one_block:
                return block
            if len(chosen) > 2 * least + _SHORTLIST:
                best = self.among(chosen, self.scan.budget)
                least = len(chosen := best.pairs[choose(best)])
            chosen = np.concatenate([chosen, block.first_pair + block.pairs[choose(block)]])
            self.scan.budget.check(_PLACES_A_HIT * len(chosen))
        return self.among(chosen, self.scan.budget)

    @lazy_property
    def is_named(self) -> bool:
        """Whether the translations are spelled out. If nothing needs that, too many are not."""
        scope, link, hashes = self.scope, self.scope.conditions.link, NOTHING
        is_tested = scope.wanted is not None or scope.search.sort == "translation"
        if self.word or is_tested or (link and link.names):
            return True
        for found in self._found():
            hashes = distinct(np.concatenate([hashes, found.translations.hashes()]))
            if len(hashes) > listing.MAX_LISTED:
                return False
        return True

    @lazy_property
    def listed(self) -> Mapping[str, TranslationStats] | None:
        """The translations and their tiers, before any filter. None if there are too many."""
        if self.word:
            return self.word.listed
        if not (self.may_list and self.is_named):
            return None
        list_in = partial(listing.list_translations, self.scope, self.headword)
        found = list_in(self.blocks(), only_passing=False)
        if found is None and self.scope.conditions:
            return list_in(self.blocks(), only_passing=True)
        return found

    @lazy_property
    def may_list(self) -> bool:
        """Whether the matches and their translations may be listed. Long ones are passages."""
        if self.scope.is_plain or not is_visitor():
            return True
        pairs = [narrowed(NOTHING)]
        for block in self.blocks():
            is_long = block.passing & (block.found.stop - block.found.start > _LONGEST_TERM)
            pairs.append(narrowed(block.first_pair + tally(block.found.pair[is_long])[0]))
        return self.quote(np.concatenate(pairs))

    @lazy_property
    def shows_rejected(self) -> bool:
        """Whether the translation wanted is a rejected row of the list of substitutions."""
        return self.scope.is_one_language and not any(
            (block.is_wanted & block.translations.is_counted).any() for block in self.blocks()
        )

    def quote(self, pairs: Array, *, in_bulk: bool = False) -> bool:
        """Counts these rows of pairs as shown to a visitor, or says that they are too many."""
        store = self.scope.corpus.store
        if len(pairs) > MOST_AT_ONCE:
            restricted = [each.id for each in store.documents() if is_restricted(each)]
            pairs = pairs[self.columns.in_documents(restricted)[pairs]]
        if 0 < len(pairs) <= MOST_AT_ONCE:
            ids = self.columns.pair_ids(pairs.astype(np.int64))
            quote(store.packed_pairs(ids), in_bulk=in_bulk)
        return len(pairs) <= MOST_AT_ONCE

    def check_excluded(self, link: LinkTest) -> None:
        """Refuses to exclude what is never a translation, since that is most likely a slip."""
        if self._is_checked:
            return
        scope = replace(self.scope, conditions=Conditions(link=link._replace(is_negated=False)))
        is_found = False
        for block in HitSet(scope, self.pattern, self.headword, self.word).blocks():
            if block.passing.any():
                break
            is_found |= len(block.found) > 0
        else:
            if is_found:
                raise QueryError(
                    "“%(names)s” is not among the translations, so it would leave nothing out. "
                    "Search without it to see them.",
                    names=link.written,
                )
        self._is_checked = True

    @lazy_property
    def _costs(self) -> list[int]:
        extras = (extra.pattern for extra in self.scope.conditions.extra_words)
        return [pattern.cost(self.scan) for pattern in (self.pattern, *extras)]

    @lazy_property
    def _allowed(self) -> Array:
        is_narrowed = self.word or min(self._costs) > _COMMON
        return self.in_documents if is_narrowed else self.columns.paired

    @lazy_property
    def _places(self) -> int:
        # The other words are sought only in the rarest one's pairs, and no pair is read twice.
        length = len(self.columns[f"token{self.side}.type"]) / max(len(self._allowed), 1)
        pairs = min(*self._costs, int(np.count_nonzero(self._allowed)))
        return int(min(max(self._costs), pairs * length))

    @lazy_property
    def _blocks(self) -> list[tuple[int, int, int, int]]:
        self.scan.budget.check(in_all=self._places)
        if self.is_huge:
            weakref.finalize(self, release_freed_memory)
        return cut_into_blocks(self.scan, self._allowed, self._places)

    def _found(self) -> Iterator[FoundMatches]:
        for number, (start, stop, low, high) in enumerate(self._blocks):
            if not (found := self._kept.get(number)):
                scan, allowed = self.scan, self._allowed
                if not self.is_one_block:
                    scan = scan.of_segments(start, stop, scan.budget)
                    first, allowed = scan.first_pair, np.zeros(len(scan.columns.live), bool)
                    allowed[low - first : high - first] = self._allowed[low:high]
                found = FoundMatches(scan, self.pattern, self.scope.conditions, allowed)
                held = sum(len(each.matches) for each in self._kept.values())
                if not self.is_huge and (not held or held + len(found.matches) <= _MOST_KEPT):
                    self._kept[number] = found
            self.scan.budget.check()
            yield found
