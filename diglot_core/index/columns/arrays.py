"""Small operations on arrays of integers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

NOTHING: Array = np.zeros(0, np.int64)
_Key = TypeVar("_Key", bound=Hashable)


def numbering(first: _Key) -> dict[_Key, int]:
    """A dict that gives each new key the next number. This first one has 0."""
    return defaultdict(count(1).__next__, {first: 0})


def numbers(known: Mapping[_Key, int], keys: Iterable[_Key]) -> Array:
    return np.fromiter(map(known.__getitem__, keys), np.int64)


def field_of(items: Iterable[object], name: str, kind: DTypeLike = np.int64) -> Array:
    """One attribute of each of some objects."""
    return np.fromiter(map(attrgetter(name), items), kind)


def narrowed(values: Array) -> Array:
    """In the smallest type that holds them."""
    if values.min(initial=0) < 0 or (most := int(values.max(initial=0))) >= 1 << 32:
        return values.astype(np.int64, copy=False)
    return values.astype(np.min_scalar_type(most), copy=False)


def firsts(sizes: Array) -> Array:
    """Where each group starts, if groups of these sizes follow one another."""
    starts: Array = np.cumsum(sizes, dtype=np.int64) - sizes
    return starts


def owners(sizes: Array) -> Array:
    """For each member of such groups, the number of its group."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: Array, sizes: Array) -> Array:
    """The numbers of all these ranges, one range after another."""
    members: Array = np.repeat(starts - firsts(sizes), sizes)
    members += np.arange(len(members))
    return members


def changes(values: Array) -> Array:
    """Whether each value differs from the one before it."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def distinct(values: Array) -> Array:
    """Like np.unique, which hashes integers and is many times slower."""
    ordered = np.sort(values)
    kept: Array = ordered[changes(ordered)]
    return kept


def tally(values: Array) -> tuple[Array, Array]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = np.flatnonzero(changes(values))
    return values[starts], np.diff(starts, append=len(values))


def count_pairs(labels: Array, pairs: Array) -> tuple[Array, Array]:
    """The distinct labels, and in how many different pairs each occurs."""
    uses = np.left_shift(labels, 32, dtype=np.int64)
    uses |= pairs
    uses.sort()
    return tally(uses[changes(uses)] >> 32)


class Tally:
    """Adds up counts by key, a batch at a time. It keeps the keys in order."""

    def __init__(self) -> None:
        self.keys = self.counts = self.examples = NOTHING

    def add(self, keys: Array, counts: Array, examples: Array | None = None) -> None:
        """If every call gives examples, the first one for each key is kept."""
        rows, same = groups(keys)
        keys, counts = keys[rows], np.bincount(same, counts).astype(np.int64)
        at = self.keys.searchsorted(keys)
        is_new = self.keys.take(at, mode="clip") != keys if len(self.keys) else at == 0
        self.counts[at[~is_new]] += counts[~is_new]
        self.keys = np.insert(self.keys, at[is_new], keys[is_new])
        self.counts = np.insert(self.counts, at[is_new], counts[is_new])
        if examples is not None:
            self.examples = np.insert(self.examples, at[is_new], examples[rows[is_new]])


def groups(values: Array) -> tuple[Array, Array]:
    """A row for each different value, and for each row the number of its value."""
    order = np.argsort(values)
    is_new, same = changes(values[order]), np.empty(len(values), np.int64)
    same[order] = np.cumsum(is_new) - 1
    return order[is_new], same


def best_of_each(labels: Array, scores: Array) -> Array:
    """The row with each group's highest score. Of equal ones, the first."""
    order = np.lexsort((-scores, labels))
    best: Array = order[changes(labels[order])]
    return best


def flags(size: int, chosen: Array) -> Array:
    mask = np.zeros(size, bool)
    mask[chosen] = True
    return mask


def scrambled(values: Array) -> Array:
    """A hash of each value: the last step of SplitMix64."""
    bits = values.astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    hashes: Array = (bits ^ bits >> np.uint64(31)).view(np.int64)
    return hashes


def sequence_hashes(values: Array, sizes: Array) -> Array:
    """A hash of each group of values, which depends on their order. No group may be empty."""
    if not len(sizes):
        return NOTHING
    if len(sizes) == len(values):
        return scrambled(scrambled(values))
    places = ranges(np.zeros_like(sizes), sizes)
    hashes: Array = np.add.reduceat(scrambled(scrambled(values) + places), firsts(sizes))
    return hashes
