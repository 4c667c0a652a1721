"""Temporary folders that do not pile up when their process is killed."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from filelock import FileLock

_PREFIX = "diglot-export-"
_SECONDS_TO_LOCK = 10
"""A younger folder may not have been locked yet."""


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Makes a locked folder, after removing the unlocked ones that killed processes left."""
    for left in Path(gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # in use, gone, or another user's
            if not left.is_symlink() and time.time() - left.stat().st_mtime > _SECONDS_TO_LOCK:
                with FileLock(left / "lock", blocking=False):
                    shutil.rmtree(left)
    with TemporaryDirectory(prefix=_PREFIX) as folder, FileLock(Path(folder, "lock")):
        yield folder
