"""The store as a file in the corpus's folder."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Table, create_engine, event

from diglot_core.model.errors import UnavailableError
from diglot_core.store.backends.base import WAIT_SECONDS
from diglot_core.store.backends.sqlite_read_only import allow_read_only_folder
from diglot_core.system.files import make_private_file, make_private_folder
from diglot_core.system.folder import STORE

_CACHE, _SMALL_CACHE = 6000, 400
"""kB for each connection. The first holds the inner pages of a million pairs."""


class SQLite:
    def __init__(self, folder: Path, *, is_one_of_many: bool = False) -> None:
        self._folder = folder
        self._path = folder / STORE
        url = URL.create("sqlite", database=str(self._path))
        self.engine = create_engine(url, connect_args={"timeout": WAIT_SECONDS})
        event.listen(
            self.engine, "connect", partial(_set_up, _SMALL_CACHE if is_one_of_many else _CACHE)
        )
        # SQLite gives the -wal and -shm files the store's mode.
        event.listen(self.engine, "do_connect", lambda *_: make_private_file(self._path))
        allow_read_only_folder(self.engine, self._path)

    def exists(self) -> bool:
        try:
            self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except PermissionError as error:
            raise _unreadable() from error
        return True

    def prepare(self) -> None:
        with self.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def connect(self) -> Connection:
        return self.engine.connect()

    def begin(self, connection: Connection, *, writes: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    def lock(self, name: str, *, wait: bool) -> AbstractContextManager[object]:
        return folder_lock(self._folder, name, wait=wait)

    def after_loading(self, connection: Connection, tables: Sequence[Table]) -> None:
        """SQLite has no sequences to advance."""

    def explain(self, error: BaseException) -> UnavailableError | None:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_READONLY"):
            return _unwritable()
        files = self._folder.glob(f"{self._path.name}*")
        if code.startswith("SQLITE_CANTOPEN") and not all(os.access(f, os.R_OK) for f in files):
            return _unreadable()
        is_bug = isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError)
        return (
            None
            if is_bug
            else UnavailableError("The corpus's store cannot be used: %(cause)s.", cause=error)
        )


def folder_lock(folder: Path, name: str, *, wait: bool) -> AbstractContextManager[object]:
    make_private_folder(folder)
    make_private_folder(folder / "locks")
    return FileLock(folder / "locks" / name, blocking=wait)


def _set_up(cache_kb: int, connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions start with an explicit BEGIN
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA cache_size = -{cache_kb}")


def _unreadable() -> UnavailableError:
    return UnavailableError(
        "This user has no permission to read the corpus's store. "
        "Run Diglot as the owner of the corpus's folder, or give the folder to this user "
        "with chown."
    )


def _unwritable() -> UnavailableError:
    return UnavailableError(
        "Nothing can be changed, because the corpus's folder or its store cannot be written. "
        "Run Diglot as the folder's owner, on a file system that is not read-only."
    )
