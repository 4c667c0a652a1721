"""The stores that this one was restored from. Each restored copy has an id of its own."""

import time
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, select

from diglot_core.store.database import Database
from diglot_core.store.schema import settings


class Lineage(NamedTuple):
    id: str
    ancestors: dict[str, float]
    """By id: when it was restored from, in seconds since 1970."""

    @classmethod
    def read(cls, connection: Connection) -> "Lineage":
        found = {row.name: row.value for row in connection.execute(select(settings))}
        return cls(found["id"], msgspec.json.decode(found.get("ancestors", "{}")))

    @classmethod
    def of(cls, database: Database) -> "Lineage":
        if not database.exists():
            return cls("", {})
        with database.reading() as connection:
            return cls.read(connection)

    def wrote(self, store_id: str, when: float) -> bool:
        """Whether a file that the given store wrote at that time belongs to this corpus.

        An ancestor's files do only if they were written before the restore.
        """
        return store_id == self.id or when <= self.ancestors.get(store_id, -1)

    def restored_from(self, other: "Lineage") -> "Lineage":
        ancestors = other.ancestors | self.ancestors | {other.id: time.time()}
        ancestors.pop(self.id, None)
        return Lineage(self.id, ancestors)

    def as_settings(self) -> Mapping[str, str]:
        return {"id": self.id, "ancestors": msgspec.json.encode(self.ancestors).decode()}
