"""Tells whether a file has been written to, without reading it."""

from pathlib import Path
from typing import NamedTuple


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int


Version = Stamp | None


def version_of(path: Path) -> Version:
    """None for a file that is missing or out of reach."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
