"""Exponential backoff between a portal's failed attempts at indexing."""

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


class Backoff:
    """Keeps the last failure in a file that all workers read, or in memory if that fails."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unsaved: Failure | None = None

    def last(self) -> Failure | None:
        try:
            return self._unsaved or msgspec.json.decode(self._path.read_bytes(), type=Failure)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def is_paused(self) -> bool:
        last = self.last()
        return last is not None and 0 <= time.time() - last.time < last.pause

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
