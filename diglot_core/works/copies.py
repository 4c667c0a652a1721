"""The documents that share an original, and which of its copies is counted."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from diglot_core.model.pairs import Document
from diglot_core.store import Store, shared_originals
from diglot_core.store.shared_originals import Overlap
from diglot_core.system.memo import cached_per_owner

COPY_SHARE = 80
"""The percentage of an original that another document must have, for it to be a copy."""


class OtherTranslation(NamedTuple):
    document: Document
    side: int
    """The side that has the original."""
    stretch: range
    """The positions, in the document that it stands beside, of the pairs that it may have."""


class Works:
    """False if no documents share an original."""

    def __init__(self, store: Store, overlaps: Sequence[Overlap] = ()) -> None:
        self.places = lru_cache(64)(partial(shared_originals.places, store.database))
        """Takes the ids of two documents."""
        self._others: dict[str, list[OtherTranslation]] = defaultdict(list)
        self._copies: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._lengths: dict[tuple[str, int], int] = {}
        documents = {each.id: each for each in store.documents()} if overlaps else {}
        for document, other, side, share, length, start, stop in overlaps:
            if document in documents and other in documents:
                found = OtherTranslation(documents[other], side, range(start, stop))
                self._others[document].append(found)
                self._lengths[document, side] = length
                if share >= COPY_SHARE:
                    self._copies[other, side].append(document)
        self.sides = frozenset(side for _, side in self._copies)
        """Those on which some original has a copy."""

    def __bool__(self) -> bool:
        return bool(self._others)

    def others(self, document_id: str, first: int, last: int) -> list[OtherTranslation]:
        """The other translations of a document's pairs from `first` to `last`, by translator."""
        known = self._others.get(document_id, [])
        found = (each for each in known if each.stretch.start <= last and first < each.stretch.stop)
        return sorted(found, key=lambda each: _order(each.document))

    def copies(self, ids: Iterable[str], side: int, counted: Iterable[str] = ()) -> set[str]:
        """Those of these documents whose text on this side is counted in another of them.

        The longest copy is the one that counts, unless one is `counted` already.
        """
        if side not in self.sides:
            return set()
        chosen = [each for each in ids if (each, side) in self._lengths]
        chosen.sort(key=lambda each: (-self._lengths[each, side], each))
        kept, copies = set[str](), set[str]()
        for document in *counted, *chosen:
            if document not in copies:
                kept.add(document)
                copies |= self._copies_of(document, side) - kept
        return copies.intersection(chosen)

    def without_copies(self, documents: Sequence[Document], side: int) -> list[Document]:
        copies = self.copies((each.id for each in documents), side)
        return [each for each in documents if each.id not in copies]

    def _copies_of(self, document: str, side: int) -> set[str]:
        """With their own copies, since two files of one translation are not compared."""
        direct = self._copies.get((document, side), [])
        return {*direct, *(each for copy in direct for each in self._copies.get((copy, side), []))}


def works_of(store: Store) -> Works:
    """Cached until the corpus changes."""
    version = shared_originals.version(store.database)
    return _cached(store, version and (version, store.last_change()))


@cached_per_owner(1)
def _cached(store: Store, version: object) -> Works:
    return Works(store, shared_originals.overlaps(store.database) if version else ())


def _order(document: Document) -> tuple[str, str, str]:
    return document.metadata.translator, document.metadata.title, document.id
