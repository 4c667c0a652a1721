"""Keeps the index up to date with the store's change log."""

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
from diglot_core.index.engines.base import Engine, EngineRequest, IndexDocument
from diglot_core.index.parallel import PARALLEL_FROM, Build, builder
from diglot_core.levels import Levels, levels_of
from diglot_core.model.errors import UnavailableError
from diglot_core.model.progress import Progress, silent
from diglot_core.model.settings import Settings
from diglot_core.store import Store
from diglot_core.store.packed_rows import packed_document, packed_rows

BATCH = 5000
LOCKS = "index", "index-try"
"""Writers hold the first. A portal holds the second until it has recorded success or failure."""
_MAX_IN_PORTAL = 500
_READ_SIZE = 500
_CHECKPOINT = re.compile(r"\S+ ([0-9]{1,18}) ")


class IndexUpdater:
    def __init__(self, settings: Settings, store: Store, engine: Engine) -> None:
        self._settings = settings
        self._store, self._database, self._engine = store, store.database, engine
        self.backoff = Backoff(settings.folder / "locks" / "index-failure")

    def catch_up(self, progress: Progress = silent, *, wait: bool = True) -> None:
        """Applies the change log, or rebuilds an index that is missing, damaged or outdated.

        A portal passes `wait=False`: it then leaves the work to any process that is already doing
        it, and backs off after a failure.
        """
        if not self._database.exists():
            return
        if (backlog := self._backlog()) == 0:
            self.backoff.reset()
        elif wait:
            self._update(backlog, progress, wait=True)
        elif not self.backoff.is_paused():
            with suppress(TimeoutError):
                self._try(backlog, progress)

    def _try(self, backlog: int | None, progress: Progress) -> None:
        with ExitStack() as held:  # until a failure is recorded, so that no other worker misses it
            try:
                held.enter_context(self._lock("index-try", wait=False))
                if self.backoff.is_paused():
                    return
                documents = self._store.documents() if backlog is None else ()
                if (backlog or sum(each.pairs for each in documents)) <= _MAX_IN_PORTAL:
                    self._update(backlog, progress, wait=False)
                else:
                    self._update_in_child()
            except TimeoutError:
                raise  # another process is at work
            except Exception as error:
                self.backoff.record(str(error))
                raise

    def _update_in_child(self) -> None:
        """Indexes in a subprocess, so that a portal's worker does not grow or hold the GIL."""
        with self._lock("index", wait=False):
            pass
        command = sys.executable, "-P", "-m", "diglot_core.catch_up", str(os.getpid())
        ended = subprocess.run(command, input=pickle.dumps(self._settings), capture_output=True)
        if ended.returncode:
            cause = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UnavailableError(
                "%(cause)s", cause=cause or UnavailableError("The indexing process was killed.")
            )

    def update(self, progress: Progress = silent, *, wait: bool) -> None:
        """Catches up in this process, however large the backlog."""
        self._update(self._backlog(), progress, wait=wait)

    def _update(self, backlog: int | None, progress: Progress, *, wait: bool) -> None:
        with suppress(TimeoutError):
            if backlog is None:
                with self._lock("index", wait=wait):
                    if self._backlog() is None:
                        self._rebuild(progress, wait=wait)
                backlog = self._backlog()
            if backlog:
                self._drain(backlog, progress, wait=wait)
            self.backoff.reset()

    def rebuild(self, progress: Progress = silent) -> int:
        """Returns the number of pairs indexed, apart from sentences with no partner."""
        with self._lock("index", wait=True):
            self._rebuild(progress, wait=True)
        self.catch_up(progress)
        return self._engine.search(EngineRequest(fields.PAIRS)).total

    @contextmanager
    def _lock(self, name: str, *, wait: bool) -> Iterator[None]:
        """Takes a lock, and explains a read-only folder for all the writing done under it."""
        try:
            with self._database.lock(name, wait=wait):
                yield
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise UnavailableError(
                "The search index has to be built or updated, but the corpus's folder cannot be "
                "written (%(cause)s). Make it writable, or use a copy that is.",
                cause=error.strerror,
            ) from error

    def _log(self, limit: int, levels: Levels) -> list[tuple[int, str]] | None:
        """The last indexed change and those after it, or None if the index needs a rebuild.

        It needs one unless it is undamaged and matches this version, log and level lists.
        """
        checkpoint = self._engine.checkpoint() or ""
        place = _CHECKPOINT.match(checkpoint)
        if not place or self._engine.is_damaged():
            return None
        log = self._store.changes_from(int(place[1]), limit + 1)
        return log if log and _checkpoint(log[0], levels) == checkpoint else None

    def _backlog(self) -> int | None:
        log, (last, _) = self._log(0, levels_of(self._database)), self._store.last_change()
        if log is None:
            return None if last else 0
        return last - log[0][0]

    def _drain(self, backlog: int, progress: Progress, *, wait: bool) -> None:
        levels = levels_of(self._database)
        with (
            self._builder(backlog, levels, wait=wait) as build,
            progress("Indexing", backlog, "pairs") as advance,
        ):
            while applied := self._apply_batch(build, levels, wait=wait):
                advance(applied)

    def _apply_batch(self, build: Build, levels: Levels, *, wait: bool) -> int:
        with self._lock("index", wait=wait):
            log = self._log(BATCH, levels) or []
            if stale := list(dict.fromkeys(pair_id for _, pair_id in log[1:])):
                parts = (stale[at : at + _READ_SIZE] for at in range(0, len(stale), _READ_SIZE))
                built = build(packed_rows(self._database, part) for part in parts)
                self._engine.apply(
                    stale, [*chain.from_iterable(built)], _checkpoint(log[-1], levels)
                )
        return len(log[1:])

    def _rebuild(self, progress: Progress, *, wait: bool) -> int:
        # Whatever changes during the rebuild lies after this place in the log.
        levels = levels_of(self._database)
        checkpoint = _checkpoint(self._store.last_change(), levels)
        documents = self._store.documents()
        total = sum(document.pairs + document.unpaired for document in documents)
        by_document = (packed_document(self._database, each.id, _READ_SIZE) for each in documents)
        with (
            self._builder(total, levels, wait=wait) as build,
            progress("Indexing", total, "pairs") as advance,
        ):

            def stream() -> Iterator[IndexDocument]:
                for batch in build(chain.from_iterable(by_document)):
                    yield from batch
                    advance(len(batch))

            return self._engine.rebuild(stream(), checkpoint, low_memory=not wait)

    def _builder(self, pairs: int, levels: Levels, *, wait: bool) -> AbstractContextManager[Build]:
        """Only a command may use every core. A portal leaves them to its readers."""
        langs = self._store.langs()
        if langs is None:
            return nullcontext(lambda _: iter(()))
        return builder(langs, levels, parallel=wait and pairs >= PARALLEL_FROM)


def _checkpoint(change: tuple[int, str], levels: Levels) -> str:
    number, pair_id = change
    return f"{fields.SCHEMA.version} {number} {pair_id} {levels.version}".rstrip()
