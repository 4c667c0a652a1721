"""Serves the queues of any number of corpora in turn. It imports torch only when there is work."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

from diglot_core.model.errors import DiglotError
from diglot_core.model.settings import Settings
from diglot_core.model.uploads import UploadState
from diglot_core.store import Database, unpublished, uploads
from diglot_core.store.edits.pending import count_pending
from indexer.jobs.job import RunningJob, run_next, running
from indexer.jobs.tasks import Tasks

IDLE_SECONDS = 300
"""After so long without work the worker ends, to free its memory, and is started afresh."""
_POLL_SECONDS = 0.5
_RETRY_SECONDS = 10
_TIDY_SECONDS = 30
_log = logging.getLogger(__name__)

_Step = Callable[[Settings, Database], bool]
"""Does one piece of a corpus's work, and returns whether there was any."""


class Worker:
    """One thread has the short jobs and another the long ones, so a preview waits for no book."""

    def __init__(
        self,
        corpora: Callable[[], Sequence[Settings]],
        model: str | None = None,
        placement: tuple[str | None, int | None, str | None] = (None, None, None),
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self._corpora, self._idle_seconds = corpora, idle_seconds
        self._tasks = Tasks(model, placement)
        self._databases: dict[Settings, Database] = {}
        self._idle_since: dict[str, float] = {}
        """By thread. A thread that is at work has no entry."""
        self._failures: dict[tuple[str, Settings], tuple[float, str]] = {}
        self._cancelled: dict[RunningJob, float] = {}
        self._stopping = Event()

    def run(self) -> None:
        lanes = [(self._preview, self._link_edits), (self._build,)]
        threads = [Thread(target=self._serve, args=steps, daemon=True) for steps in lanes]
        for thread in threads:
            thread.start()
        while not self._is_spent(threads):
            with self._announced() as is_complete:
                for settings, database in self._databases.items():
                    self._try(self._tidy, settings, database)
                self._end_if_stuck()
                until = time.monotonic() + (_TIDY_SECONDS if is_complete else 4 * _POLL_SECONDS)
                while time.monotonic() < until and not (self._refresh() or self._is_spent(threads)):
                    time.sleep(_POLL_SECONDS)
        self._stopping.set()
        for thread in threads:
            thread.join()

    def _preview(self, settings: Settings, database: Database) -> bool:
        return run_next(settings, database, {UploadState.READING: self._tasks.preview})

    def _build(self, settings: Settings, database: Database) -> bool:
        tasks = self._tasks
        by_state = {UploadState.PUBLISHING: tasks.publish, UploadState.ALIGNING: tasks.align}
        return run_next(settings, database, by_state)

    def _link_edits(self, settings: Settings, database: Database) -> bool:
        if not (database.peek("SELECT 1 FROM pending LIMIT 1") and count_pending(database)):
            return False
        with uploads.trying_lock(database, "linking") as is_ours:
            return is_ours and self._tasks.link_edits(settings)

    def _tidy(self, _: Settings, database: Database) -> bool:
        uploads.forget_old(database)
        unpublished.purge(database)
        return False

    def _end_if_stuck(self) -> None:
        """A thread cannot be killed, so a job that ignores being cancelled costs a restart."""
        now = time.monotonic()
        with suppress(DiglotError):
            jobs = (job for job in running.copy() if job.is_cancelled())
            self._cancelled = {job: self._cancelled.get(job, now) for job in jobs}
        if now - min(self._cancelled.values(), default=now) >= _TIDY_SECONDS:
            _log.warning("A cancelled job does not stop, so the worker starts again.")
            os._exit(1)

    def _serve(self, *steps: _Step) -> None:
        lane = steps[0].__name__
        while not self._stopping.is_set():
            since = self._idle_since.pop(lane, time.monotonic())
            turns = [(step, *each) for step in steps for each in self._databases.items()]
            has_worked = any([self._try(*turn) for turn in turns])  # noqa: C419
            self._idle_since[lane] = time.monotonic() if has_worked else since
            self._stopping.wait(0 if has_worked else _POLL_SECONDS)

    def _try(self, step: _Step, settings: Settings, database: Database) -> bool:
        """One corpus's trouble holds up no other. It is logged once, and tried again later."""
        key = step.__name__, settings
        retry_at, last_error = self._failures.get(key, (0.0, ""))
        if time.monotonic() < retry_at:
            return False
        try:
            has_worked = step(settings, database)
        except Exception as error:
            if str(error) != last_error:
                is_bug = not isinstance(error, DiglotError | OSError)
                name = settings.folder.name
                _log.warning("The worker cannot serve %s: %s", name, error, exc_info=is_bug)
            self._failures[key] = time.monotonic() + _RETRY_SECONDS, str(error)
            return False
        self._failures.pop(key, None)
        return has_worked

    def _refresh(self) -> bool:
        """Follows the list of corpora, and returns whether it has changed."""
        old, new = self._databases, {}
        try:
            listed = self._corpora()
        except DiglotError:  # a library's database is down
            return False
        for settings in listed:
            with suppress(DiglotError):  # the portal says what is wrong with it
                if (database := old.get(settings) or Database(settings)).exists():
                    new[settings] = database
        self._databases = new
        for settings in old.keys() - new.keys():
            old[settings].close()
        return new.keys() != old.keys()

    @contextmanager
    def _announced(self) -> Iterator[bool]:
        """Holds the locks that tell portals that a worker runs. Yields whether it got them all."""
        with ExitStack() as held:
            count = 0
            for database in self._databases.values():
                with suppress(DiglotError, OSError):  # as when another worker has it
                    held.enter_context(database.lock(uploads.WORKER_LOCK, wait=False))
                    count += 1
            yield count == len(self._databases)

    def _is_spent(self, threads: Sequence[Thread]) -> bool:
        """Whether it holds torch's memory, and all its threads have long been idle."""
        since = list(self._idle_since.values())
        is_idle = len(since) == len(threads) and time.monotonic() - max(since) > self._idle_seconds
        return is_idle and self._tasks.has_run
