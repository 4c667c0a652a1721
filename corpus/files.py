"""Files that a crash never leaves half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from corpus.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """It takes its name only once it is complete, and is no more open to others than the last."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists():
        if not path.is_file():
            raise InputError(f"{path} is not a file. Give a file's name.")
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
