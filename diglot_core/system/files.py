"""Atomic writes, owner-only permissions, and detecting changes to a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple
from uuid import uuid4

from diglot_core.model.errors import InputError

OWNER_ONLY = 0o600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


class FileStamp(NamedTuple):
    inode: int
    size: int
    modified: int


Version = FileStamp | None


def version_of(path: Path) -> Version:
    """A stamp that changes when the file is written. None if it is missing or unreachable."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)


def make_private_folder(path: Path) -> None:
    """Creates an owner-only folder. An existing folder keeps its mode."""
    path.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)


def make_private_file(path: Path) -> None:
    """Creates an empty owner-only file, before a library can create it with a wider mode."""
    with suppress(OSError):  # if it cannot be made, the library says so
        path.touch(OWNER_ONLY, exist_ok=False)


def restrict_to_owner(path: Path) -> None:
    """Removes other users' access to a file or folder, if this user may."""
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & _OTHERS and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            path.chmod(stat.S_IMODE(mode) & ~_OTHERS)


def check_destination(path: Path) -> None:
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give a file's name.")


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Writes a file atomically. Its mode is never wider than that of the file it replaces."""
    path = path.resolve()
    check_destination(path)
    if path.exists():
        mode &= path.stat().st_mode
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
