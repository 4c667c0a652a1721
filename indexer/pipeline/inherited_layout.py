"""Keeps a book's layout when ready pairs, such as its own export, replace it.

A file of pairs holds no paragraphs, verse or notes, so those are taken from the old document.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from diglot_core.concordance.books.outline import read_outline
from diglot_core.model.layout import Layout, PairKind
from diglot_core.model.pairs import Document, Pair
from diglot_core.store import Store
from diglot_core.store.packing import text_hash_of

_Key = tuple[str, int]
"""The hash of a pair's text, and which repeat of that text it is."""


class InheritedLayout:
    def __init__(self, store: Store, old: Document) -> None:
        self._layouts: dict[_Key, tuple[bool, Layout | None]] = {}
        self._before: dict[_Key, list[Pair]] = defaultdict(list)
        self._after: dict[_Key, list[Pair]] = defaultdict(list)
        first = [stored.pair for stored in store.pairs_of(old, 0, 1)]
        if old.unpaired or any(pair.starts_paragraph for pair in first):
            self._read(store, old)

    def applied(self, pairs: Sequence[Pair], seen: Counter[str]) -> Iterator[Pair]:
        """Gives pairs their old layout, with the notes and lone headings that stood beside them.

        `seen` counts the texts that the import holds already.
        """
        in_batch: Counter[str] = Counter()
        for pair in pairs:
            text_hash = text_hash_of(pair) if self._layouts else ""
            key = text_hash, seen[text_hash] + in_batch[text_hash]
            in_batch[text_hash] += 1
            if key not in self._layouts:
                yield pair
                continue
            starts_paragraph, layout = self._layouts[key]
            yield from self._before.get(key, ())
            yield replace(pair, starts_paragraph=starts_paragraph, layout=layout)
            yield from self._after.get(key, ())

    def _read(self, store: Store, old: Document) -> None:
        kinds, seen = read_outline(store, old).kinds, Counter[str]()
        key, headings = ("", 0), list[Pair]()
        for stored in store.pairs_of(old):
            pair, kind = stored.pair, kinds.get(stored.id)
            if pair.is_paired:
                text_hash = text_hash_of(pair)
                key = text_hash, seen[text_hash]
                seen[text_hash] += 1
                self._layouts[key] = pair.starts_paragraph, pair.layout
                if headings:
                    self._before[key], headings = headings, []
            elif kind == PairKind.HEADING or (kind == PairKind.NOTE and (headings or not seen)):
                headings.append(pair)
            elif kind == PairKind.NOTE:
                self._after[key].append(pair)
