"""The columns that are not stored, because a few look-ups in the others give them."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.packing import Column, Derived
from diglot_core.index.columns.reading import ColumnSegment
from diglot_core.model.pairs import SIDES


def with_derived(segment: ColumnSegment) -> ColumnSegment:
    arrays, targets = dict(segment.arrays), dict(segment.targets)
    for side in SIDES:
        arrays |= _of_tokens(segment.arrays, side)
        targets[f"token{side}.text"] = f"text{side}.hash"
        if f"unit{side}.token" in arrays:
            arrays |= _of_units(segment.arrays, side)
            targets |= {f"unit{side}.type": f"piece{side}.type", f"unit{side}.pair": "pair.head"}
    return ColumnSegment(arrays, targets)


def _of_tokens(arrays: Mapping[str, Column], side: int) -> dict[str, Column]:
    """A token's number of links, and its translation's text and evidence. 0 if it has none."""
    tokens = f"token{side}"
    first_link = arrays[f"{tokens}.link"]

    def links(places: Array) -> tuple[Array, Array]:
        following = np.minimum(places + 1, len(first_link) - 1)  # the last place is an edge
        first = first_link.take(places)
        return first, first_link.take(following) - first

    def of_link(field: str, places: Array) -> Array:
        first, sizes = links(places)
        values, linked = np.zeros(len(places), np.int64), np.flatnonzero(sizes)
        values[linked] = arrays[f"link{side}.{field}"].take(first[linked])
        return values

    return {
        f"{tokens}.links": Derived(len(first_link), lambda places: links(places)[1]),
        f"{tokens}.text": Derived(len(first_link), partial(of_link, "text")),
        f"{tokens}.evidence": Derived(len(first_link), partial(of_link, "evidence")),
    }


def _of_units(arrays: Mapping[str, Column], side: int) -> dict[str, Column]:
    units, tokens = f"unit{side}", f"token{side}"
    token = arrays[f"{units}.token"]

    def of_token(field: str, places: Array) -> Array:
        return arrays[f"{tokens}.{field}"].take(token.take(places))

    def piece(places: Array) -> Array:
        own = token.take(places)
        first = arrays[f"type{side}.piece"].take(arrays[f"{tokens}.type"].take(own))
        pieces: Array = places - arrays[f"{tokens}.unit"].take(own) + first
        return pieces

    return {
        f"{units}.type": Derived(len(token), piece),
        f"{units}.pair": Derived(len(token), partial(of_token, "pair")),
        f"{units}.kind": Derived(len(token), partial(of_token, "kind")),
    }
