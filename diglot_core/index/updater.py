"""Keeps the engine's index and the columns up to date with the store's change log."""

import errno
import os
import pickle
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress

from diglot_core.index import fields
from diglot_core.index.backoff import Backoff
from diglot_core.index.columns.files import ColumnStore
from diglot_core.index.engines.base import Engine, EngineRequest, IndexDocument
from diglot_core.index.parallel import PARALLEL_FROM, Build, builder
from diglot_core.levels import levels_of
from diglot_core.model.errors import UnavailableError
from diglot_core.model.progress import Progress, silent
from diglot_core.model.settings import Settings
from diglot_core.store import Store
from diglot_core.store.packed_rows import packed_documents, packed_rows
from diglot_core.works.finding import find_works

BATCH = 5000
LOCKS = "index", "index-try"
"""Writers hold the first. A portal holds the second until it has recorded success or failure."""
_MAX_IN_PORTAL = 500
_READ_SIZE = 1500
_CHECKPOINT = re.compile(r"\S+ ([0-9]{1,18}) ")

_Copy = Engine | ColumnStore


class IndexUpdater:
    def __init__(
        self, settings: Settings, store: Store, engine: Engine, columns: ColumnStore
    ) -> None:
        self._settings = settings
        self._store, self._database, self._engine = store, store.database, engine
        self._columns = columns
        self._copies: tuple[_Copy, ...] = engine, columns
        """Each has its own place in the log: machines share a server, but not their columns."""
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
            # First, since nothing would resume it once the index is up to date.
            find_works(self._store, progress, wait=wait)
            if backlog is None:
                with self._lock("index", wait=wait):
                    places = self._places()
                    if missing := [copy for copy in self._copies if copy not in places]:
                        self._rebuild(missing, progress, wait=wait)
                    self._columns.regrade(levels_of(self._database), progress)
                backlog = self._backlog()
            if backlog:
                self._drain(backlog, progress, wait=wait)
                find_works(self._store, progress, wait=wait)  # of what was published meanwhile
            self.backoff.reset()

    def rebuild(self, progress: Progress = silent) -> int:
        """Returns the number of pairs indexed, apart from sentences with no partner."""
        find_works(self._store, progress)
        with self._lock("index", wait=True):
            self._rebuild(self._copies, progress, wait=True)
        self.catch_up(progress)
        return self._engine.search(EngineRequest(fields.PAIRS)).total

    def pending_in_columns(self) -> list[str]:
        """The ids of the pairs that changed after the columns did. Empty if there are too many."""
        if not (place := _CHECKPOINT.match(self._columns.checkpoint() or "")):
            return []
        log = self._store.changes_from(int(place[1]), _MAX_IN_PORTAL + 2)[1:]
        return [pair_id for _, pair_id in log] if len(log) <= _MAX_IN_PORTAL else []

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

    def _places(self) -> dict[_Copy, int]:
        """The number of each copy's last change. A copy that needs a rebuild is left out.

        It needs one unless it is undamaged and matches this version and log.
        """
        places = {}
        for copy in self._copies:
            checkpoint = copy.checkpoint() or ""
            if (place := _CHECKPOINT.match(checkpoint)) and not copy.is_damaged():
                log = self._store.changes_from(int(place[1]), 1)
                if log and _checkpoint(log[0]) == checkpoint:
                    places[copy] = log[0][0]
        return places

    def _backlog(self) -> int | None:
        """How many changes wait. None if a copy must be rebuilt, or graded by new level lists."""
        places, (last, _) = self._places(), self._store.last_change()
        is_whole = len(places) == len(self._copies)
        if not (is_whole and self._columns.is_graded_by(levels_of(self._database))):
            return None if last else 0
        return last - min(places.values())

    def _drain(self, backlog: int, progress: Progress, *, wait: bool) -> None:
        with (
            self._builder(backlog, wait=wait) as build,
            progress("Indexing", backlog, "pairs") as advance,
        ):
            while applied := self._apply_batch(build, wait=wait):
                advance(applied)

    def _apply_batch(self, build: Build, *, wait: bool) -> int:
        with self._lock("index", wait=wait):
            if len(places := self._places()) < len(self._copies):
                return 0
            log = self._store.changes_from(min(places.values()), BATCH + 1)
            if stale := list(dict.fromkeys(pair_id for _, pair_id in log[1:])):
                parts = (stale[at : at + _READ_SIZE] for at in range(0, len(stale), _READ_SIZE))
                built = list(build(packed_rows(self._database, part) for part in parts))
                (last, _), checkpoint = log[-1], _checkpoint(log[-1])
                if places[self._engine] < last:
                    documents = [each for batch in built for each in batch.documents]
                    self._engine.apply(stale, documents, checkpoint)
                if places[self._columns] < last:
                    chunks, levels = [batch.chunk for batch in built], levels_of(self._database)
                    in_portal = not wait and len(stale) <= _MAX_IN_PORTAL
                    self._columns.apply(stale, chunks, checkpoint, levels, low_memory=in_portal)
        return len(log[1:])

    def _rebuild(self, copies: Sequence[_Copy], progress: Progress, *, wait: bool) -> None:
        # Whatever changes during the rebuild lies after this place in the log.
        levels = levels_of(self._database)
        checkpoint = _checkpoint(self._store.last_change())
        documents = self._store.documents()
        total = sum(document.pairs + document.unpaired for document in documents)
        with (
            self._builder(total, wait=wait) as build,
            progress("Indexing", total, "pairs") as advance,
            self._columns.rebuilding(checkpoint, levels)
            if self._columns in copies
            else nullcontext(lambda _: None) as add_chunk,
        ):

            def stream() -> Iterator[IndexDocument]:
                # A large batch describes each word for more pairs, but every core needs some.
                size = min(max(total // 32, _READ_SIZE), BATCH) if wait else _READ_SIZE
                for batch in build(packed_documents(self._database, documents, size)):
                    add_chunk(batch.chunk)
                    yield from batch.documents
                    advance(len(batch.documents))

            if self._engine in copies:
                self._engine.rebuild(stream(), checkpoint, low_memory=not wait)
            else:
                deque(stream(), maxlen=0)

    def _builder(self, pairs: int, *, wait: bool) -> AbstractContextManager[Build]:
        """Only a command may use every core. A portal leaves them to its readers."""
        langs = self._store.langs()
        if langs is None:
            return nullcontext(lambda _: iter(()))
        return builder(langs, parallel=wait and pairs >= PARALLEL_FROM)


def _checkpoint(change: tuple[int, str]) -> str:
    number, pair_id = change
    return f"{fields.SCHEMA.version} {number} {pair_id}".rstrip()
