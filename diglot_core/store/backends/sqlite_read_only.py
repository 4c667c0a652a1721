"""Reads a SQLite store in a folder that cannot be written.

A reader normally creates the -wal and -shm files beside the store. Without them it must read with
no locks, so its connection is dropped as soon as the files change.
"""

import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import DisconnectionError

from diglot_core.model.errors import UnavailableError
from diglot_core.system.files import Version, version_of

_SEEN, _LOG = "file versions", "inode of the log"


def allow_read_only_folder(engine: Engine, store: Path) -> None:
    def versions() -> list[Version]:
        return [version_of(Path(f"{store}{suffix}")) for suffix in ("", "-wal", "-shm")]

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, record: Any, _arguments: object, options: Any) -> Any:
        if os.access(store.parent, os.W_OK):
            return None
        _, log, shared_memory = seen = versions()
        if log and shared_memory:  # SQLite's own locking works
            record.info[_LOG] = log.inode
            return None
        record.info[_SEEN] = seen
        how = "mode=ro&vfs=unix-none" if log else "immutable=1"
        connection = sqlite3.connect(f"{store.absolute().as_uri()}?{how}", uri=True, **options)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no shared memory
        return connection

    @event.listens_for(engine, "checkout")
    def renew(_connection: object, record: Any, _proxy: object) -> None:
        if _SEEN in record.info and record.info[_SEEN] != versions():
            raise DisconnectionError
        # Closing a connection with no locks frees all of the process's locks on the store,
        # and then the owner may delete the log that another connection still has open.
        if _LOG in record.info and not ((log := versions()[1]) and log.inode == record.info[_LOG]):
            raise DisconnectionError

    @event.listens_for(engine, "commit")
    def confirm(connection: Connection) -> None:
        """Raises if the main file changed during the read. Appends to the -wal file are safe."""
        if _SEEN in connection.info and connection.info[_SEEN][0] != version_of(store):
            raise UnavailableError(
                "The store changed while it was being read from a folder that this user cannot "
                "write to. Try again."
            )
