"""Puts sentences together from their tokens, which is several times faster than reading the store.

That gives the stored text of a pair that `is_plain`: one with at most a space between its tokens.
"""

import numpy as np
from msgspec import json

from diglot_core.index.columns.arrays import Array, changes, firsts, ranges
from diglot_core.index.columns.packing import whole
from diglot_core.index.columns.reading import Columns

_FORM_START = len(b'["')
_decode = json.Decoder(list[str]).decode


def read_texts(columns: Columns, side: int, pairs: Array) -> list[str]:
    """Takes rows of one segment's pairs."""
    tokens, arrays = f"token{side}", columns.segments[0].arrays
    places, counts = columns.places_in(tokens, pairs), columns[f"pair.{tokens}"][pairs]
    types, is_spaced = columns[f"{tokens}.type"][places], columns[f"{tokens}.is_spaced"][places]
    # A type is written as JSON, so the forms are copied as they are into one JSON list of texts.
    starts = columns[f"type{side}.offsets"][types] + _FORM_START - is_spaced
    sizes, opening = columns[f"type{side}.form_size"][types] + is_spaced, firsts(counts)
    sizes[opening], sizes[opening + counts - 1] = 2, 1  # the edges make room for ," and "
    written = whole(arrays[f"type{side}.bytes"]).take(ranges(starts, sizes), mode="clip")
    at = firsts(sizes)
    written[at[is_spaced > 0]] = ord(" ")
    written[at[opening]] = ord(",")
    written[at[opening] + 1] = written[at[opening + counts - 1]] = ord('"')
    return _decode(b"[%b]" % written[1:].tobytes())


def token_starts(columns: Columns, side: int, pairs: Array, places: Array) -> Array:
    """The offsets of tokens in those texts. Takes each one's place, and its pair in order."""
    tokens, is_new = f"token{side}", changes(pairs)
    first, own = columns[f"pair.{tokens}.first"][pairs[is_new]], np.cumsum(is_new) - 1
    counts = np.maximum.reduceat(places, np.flatnonzero(is_new)) + 1 - first
    read, opening = ranges(first, counts), firsts(counts)[own]
    lengths = columns[f"type{side}.length"][columns[f"{tokens}.type"][read]]
    starts = np.cumsum(lengths + columns[f"{tokens}.is_spaced"][read]) - lengths
    found: Array = starts[opening + places - first[own]] - starts[opening]
    return found
