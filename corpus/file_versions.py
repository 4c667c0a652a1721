"""Tells whether a file has been written to, without reading it."""

from pathlib import Path

Version = tuple[int, int, int] | None


def version_of(path: Path) -> Version:
    """None for a file that is missing or out of reach."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
