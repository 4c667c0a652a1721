"""Keeps the index a true copy of the store."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain

from corpus.engines.base import Engine, Entry
from corpus.errors import UnavailableError
from corpus.index import fields
from corpus.index.making import SHARED_FROM, Make, making
from corpus.levels import Levels, levels_of
from corpus.progress import Progress, silent
from corpus.settings import Settings
from corpus.store import Store
from corpus.store.packed import packed_document, packed_pairs

BATCH = 5000
_MOST_BESIDE_READERS = 500
_AT_ONCE = 500


class Sync:
    def __init__(self, settings: Settings, store: Store, engine: Engine) -> None:
        self._settings = settings
        self._store, self._database, self._engine = store, store.database, engine

    def catch_up(self, progress: Progress = silent, *, wait: bool = True) -> None:
        """Drain the change log. Unless told to wait, leave it to a process that is doing so."""
        if not self._database.exists() or (behind := self._behind()) == 0:
            return
        pairs = sum(each.pairs for each in self._store.documents()) if behind is None else behind
        if wait or pairs <= _MOST_BESIDE_READERS:
            self._work_off(behind, progress, wait=wait)
            return
        # A portal's worker would keep the memory, and its readers would wait for the interpreter.
        with suppress(TimeoutError):
            with self._database.lock("index", wait=False):
                pass
            command = sys.executable, "-P", "-m", "corpus.index"
            ended = subprocess.run(command, input=pickle.dumps(self._settings), capture_output=True)
            if ended.returncode:
                cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                raise UnavailableError(cause or "The indexing process was killed.")

    def work_off(self, progress: Progress = silent, *, wait: bool) -> None:
        """The same, in this process whatever the backlog."""
        self._work_off(self._behind(), progress, wait=wait)

    def _work_off(self, behind: int | None, progress: Progress, *, wait: bool) -> None:
        with suppress(TimeoutError):
            if behind is None:
                with self._database.lock("index", wait=wait):
                    if self._behind() is None:
                        self._rebuild(progress, wait=wait)
                behind = self._behind()
            if behind:
                self._drain(behind, progress, wait=wait)

    def rebuild(self, progress: Progress = silent) -> int:
        with self._database.lock("index"):
            written = self._rebuild(progress, wait=True)
        self.catch_up(progress)
        return written

    def _log(self, limit: int, levels: Levels) -> list[tuple[int, str]] | None:
        """The index's last change and those after it. None if the index cannot be continued.

        Only an index of this version, made from this very log and these level lists, can be.
        """
        checkpoint = self._engine.checkpoint()
        log = self._store.changes_from(int(checkpoint.split()[1]), limit + 1) if checkpoint else []
        return log if log and _checkpoint(log[0], levels) == checkpoint else None

    def _behind(self) -> int | None:
        log, (last, _) = self._log(0, levels_of(self._database)), self._store.last_change()
        if log is None:
            return None if last else 0
        return last - log[0][0]

    def _drain(self, behind: int, progress: Progress, *, wait: bool) -> None:
        levels = levels_of(self._database)
        with (
            self._making(behind, levels, wait=wait) as make,
            progress("Indexing", behind, "pairs") as advance,
        ):
            while applied := self._apply_batch(make, levels, wait=wait):
                advance(applied)

    def _apply_batch(self, make: Make, levels: Levels, *, wait: bool) -> int:
        with self._database.lock("index", wait=wait):
            log = self._log(BATCH, levels) or []
            if stale := list(dict.fromkeys(pair_id for _, pair_id in log[1:])):
                parts = (stale[at : at + _AT_ONCE] for at in range(0, len(stale), _AT_ONCE))
                made = make(packed_pairs(self._database, part) for part in parts)
                self._engine.apply(
                    stale, [*chain.from_iterable(made)], _checkpoint(log[-1], levels)
                )
        return len(log[1:])

    def _rebuild(self, progress: Progress, *, wait: bool) -> int:
        # Whatever changes during the rebuild lies after this place in the log.
        levels = levels_of(self._database)
        checkpoint = _checkpoint(self._store.last_change(), levels)
        documents = self._store.documents()
        total = sum(document.pairs for document in documents)
        by_document = (packed_document(self._database, each.id, _AT_ONCE) for each in documents)
        with (
            self._making(total, levels, wait=wait) as make,
            progress("Indexing", total, "pairs") as advance,
        ):

            def entries() -> Iterator[Entry]:
                for batch in make(chain.from_iterable(by_document)):
                    yield from batch
                    advance(len(batch))

            return self._engine.rebuild(entries(), checkpoint, frugal=not wait)

    def _making(self, pairs: int, levels: Levels, *, wait: bool) -> AbstractContextManager[Make]:
        """Only a caller that waits takes every core. The portal leaves them to its readers."""
        langs = self._store.langs()
        if langs is None:
            return nullcontext(lambda _: iter(()))
        return making(langs, levels, shared=wait and pairs >= SHARED_FROM)


def _checkpoint(change: tuple[int, str], levels: Levels) -> str:
    number, pair_id = change
    return f"{fields.LAYOUT.version} {number} {pair_id} {levels.version}".rstrip()
