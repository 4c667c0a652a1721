"""Takes a job from a corpus's queue, and records its progress and how it ends."""

import logging
import os
import time
from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from diglot_core.model.errors import DiglotError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.model.uploads import JobProgress, StoredError, Upload, UploadState
from diglot_core.store import Database, uploads

_MOST_ATTEMPTS = {UploadState.READING: 3, UploadState.ALIGNING: 5, UploadState.PUBLISHING: 5}
"""A file that kills the worker while it is read gives up before the long job beside it does."""
_SECONDS_BETWEEN_REPORTS = 1
_log = logging.getLogger(__name__)


class JobCancelledError(Exception):
    """An editor has cancelled the upload, or asked for it to be read anew."""


class RunningJob:
    def __init__(self, settings: Settings, database: Database, upload: Upload) -> None:
        self.settings, self.database, self.upload = settings, database, upload
        self._next_report = 0.0

    def is_cancelled(self) -> bool:
        with self.database.reading() as connection:
            now = uploads.read(connection, self.upload.id)
        return now.state == UploadState.CANCELLED or now.reading != self.upload.reading

    def save(self, **fields: Any) -> None:
        with self.database.writing() as connection:
            now = uploads.read(connection, self.upload.id)
            if (now.state, now.reading) != (self.upload.state, self.upload.reading):
                raise JobCancelledError
            uploads.save(connection, saved := replace(now, **fields))
        self.upload = saved

    def tracker(self, total: int, *, is_whole_job: bool = True) -> Callable[[int], None]:
        """Returns a function to call with the units done: first at the start, then after each step.

        The speed is measured from the end of the first step, which includes slow preparations.
        """
        marks: list[tuple[float, int]] = []

        def report(done: int) -> None:
            now, left = time.monotonic(), None
            if len(marks) < 2:
                marks.append((now, done))
            elif done > marks[1][1]:
                left = round(max(0, total - done) * (now - marks[1][0]) / (done - marks[1][1]))
            is_further = is_whole_job and done > self.upload.furthest
            afresh = {"attempts": 0, "furthest": done} if is_further else {}
            self._report(JobProgress(min(done, total), total, left), **afresh)

        return report

    def _report(self, progress: JobProgress, **fields: Any) -> None:
        if time.monotonic() >= self._next_report:
            self.save(progress=progress, **fields)
            self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS


Task = Callable[[RunningJob], None]
running: set[RunningJob] = set()
"""The jobs of this process."""


def run_next(settings: Settings, database: Database, tasks: Mapping[UploadState, Task]) -> bool:
    """Runs the oldest job of these kinds that nobody else is running, if there is one."""
    for listed in uploads.queued(database, *tasks):
        with uploads.trying_lock(database, listed.owner_key) as is_ours:
            if not is_ours:
                continue
            with database.reading() as connection:
                upload = uploads.read(connection, listed.id)
            if upload.is_queued and upload.state in tasks:
                _run(RunningJob(settings, database, upload), tasks[upload.state])
                return True
    return False


def _run(job: RunningJob, task: Task) -> None:
    state, name = job.upload.state, f"{job.settings.folder.name}, upload {job.upload.id}"
    _log.info("%s: %s.", name, state)
    running.add(job)
    try:
        if error := _attempt(job, task):
            job.save(error=_without_folder(StoredError.of(error), job.settings), progress=None)
            _log.info("%s: %s", name, error)
    except JobCancelledError:
        if job.is_cancelled():
            with job.database.writing() as connection:  # it may have begun a draft since
                uploads.discard_drafts(connection, job.upload)
    finally:
        running.discard(job)


def _attempt(job: RunningJob, task: Task) -> DiglotError | None:
    attempts, most = job.upload.attempts, _MOST_ATTEMPTS[job.upload.state]
    if attempts >= most:
        return UnavailableError(
            "The worker stopped %(times)s times at this point. The files may be too large for "
            "the server's memory: try them in parts.",
            times=attempts,
        )
    job.save(attempts=attempts + 1, progress=JobProgress())
    try:
        task(job)
    except UnavailableError as error:
        if job.upload.attempts < most:
            raise  # the job stays in the queue
        return error
    except DiglotError as error:
        return error
    except JobCancelledError:
        raise
    except Exception:
        _log.exception("Upload %s has failed.", job.upload.id)
        return UnavailableError("Diglot itself has failed. The cause is in the server's log.")
    return None


def _without_folder(error: StoredError, settings: Settings) -> StoredError:
    """Editors are not shown where the corpus is on the server."""
    folder = f"{settings.folder}{os.sep}"
    values = {
        name: each.replace(folder, "") if isinstance(each, str) else _without_folder(each, settings)
        for name, each in error.values.items()
    }
    return StoredError(error.template.replace(folder, ""), values)
