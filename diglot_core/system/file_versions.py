"""Tells whether a file has been written to, without reading it."""

from pathlib import Path
from typing import NamedTuple


class FileStamp(NamedTuple):
    inode: int
    size: int
    modified: int


Version = FileStamp | None


def version_of(path: Path) -> Version:
    """None for a file that is missing or out of reach."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)
