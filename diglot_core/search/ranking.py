"""Step 4 of a search: the order of hits, and the page that a cursor names.

Hits fall into bands, and within a band the index's rank decides. A cursor is the band and rank of a
page's last hit, so any worker can serve the next page.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index import fields
from diglot_core.index.engines.base import ID, SortKey
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Search
from diglot_core.search.fetching import Fetched, Fetcher
from diglot_core.search.matching.loading import load
from diglot_core.search.matching.orders import in_order

_CURSOR = re.compile(r"([0-9]{1,2})-([0-7][0-9a-f]{15})")
_OFFSET_BAND = 99
"""A cursor of this band counts hits, in an order that no rank holds."""


class _Band(NamedTuple):
    tier: Tier
    ids: Sequence[str] | None = None
    needs_original: bool = False
    needs_whole: bool = False


class HitOrder:
    """By tier. In a tier: lifted pairs, then whole words before parts of words, and repeats last.

    This is for the engine. matching/orders.py has the same order for the columns.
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


class Page(NamedTuple):
    pairs: list[MatchedPair]
    next: str | None


def rank(search: Search, fetched: Fetched, fetcher: Fetcher) -> Page:
    limit = search.limit
    if not pages_by_offset(search):
        pairs = fetched.load([pair_id for _, pair_id in fetched.hits[:limit]])
        return Page(list(pairs), _next_cursor([key for key, _ in fetched.hits], limit))
    start, lifted = offset_of(search), fetched.lifted if search.sort == "easy" else {}
    if not (found := next(in_order(fetcher.hit_set(), start, start + limit + 1, lifted), None)):
        return Page([], None)
    hits, numbers = found
    keys = [SortKey(_OFFSET_BAND, start + number) for number in range(len(numbers))]
    return Page(list(load(hits, numbers[:limit])), _next_cursor(keys, limit))


def pages_by_offset(search: Search) -> bool:
    after = parse_cursor(search.cursor)
    is_counted = after.band == _OFFSET_BAND if after else search.start is not None
    return is_counted or search.sort != "best"


def offset_of(search: Search) -> int:
    after = parse_cursor(search.cursor)
    return after.rank + 1 if after else search.start or 0


def key_cursor(search: Search) -> SortKey | None:
    return None if pages_by_offset(search) else parse_cursor(search.cursor)


def parse_cursor(cursor: str) -> SortKey | None:
    if not cursor:
        return None
    if found := _CURSOR.fullmatch(cursor):
        return SortKey(int(found[1]), int(found[2], 16))
    raise QueryError("This cursor is not the `next` of any page. Start again without it.")


def _next_cursor(keys: Sequence[SortKey], limit: int) -> str | None:
    """`keys` has one hit more than the page shows, if there is another page."""
    return "{}-{:016x}".format(*keys[limit - 1]) if 0 < limit < len(keys) else None
