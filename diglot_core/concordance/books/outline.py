"""What only a whole document shows: its contents, its pages, and where its notes belong.

It is worked out from the stored text, so it follows edits, and serves corpora of any age.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from diglot_core.concordance.books.headings import Chapter, find_headings
from diglot_core.concordance.books.notes import FoundNote, find_notes, is_filler
from diglot_core.concordance.reading import PAGE
from diglot_core.model.layout import PairKind
from diglot_core.model.pairs import Document
from diglot_core.store import Store
from diglot_core.store.pair_texts import PairText, visible_texts
from diglot_core.system.pacing import expect_pairs

MAX_OUTLINED = 60_000
"""Pairs. A larger document is a collection rather than a book, and only gets pages."""
_SHORTEST_PAGE, _LONGEST_PAGE = 8, 70
_SKIMMED_PER_SEARCHED = 40
"""So many pairs are skimmed before a request counts as costly, for each that a search may read."""


@dataclass(frozen=True)
class Outline:
    page_starts: Sequence[int]
    contents: Sequence[Chapter] = ()
    kinds: Mapping[str, PairKind] = field(default_factory=dict)
    """By pair id, for headings, notes and filler."""
    levels: Mapping[str, int] = field(default_factory=dict)
    notes: Sequence[FoundNote] = ()
    positions: Mapping[str, int] = field(default_factory=dict)
    """By the id of a note's sentence: the position of the note's mark."""

    def page_of(self, position: int) -> int:
        """Counted from 1."""
        return bisect_right(self.page_starts, position)


def outline_of(store: Store, document: Document) -> Outline:
    """Cached until the corpus changes."""
    return _cached(store, document, store.last_change())


@lru_cache(64)
def _cached(store: Store, document: Document, _version: object) -> Outline:
    return read_outline(store, document)


def read_outline(store: Store, document: Document) -> Outline:
    if (size := document.pairs + document.unpaired) > MAX_OUTLINED:
        return Outline(range(0, size, PAGE))
    expect_pairs(size // _SKIMMED_PER_SEARCHED)
    pairs = list(visible_texts(store.database, document))
    notes, note_ids = find_notes(pairs)
    contents, levels = find_headings([pair for pair in pairs if pair.id not in note_ids])
    kinds = {pair.id: PairKind.FILLER for pair in pairs if is_filler(pair)}
    kinds |= dict.fromkeys(note_ids, PairKind.NOTE) | dict.fromkeys(levels, PairKind.HEADING)
    position_of = {pair.id: pair.position for pair in pairs}
    notes.sort(key=lambda note: (position_of[note.pair], note.side, note.mark))
    moved = {each: position_of[note.pair] for note in notes for each in note.sentences}
    running = [pair for pair in pairs if pair.id not in moved]
    return Outline([0, *_page_breaks(running, contents)], contents, kinds, levels, notes, moved)


def _page_breaks(pairs: Sequence[PairText], contents: Sequence[Chapter]) -> Iterator[int]:
    """A chapter starts a page, and a full page ends with its paragraph unless that is very long."""
    chapters = {chapter.pair for chapter in contents}
    longest = _LONGEST_PAGE if any(pair.starts_paragraph for pair in pairs) else PAGE
    length = 0
    for pair in pairs:
        enough = PAGE if pair.starts_paragraph else longest
        if length >= (_SHORTEST_PAGE if pair.id in chapters else enough):
            yield pair.position
            length = 0
        length += 1
