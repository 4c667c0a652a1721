"""Lists of words that are always read and replaced whole, so each is packed into one row."""

import zlib
from collections.abc import Mapping
from hashlib import blake2b
from typing import Generic, TypeVar

import msgspec
from sqlalchemy import delete, insert, select

from diglot_core.store.database import Database
from diglot_core.store.schema import lists

T = TypeVar("T")
_VERSIONS = "SELECT kind, name, version FROM lists"


class ListStore(Generic[T]):
    """The stored lists of one kind, each cached until it is replaced."""

    def __init__(self, database: Database, kind: str, shape: type[T]) -> None:
        self._database, self._kind = database, kind
        self._decoder = msgspec.msgpack.Decoder(shape)
        self._unpacked: dict[str, tuple[str, T]] = {}

    def versions(self) -> Mapping[str, str]:
        """By name: a hash of each list. Cheap enough for every request."""
        rows = self._database.peek(_VERSIONS) if self._database.exists() else ()
        return {name: version for kind, name, version in sorted(rows) if kind == self._kind}

    def current(self) -> dict[str, tuple[str, T]]:
        """By name: each list's version, and the list."""
        known = self._unpacked
        if self.versions() != {name: version for name, (version, _) in known.items()}:
            query = select(lists).filter_by(kind=self._kind).order_by(lists.c.name)
            with self._database.reading() as connection:
                rows = connection.execute(query).all()
            known = self._unpacked = {
                row.name: (row.version, self._decoder.decode(zlib.decompress(row.packed)))
                for row in rows
            }
        return known

    def get(self, name: str) -> T | None:
        found = self.current().get(name)
        return found[1] if found else None

    def put(self, name: str, content: T) -> None:
        encoded = msgspec.msgpack.encode(content)
        version = blake2b(encoded, digest_size=10).hexdigest()
        row = {"version": version, "packed": zlib.compress(encoded)}
        with self._database.writing() as connection:
            connection.execute(delete(lists).filter_by(kind=self._kind, name=name))
            connection.execute(insert(lists).values(kind=self._kind, name=name, **row))
        self._unpacked = self._unpacked | {name: (version, content)}

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(lists).filter_by(kind=self._kind, name=name))
