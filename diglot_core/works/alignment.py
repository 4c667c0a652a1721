"""Matches a few pairs of one document with another's, word by word, through their original.

The stored places only say where to look. The match is made on the text as it is now, so it
follows editors' corrections.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

import regex

from diglot_core.languages import Language
from diglot_core.model.pairs import Document, Span, StoredPair
from diglot_core.store import Store
from diglot_core.store.shared_originals import Places
from diglot_core.works.shingles import SHINGLE_BYTES, letters

_WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}\p{Cf}]--\p{Han}]+", regex.V1)
_EXACT_UP_TO = 5000
"""Words. In longer texts the commonest do not start a match, which bounds the time."""


class _Word(NamedTuple):
    key: bytes
    position: int
    span: Span


class Alignment:
    """`own` and `others` are pairs in reading order, with a neighbour or two for context."""

    def __init__(
        self, own: Sequence[StoredPair], others: Sequence[StoredPair], side: int, language: Language
    ) -> None:
        here, there = _words(own, side, language), _words(others, side, language)
        keys = [word.key for word in here], [word.key for word in there]
        matcher = SequenceMatcher(None, *keys, autojunk=len(there) > _EXACT_UP_TO)
        sizes, other_sizes = _sizes(here), _sizes(there)
        self._matched: dict[int, list[tuple[_Word, _Word]]] = defaultdict(list)
        shared, linked = Counter[tuple[int, int]](), set[tuple[int, int]]()
        for start, other_start, size in matcher.get_matching_blocks():
            run = [(here[start + n], there[other_start + n]) for n in range(size)]
            is_long = sum(len(word.key) for word, _ in run) >= SHINGLE_BYTES
            for word, other in run:
                self._matched[word.position].append((word, other))
                shared[both := (word.position, other.position)] += len(word.key)
                if is_long or 2 * shared[both] > min(sizes[both[0]], other_sizes[both[1]]):
                    linked.add(both)
        self._partners: dict[int, list[int]] = defaultdict(list)
        for position, partner in sorted(linked):
            self._partners[position].append(partner)

    def partners(self, position: int) -> list[int]:
        """The positions of the other document's pairs that have some of this pair's original."""
        return self._partners.get(position, [])

    def span_in(self, partner: int, position: int, span: Span) -> Span | None:
        """Where some words of the pair at `position` are in one of its partners."""
        found = [
            other.span
            for word, other in self._matched[position]
            if other.position == partner and word.span[0] < span[1] and span[0] < word.span[1]
        ]
        return (found[0][0], found[-1][1]) if found else None


def pairs_near(
    store: Store, other: Document, places: Places, positions: Iterable[int], widest_gap: int = 1
) -> list[StoredPair]:
    """Reads the other document around the places of these pairs, and across gaps between them."""
    spans = (places[at].tolist() for at in positions if at < len(places))
    near = sorted({n for first, last in spans if first >= 0 for n in range(first - 1, last + 2)})
    cuts = [at for at, (a, b) in enumerate(pairwise(near), 1) if b - a - 1 > widest_gap]
    runs = pairwise([0, *cuts, len(near)]) if near else ()
    return [each for a, b in runs for each in store.pairs_of(other, near[a], near[b - 1] + 1)]


def _words(pairs: Sequence[StoredPair], side: int, language: Language) -> list[_Word]:
    return [
        _Word(key, stored.position, found.span())
        for stored in pairs
        for found in _WORD.finditer(stored.pair.sides[side].text)
        if (key := letters(found[0], language))
    ]


def _sizes(words: Iterable[_Word]) -> Counter[int]:
    sizes = Counter[int]()
    for word in words:
        sizes[word.position] += len(word.key)
    return sizes
