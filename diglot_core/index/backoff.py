"""Spaces out a portal's tries at indexing while they keep failing."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from diglot_core.model.errors import InputError
from diglot_core.system.files import make_private_folder, write_whole

FIRST_SECONDS, MOST_SECONDS = 4.0, 300.0


class Failure(msgspec.Struct, frozen=True):
    cause: str
    time: float
    pause: float
    """Seconds until the next try."""

    @property
    def is_recent(self) -> bool:
        return 0 <= time.time() - self.time < self.pause


class Backoff:
    """The last failure is in a file that all workers read, or in memory if it cannot be saved."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unsaved: Failure | None = None

    def last(self) -> Failure | None:
        try:
            return self._unsaved or msgspec.json.decode(self._path.read_bytes(), type=Failure)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def record(self, cause: str) -> None:
        last = self.last()
        pause = min(2 * last.pause, MOST_SECONDS) if last else FIRST_SECONDS
        self._unsaved = failure = Failure(cause, time.time(), pause)
        with suppress(OSError, InputError):
            make_private_folder(self._path.parent)
            write_whole(self._path, msgspec.json.encode(failure))
            self._unsaved = None

    def reset(self) -> None:
        self._unsaved = None
        with suppress(OSError):
            self._path.unlink()
