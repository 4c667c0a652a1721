"""Cursors. One holds the place of a page's last hit, so any worker can serve the next page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from diglot_core.index.engines.base import Engine, EngineRequest, SortKey
from diglot_core.model.errors import QueryError
from diglot_core.system.pacing import expect_pairs

_CURSOR = re.compile(r"([0-9]{1,2})-([0-7][0-9a-f]{15})")
_BATCH = 1000


def parse_cursor(cursor: str) -> SortKey | None:
    if not cursor:
        return None
    if found := _CURSOR.fullmatch(cursor):
        return SortKey(int(found[1]), int(found[2], 16))
    raise QueryError("This cursor is not the `next` of any page. Start again without it.")


def batches(engine: Engine, request: EngineRequest) -> Iterator[list[tuple[SortKey, str]]]:
    """All the hits after the request's place, however many."""
    while hits := engine.search(replace(request, limit=_BATCH)).hits:
        expect_pairs(len(hits))
        yield hits
        if len(hits) < _BATCH:
            return
        request = replace(request, after=hits[-1][0])


def next_cursor(places: Sequence[SortKey], limit: int) -> str | None:
    """Takes the places of one hit more than the page shows, if there is one."""
    if not 0 < limit < len(places):
        return None
    band, rank = places[limit - 1]
    return f"{band}-{rank:016x}"
