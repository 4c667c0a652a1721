"""Saves the encoders' results in SQLite, so that an interrupted run need not repeat them."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from diglot_core.model.errors import UnavailableError
from diglot_core.system.files import make_private_file, make_private_folder
from indexer.sentences.arrays import Floats

Item = TypeVar("Item")


class PairingCheckpoint:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path it uses a temporary file, which SQLite deletes."""
        self._name = path or "a temporary file"
        if path:
            make_private_folder(path.parent)
            make_private_file(path)
        with self._checked():
            self._database = sqlite3.connect(path or "")
            self._database.execute("CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value)")

    def rows(
        self, task: str, items: Sequence[Item], work: Callable[[Sequence[Item]], Floats]
    ) -> Floats:
        """Returns a float16 row for each item, calling `work` only on those not saved yet."""
        keys = [_key(task, item) for item in items]
        found = {key: self._get(key) for key in keys}
        if new := {key: item for key, item in zip(keys, items, strict=True) if not found[key]}:
            rows = work(list(new.values())).astype(np.float16)
            made = {key: row.tobytes() for key, row in zip(new, rows, strict=True)}
            self._put(made)
            found |= made
        return np.stack([np.frombuffer(found[key], np.float16) for key in keys])

    def value(self, query: object, work: Callable[[], Item], kind: type[Item]) -> Item:
        key = _key(query)
        if not self._get(key):
            self._put({key: msgspec.msgpack.encode(work())})
        return msgspec.msgpack.decode(self._get(key), type=kind)

    def close(self) -> None:
        self._database.close()

    def _get(self, key: bytes) -> bytes:
        with self._checked():
            row = self._database.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()
        return row[0] if row else b""

    def _put(self, values: dict[bytes, bytes]) -> None:
        with self._checked(), self._database:
            self._database.executemany("REPLACE INTO memo VALUES (?, ?)", values.items())

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise UnavailableError(
                f"The work so far cannot be kept in {self._name} ({error}). "
                "Free some disk space, or delete the file if it is damaged."
            ) from error


def _key(*parts: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(parts), digest_size=16).digest()
