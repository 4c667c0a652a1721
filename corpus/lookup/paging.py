"""Cursors. One holds the place of a page's last hit, so any worker can serve the next page."""

import re
from collections.abc import Sequence

from corpus.engines.base import Place
from corpus.errors import QueryError

_CURSOR = re.compile(r"([0-9]{1,2})-([0-7][0-9a-f]{15})")


def parse_cursor(cursor: str) -> Place | None:
    if not cursor:
        return None
    if found := _CURSOR.fullmatch(cursor):
        return Place(int(found[1]), int(found[2], 16))
    raise QueryError("This cursor is not the `next` of any page. Start again without it.")


def next_cursor(places: Sequence[Place], limit: int) -> str | None:
    """Takes the places of one hit more than the page shows, if there is one."""
    if not 0 < limit < len(places):
        return None
    band, rank = places[limit - 1]
    return f"{band}-{rank:016x}"
