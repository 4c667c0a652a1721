"""Step 4 of a search: the order of hits, and the page that a cursor names.

Hits fall into bands, and within a band the index's rank decides. A cursor is the band and rank of a
page's last hit, so any worker can serve the next page.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from heapq import nsmallest
from itertools import chain, islice
from typing import NamedTuple

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index import fields
from diglot_core.index.engines.base import ID, SortKey
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Search
from diglot_core.search.fetching import MAX_CANDIDATES, Fetched

_CURSOR = re.compile(r"([0-9]{1,2})-([0-7][0-9a-f]{15})")
_WORDS_COMPARED = 5


class _Band(NamedTuple):
    tier: Tier
    ids: Sequence[str] | None = None
    needs_original: bool = False
    needs_whole: bool = False


class HitOrder:
    """By tier. In a tier: lifted pairs, then whole words before parts of words, and repeats last.

    The engine applies it through `queries`, and a scan through `key`.
    """

    def __init__(self, lifted: Mapping[Tier, Sequence[Sequence[str]]], *, has_parts: bool) -> None:
        """`lifted` has groups of pair ids: pinned pairs, and those that fit the context."""
        self._bands: dict[Tier, list[tuple[int, _Band]]] = {tier: [] for tier in Tier}
        bands = []
        for tier in Tier:
            bands += [_Band(tier, ids) for ids in lifted[tier]]
            for original in True, False:
                bands += [
                    _Band(tier, None, original, whole) for whole in (True, False)[not has_parts :]
                ]
        for number, band in enumerate(bands):
            self._bands[band.tier].append((number, band))

    def queries(self, sure: Query, linked: Query, whole: Query) -> list[Query]:
        """A query for each band. A hit belongs to the first that it matches."""
        of_tier = {Tier.SURE: [sure], Tier.POSSIBLE: [linked], Tier.UNLINKED: []}
        queries: list[Query] = []
        for _, (tier, ids, needs_original, needs_whole) in chain(*self._bands.values()):
            parts = of_tier[tier] + ([] if ids is None else [Terms(ID, tuple(ids))])
            queries.append(
                AllOf((*parts, *[whole] * needs_whole, *[fields.ORIGINALS] * needs_original))
            )
        return queries

    def key(
        self, pair_id: str, tier: Tier, rank: int, is_original: bool, is_whole: bool
    ) -> SortKey:
        for number, (_, ids, needs_original, needs_whole) in self._bands[tier]:
            if ids is None and is_original >= needs_original and is_whole >= needs_whole:
                break
            if ids and pair_id in ids:
                return SortKey(number, ids.index(pair_id))
        return SortKey(number, rank)


class Page(NamedTuple):
    pairs: list[MatchedPair]
    next: str | None
    is_exact: bool = True
    """False if only the best hits were sorted."""


def rank(search: Search, fetched: Fetched, every_hit: Callable[[], Iterator[MatchedPair]]) -> Page:
    after, limit = parse_cursor(search.cursor), search.limit
    if search.sort not in ("left", "right"):
        rest = (hit for hit in fetched.hits if after is None or hit[0] > after)
        hits = nsmallest(limit + 1, rest)
        pairs = fetched.load([pair_id for _, pair_id in hits[:limit]])
        return Page(list(pairs), _next_cursor([key for key, _ in hits], limit))
    # No index keeps the order of neighbouring words, so only the best hits are sorted.
    best, start = (
        islice(every_hit(), min(fetched.total, MAX_CANDIDATES)),
        after.rank + 1 if after else 0,
    )
    order = partial(_neighbouring_words, leftwards=search.sort == "left")
    page = nsmallest(start + limit + 1, best, key=order)[start:]
    cursor = _next_cursor([SortKey(0, start + n) for n in range(len(page))], limit)
    return Page(page[:limit], cursor, fetched.total <= MAX_CANDIDATES)


def parse_cursor(cursor: str) -> SortKey | None:
    if not cursor:
        return None
    if found := _CURSOR.fullmatch(cursor):
        return SortKey(int(found[1]), int(found[2], 16))
    raise QueryError("This cursor is not the `next` of any page. Start again without it.")


def _next_cursor(keys: Sequence[SortKey], limit: int) -> str | None:
    """`keys` has one hit more than the page shows, if there is another page."""
    return "{}-{:016x}".format(*keys[limit - 1]) if 0 < limit < len(keys) else None


def _neighbouring_words(pair: MatchedPair, *, leftwards: bool) -> list[str]:
    """The words beside the first match, nearest first. The rest of a word that it cuts is one."""
    side, fold = pair.view.here, pair.view.language.fold
    start, end = min((match.span for match in pair.matches), default=(0, 0))
    words = (token for token in (side.tokens[::-1] if leftwards else side.tokens) if token.is_word)
    spans = (
        ((t.start, min(t.end, start)) for t in words if t.start < start)
        if leftwards
        else ((max(t.start, end), t.end) for t in words if t.end > end)
    )
    return [fold(side.text[first:last]) for first, last in islice(spans, _WORDS_COMPARED)]
