"""Keeps the index a true copy of the store."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from corpus.engines.base import Engine, Entry
from corpus.index import fields
from corpus.index.entries import entry
from corpus.languages import languages
from corpus.store import Store
from corpus.types import StoredPair

BATCH = 5000
Advance = Callable[[int], None]


def _ignore(_: int) -> None:
    pass


class Sync:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._store, self._engine = store, engine

    def catch_up(self, advance: Advance = _ignore, *, wait: bool = True) -> None:
        """Drain the change log. Unless told to wait, leave it to a process that is doing so."""
        while self._engine.checkpoint() != _checkpoint(self._store.last_change()):
            try:
                with self._store.database.lock("index", wait=wait):
                    self._step(advance)
            except TimeoutError:
                return

    def rebuild(self, advance: Advance = _ignore) -> int:
        with self._store.database.lock("index"):
            written = self._rebuild(advance)
        self.catch_up()
        return written

    def _step(self, advance: Advance) -> None:
        checkpoint = self._engine.checkpoint()
        if checkpoint == _checkpoint(self._store.last_change()):
            return
        log = self._store.changes_from(int(checkpoint.split()[1]), BATCH + 1) if checkpoint else []
        # Only an index of this version, made from this very log, can be continued.
        if not log or _checkpoint(log[0]) != checkpoint:
            self._rebuild(advance)
            return
        stale = list(dict.fromkeys(pair_id for _, pair_id in log[1:]))
        self._engine.apply(stale, self._entries(self._store.pairs(stale)), _checkpoint(log[-1]))
        advance(len(stale))

    def _rebuild(self, advance: Advance) -> int:
        # Whatever changes during the rebuild lies after this place in the log.
        checkpoint = _checkpoint(self._store.last_change())
        return self._engine.rebuild(self._all_entries(advance), checkpoint)

    def _all_entries(self, advance: Advance) -> Iterator[Entry]:
        for document in self._store.documents():
            stored = self._store.pairs_of(document)
            while batch := list(islice(stored, 500)):
                entries = self._entries(batch)
                yield from entries
                advance(len(entries))

    def _entries(self, batch: Sequence[StoredPair]) -> list[Entry]:
        langs = self._store.langs()
        if langs is None:
            return []
        paired = [stored for stored in batch if stored.pair.is_paired]
        repeats = self._store.repeats([stored.id for stored in paired])
        both = languages(langs)
        return [entry(stored, both, is_repeat=stored.id in repeats) for stored in paired]


def _checkpoint(change: tuple[int, str]) -> str:
    number, pair_id = change
    return f"v{fields.VERSION} {number} {pair_id}"
