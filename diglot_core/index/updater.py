"""Keeps the index a true copy of the store."""

import errno
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from itertools import chain

from diglot_core.index import fields
from diglot_core.index.backoff import Backoff
from diglot_core.index.engines.base import Engine, IndexDocument
from diglot_core.index.parallel import SHARED_FROM, Make, making
from diglot_core.levels import Levels, levels_of
from diglot_core.model.errors import UnavailableError
from diglot_core.model.progress import Progress, silent
from diglot_core.model.settings import Settings
from diglot_core.store import Store
from diglot_core.store.packed_rows import packed_document, packed_rows

BATCH = 5000
LOCKS = "index", "index-try"
"""The first is held by whoever writes. A portal holds the second until it has noted the result."""
_MOST_BESIDE_READERS = 500
_AT_ONCE = 500
_CHECKPOINT = re.compile(r"\S+ ([0-9]{1,18}) ")


class IndexUpdater:
    def __init__(self, settings: Settings, store: Store, engine: Engine) -> None:
        self._settings = settings
        self._store, self._database, self._engine = store, store.database, engine
        self.backoff = Backoff(settings.folder / "locks" / "index-failure")

    def catch_up(self, progress: Progress = silent, *, wait: bool = True) -> None:
        """Drain the change log, or rebuild an index that is missing, damaged or out of date.

        A portal does not wait: it leaves the work to a process that is doing it, and it pauses
        after a failure. A command always tries.
        """
        if not self._database.exists():
            return
        if (behind := self._behind()) == 0:
            self.backoff.reset()
        elif wait:
            self._work_off(behind, progress, wait=True)
        elif not self._is_paused():
            with suppress(TimeoutError):
                self._try(behind, progress)

    def _is_paused(self) -> bool:
        failure = self.backoff.last()
        return failure is not None and failure.is_recent

    def _try(self, behind: int | None, progress: Progress) -> None:
        with ExitStack() as held:  # until a failure is recorded, so that no other worker misses it
            try:
                held.enter_context(self._lock("index-try", wait=False))
                if self._is_paused():
                    return
                documents = self._store.documents() if behind is None else ()
                if (behind or sum(each.pairs for each in documents)) <= _MOST_BESIDE_READERS:
                    self._work_off(behind, progress, wait=False)
                else:
                    self._work_off_in_a_child()
            except TimeoutError:
                raise  # another process is at work
            except Exception as error:
                self.backoff.record(str(error))
                raise

    def _work_off_in_a_child(self) -> None:
        """A portal's worker would keep the memory, and its readers would wait for the GIL."""
        with self._lock("index", wait=False):
            pass
        command = sys.executable, "-P", "-m", "diglot_core.catch_up", str(os.getpid())
        ended = subprocess.run(command, input=pickle.dumps(self._settings), capture_output=True)
        if ended.returncode:
            cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UnavailableError(cause or "The indexing process was killed.")

    def work_off(self, progress: Progress = silent, *, wait: bool) -> None:
        """Catch up in this process, whatever the backlog."""
        self._work_off(self._behind(), progress, wait=wait)

    def _work_off(self, behind: int | None, progress: Progress, *, wait: bool) -> None:
        with suppress(TimeoutError):
            if behind is None:
                with self._lock("index", wait=wait):
                    if self._behind() is None:
                        self._rebuild(progress, wait=wait)
                behind = self._behind()
            if behind:
                self._drain(behind, progress, wait=wait)
            self.backoff.reset()

    def rebuild(self, progress: Progress = silent) -> int:
        with self._lock("index", wait=True):
            written = self._rebuild(progress, wait=True)
        self.catch_up(progress)
        return written

    @contextmanager
    def _lock(self, name: str, *, wait: bool) -> Iterator[None]:
        """All writing is done under a lock, so this is where a folder's refusal is explained."""
        try:
            with self._database.lock(name, wait=wait):
                yield
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise UnavailableError(
                "The search index has to be built or updated, but the corpus's folder cannot be "
                f"written ({error.strerror}). Make it writable, or use a copy that is."
            ) from error

    def _log(self, limit: int, levels: Levels) -> list[tuple[int, str]] | None:
        """The index's last change and those after it. None if the index cannot be continued.

        Only a sound index of this version, made from this log and these level lists, can be.
        """
        checkpoint = self._engine.checkpoint() or ""
        place = _CHECKPOINT.match(checkpoint)
        if not place or self._engine.is_damaged():
            return None
        log = self._store.changes_from(int(place[1]), limit + 1)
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
        with self._lock("index", wait=wait):
            log = self._log(BATCH, levels) or []
            if stale := list(dict.fromkeys(pair_id for _, pair_id in log[1:])):
                parts = (stale[at : at + _AT_ONCE] for at in range(0, len(stale), _AT_ONCE))
                made = make(packed_rows(self._database, part) for part in parts)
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

            def entries() -> Iterator[IndexDocument]:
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
    return f"{fields.SCHEMA.version} {number} {pair_id} {levels.version}".rstrip()
