"""Compares long texts by their shingles: hashes of every run of a few letters.

Only folded letters and digits count, so line breaks, punctuation and sentence cuts change nothing.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from diglot_core.languages import Language

Array: TypeAlias = NDArray[Any]

SHINGLE_BYTES = 24
"""24 letters, or 12 Chinese characters. Unrelated texts seldom share a run so long."""
SAMPLED_ONE_IN = 256
_FIRST_WIDE = 0x2E80
"""From this code point on, a character is about as telling as two letters."""
_LEAST_SAMPLES = 32
_WIDEST_MATCH = 40
"""Pairs. A shingle that is found further from the rest of its sentence is a coincidence."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_TOP = np.iinfo(np.int64).max


class Shingles(NamedTuple):
    hashes: Array
    positions: Array
    """Of the pair in which each starts."""
    offsets: Array
    """Bytes from the start of the text."""

    @property
    def length(self) -> int:
        """Of the text, nearly."""
        return int(self.offsets.max(initial=0))


class _Letters(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __missing__(self, code: int) -> str:
        # Old Russian spelling ends many words with ъ.
        folded = self._language.fold_piece(chr(code)).replace("ъ", "")
        kept = (ord(each) for each in folded if each.isalnum())
        codes = (divmod(each, 256) if each >= _FIRST_WIDE else [each] for each in kept)
        return self.setdefault(code, "".join(chr(part % 256) for each in codes for part in each))


_letters_of = cache(_Letters)


def letters(text: str, language: Language) -> bytes:
    """A byte for each folded letter or digit, and two for a Chinese character."""
    return unicodedata.normalize("NFC", text).translate(_letters_of(language)).encode("latin-1")


def shingles(
    batches: Iterable[Sequence[tuple[int, str]]], language: Language, one_in: int = 1
) -> Shingles:
    """Takes batches of positions and texts. `one_in` keeps only the lowest hashes of each batch."""
    found, done = [Shingles(*np.zeros((3, 0), np.int64))], 0
    for batch in batches:
        texts = [letters(text, language) for _, text in batch]
        hashes = _hashes(b"".join(texts))
        kept = np.flatnonzero(_lowest(hashes, one_in))
        ends = np.cumsum([len(text) for text in texts])
        owners = np.searchsorted(ends, kept, "right")
        positions = np.array([position for position, _ in batch], np.int64)[owners]
        found.append(Shingles(hashes[kept], positions, kept + done))
        done += sum(map(len, texts))
    return Shingles(*map(np.concatenate, zip(*found, strict=True)))


def sample(parts: Iterable[Shingles]) -> list[int]:
    """The lowest hashes of a text's parts. Texts that share passages share these too."""
    distinct = np.unique(np.concatenate([np.zeros(0, np.int64), *(part.hashes for part in parts)]))
    hashes: list[int] = distinct[_lowest(distinct, SAMPLED_ONE_IN)].tolist()
    return hashes


def size_from(hashes: Sequence[int]) -> int:
    """Estimates, from a text's sample, how many different shingles it has."""
    return len(hashes) if len(hashes) < _LEAST_SAMPLES else len(hashes) * _TOP // max(hashes)


def most_in_common(size: int, other_size: int) -> float:
    """How many hashes two texts' samples should share, if the shorter is a part of the longer."""
    rate = max(1 / SAMPLED_ONE_IN, _LEAST_SAMPLES / max(size, other_size, _LEAST_SAMPLES))
    return max(min(size, other_size) * rate, 1)


def share_in(own: Shingles, other: Shingles) -> int:
    """The percentage of one text's letters that are in runs which the other has too."""
    shared = own.offsets[np.isin(own.hashes, other.hashes)]
    return 100 * _covered(shared) // max(_covered(own.offsets), 1)


def places_in(own: Shingles, other: Shingles, size: int) -> Array:
    """For each of `size` pairs, the first and last of the other's that have its text, or -1."""
    keys = _numbered(own.hashes), _numbered(other.hashes)
    _, here, there = np.intersect1d(*keys, return_indices=True)
    order = np.lexsort((other.positions[there], own.positions[here]))
    here, there = own.positions[here][order], other.positions[there][order]
    _, starts, counts = np.unique(here, return_index=True, return_counts=True)
    is_near = np.abs(there - np.repeat(there[starts + counts // 2], counts)) <= _WIDEST_MATCH
    here, there = here[is_near], there[is_near]
    pairs, starts, counts = np.unique(here, return_index=True, return_counts=True)
    places = np.full((size, 2), -1)
    places[pairs] = np.column_stack((there[starts], there[starts + counts - 1]))
    return places


def _hashes(text: bytes) -> Array:
    count = max(len(text) - SHINGLE_BYTES + 1, 0)
    words: Array = np.ndarray(max(len(text) - 7, 0), "<u8", text, strides=(1,))
    hashes = np.zeros(count, np.uint64)
    for shift in range(0, SHINGLE_BYTES, 8):
        hashes = _mixed(hashes ^ words[shift : shift + count])
    return (_mixed(hashes) >> np.uint64(1)).astype(np.int64)


def _mixed(values: Array) -> Array:
    values = values * _MIXER
    mixed: Array = values ^ values >> np.uint64(29)
    return mixed


def _lowest(hashes: Array, one_in: int) -> Array:
    """A mask of the hashes in the lowest part of their range, with enough for a short text."""
    if len(hashes) <= _LEAST_SAMPLES:
        return np.ones(len(hashes), bool)
    enough = np.partition(hashes, _LEAST_SAMPLES)[_LEAST_SAMPLES]
    mask: Array = hashes < max(_TOP // one_in, enough)
    return mask


def _covered(offsets: Array) -> int:
    return int(np.minimum(np.diff(offsets, append=_TOP), SHINGLE_BYTES).sum())


def _numbered(hashes: Array) -> Array:
    """Tells a shingle's repeats apart, so that the second of three matches the second of three."""
    order = np.argsort(hashes, kind="stable")
    _, starts, counts = np.unique(hashes[order], return_index=True, return_counts=True)
    ranks = np.arange(len(hashes)) - np.repeat(starts, counts)
    keys = np.empty_like(hashes)
    keys[order] = hashes[order] ^ (np.repeat(counts, counts) << 32 | ranks)
    return keys
