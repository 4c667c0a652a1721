"""Compact forms of a column of integers. Like a numpy array, each gives rows' values by `take`."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from diglot_core.index.columns.arrays import Array, narrowed

_BLOCK_SHIFT = 6
_BLOCK = 1 << _BLOCK_SHIFT
_BLOCKS_AT_ONCE = 2048
"""Few enough to stay in the processor's cache."""


class Column(Protocol):
    def __len__(self) -> int: ...

    def take(self, rows: Array, /) -> Array: ...


class Derived:
    """A column that is not stored, but computed from others."""

    def __init__(self, size: int, take: Callable[[Array], Array]) -> None:
        self._size, self._take = size, take

    def __len__(self) -> int:
        return self._size

    def take(self, rows: Array, /) -> Array:
        return self._take(rows)


def whole(column: Column) -> Array:
    """All its values."""
    return column if isinstance(column, np.ndarray) else column.take(np.arange(len(column)))


class PackedColumn(NamedTuple):
    data: Array
    size: int
    bits: int
    """For each value. 0 if `data` has the values as they are."""
    bases: Array
    """For a column that never falls: each block's first value. `data` has what rows add to it."""

    @classmethod
    def of(cls, values: Array, *, in_whole_bytes: bool) -> "PackedColumn":
        """Takes values that are not negative. Whole bytes are about three times faster to read."""
        bases = values[:0]
        if len(values) > _BLOCK and (values[1:] >= values[:-1]).all():
            bases = values[::_BLOCK].copy()
            values = narrowed(values - np.repeat(bases, _BLOCK)[: len(values)])
        bits = int(values.max(initial=1)).bit_length()
        if in_whole_bytes or bits == 8 * values.itemsize:
            return cls(values, len(values), 0, bases)
        return cls(_pack_bits(values, bits), len(values), bits, bases)

    def opened(self) -> Column:
        own = _bit_column(self.data, self.size, self.bits) if self.bits else self.data
        if not len(bases := self.bases):
            return own
        return Derived(
            self.size,
            lambda rows: np.add(bases.take(rows >> _BLOCK_SHIFT), own.take(rows), dtype=np.int64),
        )


def _pack_bits(values: Array, bits: int) -> Array:
    """A block of 64 values fills `bits` words of 64 bits. A last, empty block is for readers."""
    blocks = np.pad(values, (0, -len(values) % _BLOCK + _BLOCK)).reshape(-1, _BLOCK)
    word, shift = np.divmod(np.arange(_BLOCK, dtype=np.uint64) * np.uint64(bits), np.uint64(64))
    starts = np.searchsorted(word, np.arange(bits))
    cut = np.flatnonzero(shift + bits > 64)  # these values go on in the next word
    packed = np.empty((len(blocks), bits), "<u8")
    for at in range(0, len(blocks), _BLOCKS_AT_ONCE):
        some, own = blocks[at : at + _BLOCKS_AT_ONCE], packed[at : at + _BLOCKS_AT_ONCE]
        wide = some.astype(np.uint64)
        own[:] = np.bitwise_or.reduceat(wide << shift, starts, axis=1)
        own[:, word[cut] + 1] |= wide[:, cut] >> 64 - shift[cut]
    return packed.reshape(-1).view(np.uint8)


def _bit_column(data: Array, size: int, bits: int) -> Column:
    words: Array = np.ndarray(len(data) - 7, "<i8", data, strides=1)  # one starts at every byte
    mask = (1 << bits) - 1

    def take(rows: Array) -> Array:
        starts = np.multiply(rows, bits, dtype=np.int64)
        values: Array = words[starts >> 3]
        starts &= 7
        values >>= starts
        values &= mask
        return values

    return Derived(size, take)
