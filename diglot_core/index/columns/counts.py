"""How many pairs have each word. A segment stores this, and readers take deleted pairs off."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from diglot_core.index.columns.arrays import Array, count_pairs, narrowed, owners
from diglot_core.index.columns.chunks import TokenKind
from diglot_core.index.columns.packing import Derived
from diglot_core.index.columns.reading import Columns, ColumnSegment
from diglot_core.model.pairs import SIDES

_BATCH = 20_000
_COUNTED = (
    "token{}.words.pairs", "token{}.lemmas.pairs", "token{}.headwords.pairs",
    "token{}.headwords.linked", "type{}.uses", "sound{}.pairs",
)  # fmt: skip
"""Pairs with a form, lemma or headword, or a link from it. A type's tokens. Pairs with a sound."""


def word_counts(columns: Columns, side: int, pairs: Array) -> dict[str, Array]:
    """Counts over these rows of one segment's pairs."""
    names = [name.format(side) for name in _COUNTED]
    counts = [np.zeros(len(columns.table(name.rpartition(".")[0])), np.int64) for name in names]
    pairs = pairs[columns["pair.is_paired"][pairs] > 0]
    for start in range(0, len(pairs), _BATCH):
        found = _counted_values(columns, side, pairs[start : start + _BATCH])
        for total, values in zip(counts, found, strict=True):
            total += np.bincount(values, minlength=len(total))
    return dict(zip(names, counts, strict=True))


def with_live_counts(segment: ColumnSegment, deleted: Array) -> ColumnSegment:
    """The segment, with counts that leave out the pairs in a mask. They are counted when needed."""
    if not deleted.any():
        return segment
    pairs = np.flatnonzero(deleted)

    @cache
    def of_deleted(side: int) -> dict[str, Array]:
        # Narrowed, since a worker keeps a count for every word of every edited segment.
        counts = word_counts(Columns([segment]), side, pairs)
        return {name: narrowed(each) for name, each in counts.items()}

    def take(name: str, side: int, rows: Array) -> Array:
        stored = segment.arrays[name].take(rows)
        counts: Array = np.subtract(stored, of_deleted(side)[name][rows], dtype=np.int64)
        return counts

    names = {name.format(side): side for name in _COUNTED for side in SIDES}
    own = {n: Derived(len(segment.arrays[n]), partial(take, n, side)) for n, side in names.items()}
    return segment.replacing(own)


def _counted_values(columns: Columns, side: int, pairs: Array) -> Iterator[Array]:
    """For each of the counts, the values that add one to it."""
    tokens, parts = f"token{side}", f"part{side}"
    places = columns.places_in(tokens, pairs)
    places = places[columns[f"{tokens}.kind"][places] >= TokenKind.FUNCTION]
    types, pair = columns[f"{tokens}.type"][places], columns[f"{tokens}.pair"][places]
    for attribute in "word", "lemma":
        yield np.repeat(*count_pairs(columns[f"{tokens}.type.{attribute}"][types], pair))
    headwords, is_linked = (
        columns[f"{tokens}.type.headword"][types],
        columns[f"{tokens}.links"][places] > 0,
    )
    yield np.repeat(*count_pairs(headwords, pair))
    inside = columns[f"inside{side}.headword"][
        columns[f"{parts}.headword"][columns.places_in(parts, pairs)]
    ]
    pairs_of_parts = pairs[owners(columns[f"pair.{parts}"][pairs])]
    linked = np.concatenate([headwords[is_linked], inside])
    yield np.repeat(*count_pairs(linked, np.concatenate([pair[is_linked], pairs_of_parts])))
    yield types
    yield columns[f"reading{side}.term"][columns.places_in(f"reading{side}", pairs)]
