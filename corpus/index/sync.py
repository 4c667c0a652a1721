"""Keeps the index a true copy of the store."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from corpus.engines.base import Engine, Entry
from corpus.index import fields
from corpus.index.entries import entry
from corpus.languages import languages
from corpus.progress import Advance, Progress, silent
from corpus.store import Store
from corpus.types import StoredPair

BATCH = 5000


class Sync:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._store, self._engine = store, engine

    def catch_up(self, progress: Progress = silent, *, wait: bool = True) -> None:
        """Drain the change log. Unless told to wait, leave it to a process that is doing so."""
        behind = self._behind() if self._store.database.exists() else 0
        if behind is None:
            with suppress(TimeoutError), self._store.database.lock("index", wait=wait):
                if self._behind() is None:
                    self._rebuild(progress)
        elif behind:
            with suppress(TimeoutError), progress("Indexing", behind, "pairs") as advance:
                while applied := self._apply_batch(wait=wait):
                    advance(applied)

    def rebuild(self, progress: Progress = silent) -> int:
        with self._store.database.lock("index"):
            written = self._rebuild(progress)
        self.catch_up(progress)
        return written

    def _log(self, limit: int) -> list[tuple[int, str]] | None:
        """The index's last change and those after it. None if the index cannot be continued.

        Only an index of this version, made from this very log, can be.
        """
        checkpoint = self._engine.checkpoint()
        log = self._store.changes_from(int(checkpoint.split()[1]), limit + 1) if checkpoint else []
        return log if log and _checkpoint(log[0]) == checkpoint else None

    def _behind(self) -> int | None:
        log, (last, _) = self._log(0), self._store.last_change()
        if log is None:
            return None if last else 0
        return last - log[0][0]

    def _apply_batch(self, *, wait: bool) -> int:
        with self._store.database.lock("index", wait=wait):
            log = self._log(BATCH) or []
            if stale := list(dict.fromkeys(pair_id for _, pair_id in log[1:])):
                entries = self._entries(self._store.pairs(stale))
                self._engine.apply(stale, entries, _checkpoint(log[-1]))
        return len(log[1:])

    def _rebuild(self, progress: Progress) -> int:
        # Whatever changes during the rebuild lies after this place in the log.
        checkpoint = _checkpoint(self._store.last_change())
        total = sum(document.pairs for document in self._store.documents())
        with progress("Indexing", total, "pairs") as advance:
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
        paired = [stored for stored in batch if stored.pair.is_paired and not stored.pair.is_hidden]
        repeats = self._store.repeats([stored.id for stored in paired])
        both = languages(langs)
        return [entry(stored, both, is_repeat=stored.id in repeats) for stored in paired]


def _checkpoint(change: tuple[int, str]) -> str:
    number, pair_id = change
    return f"v{fields.VERSION} {number} {pair_id}"
