"""Finds a query's matches a block of pairs at a time, so that memory does not grow with them."""

from collections.abc import Iterator

import numpy as np

from diglot_core.index.columns.arrays import Array, flags
from diglot_core.search.conditions import Conditions, ExtraWord
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.places import MatchArrays, is_near
from diglot_core.search.matching.translations import MatchTranslations
from diglot_core.system.memo import lazy_property

BLOCK_PLACES = 250_000
"""About how many places a block has to try. Each takes up to 200 bytes meanwhile."""
_SCATTERED_PAIRS = 10_000


def cut_into_blocks(scan: Scan, allowed: Array, places: int) -> list[tuple[int, int, int, int]]:
    """Shares out the allowed pairs, in which a query has about so many places.

    A block has the segments from one number to another, and the pairs from one row to another.
    """
    bounds, blocks = scan.columns["pair.head"].bounds, []
    if places <= BLOCK_PLACES:
        return [(0, len(bounds) - 1, 0, len(allowed))]
    counts = [int(np.count_nonzero(own)) for own in scan.columns.by_segment(allowed)]
    share, start, held = max(sum(counts) * BLOCK_PLACES / places, 1), 0, 0
    for stop, count in enumerate(counts, start=1):
        held += count
        if held and (stop == len(counts) or held + counts[stop] > share):
            rows = bounds[start] + np.flatnonzero(allowed[bounds[start] : bounds[stop]])
            for own in np.array_split(rows, max(round(held / share), 1)):
                blocks.append((start, stop, int(own[0]), int(own[-1]) + 1))
            start, held = stop, 0
    return blocks


class FoundMatches:
    """The matches of a query's words in the pairs that a mask allows, before its arrow."""

    def __init__(
        self,
        scan: Scan,
        pattern: Pattern,
        conditions: Conditions,
        allowed: Array,
        *,
        is_scattered: bool = False,
    ) -> None:
        """`is_scattered` says that the mask has chosen pairs from all over a large corpus."""
        self.scan, self._side, extras = scan, pattern.side, conditions.extra_words
        self.judges_pairs = bool(conditions.place or conditions.change)
        """These conditions look at all of a pair's matches, so none may be dropped here."""
        patterns = [pattern, *(extra.pattern for extra in extras)]
        each: dict[int, MatchArrays] = {}
        for number in sorted(range(len(patterns)), key=lambda n: patterns[n].cost(scan)):
            masks = _batches(allowed) if is_scattered else [allowed]
            each[number] = MatchArrays.joined([patterns[number].matches(scan, m) for m in masks])
            scan.budget.check(len(each[number]) if is_scattered else 0)
            allowed = flags(len(allowed), each[number].pair) if extras else allowed
        self.extras: list[tuple[ExtraWord, MatchArrays]] = [
            (extra, each[number]) for number, extra in enumerate(extras, start=1)
        ]
        """Where the words after & and ~ are."""
        self.matches = each[0][allowed[each[0].pair]] if extras else each[0]
        if extras and not self.judges_pairs:
            self.matches = self.matches[self.have_near_words()]

    @lazy_property
    def translations(self) -> MatchTranslations:
        return MatchTranslations(self.scan, self._side, self.matches)

    def have_near_words(self) -> Array:
        columns, has_them = self.scan.columns, np.ones(len(self.matches), bool)
        for (_, distance, way), others in self.extras:
            if distance:
                has_them &= is_near(columns, self._side, self.matches, others, distance, way)
        return has_them


def _batches(allowed: Array) -> Iterator[Array]:
    """Masks of few enough pairs that all their words can be read at once."""
    pairs = np.flatnonzero(allowed)
    for some in np.array_split(pairs, len(pairs) // _SCATTERED_PAIRS + 1):
        yield flags(len(allowed), some)
