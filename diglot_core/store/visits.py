"""Which pairs of restricted documents each visitor was shown today, and how many they may be.

It has a file of its own, so that reading never waits for the store's writer. A machine's workers
share the file.
"""

import os
import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from diglot_core.model.pairs import Document
from diglot_core.store.packing import digest
from diglot_core.system.files import make_private_file

_DAY = 24 * 3600
_TABLE = """CREATE TABLE IF NOT EXISTS shown (
    day, visitor, document, pair, is_lookup, PRIMARY KEY (day, visitor, document, pair)
) WITHOUT ROWID"""
_COUNTS = (
    "SELECT document, count(*) FROM shown WHERE day = ? AND visitor = ? AND is_lookup = ? "
    "GROUP BY document"
)


class Allowance(NamedTuple):
    """In different pairs a day. Seeing one again is free, so a class can share an address."""

    in_all: int
    share_of_document: float
    least_of_document: int

    def of(self, document: Document) -> float:
        size = document.pairs + document.unpaired
        return max(self.least_of_document, self.share_of_document * size)


LOOKUPS = Allowance(20_000, 1 / 2, 1000)
"""For the first page of a search, in its usual order."""
BROWSING = Allowance(2000, 1 / 5, 100)
"""For later pages, other orders, neighbouring pairs and exports."""


class VisitLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "visits.sqlite"
        self._connections: dict[int, sqlite3.Connection] = {}
        self._lock = Lock()

    def admit(self, visitor: str, pairs: Mapping[str, Document], *, is_lookup: bool) -> bool:
        """Records these pairs, by id, unless they pass the visitor's allowance."""
        with self._lock:
            try:
                return _admit(self._connection(), visitor, pairs, is_lookup)
            except sqlite3.Error:  # in a read-only folder or on a full disk, each worker counts
                self._connections[os.getpid()] = _open(":memory:")
                return _admit(self._connection(), visitor, pairs, is_lookup)

    def _connection(self) -> sqlite3.Connection:
        if (process := os.getpid()) not in self._connections:
            make_private_file(self._path)
            self._connections[process] = _open(str(self._path))
        return self._connections[process]


def seconds_until_renewal() -> int:
    return _DAY - int(time.time()) % _DAY


def _open(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, 30, isolation_level="IMMEDIATE", check_same_thread=False)
    connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_TABLE}")
    return connection


def _admit(
    connection: sqlite3.Connection, visitor: str, pairs: Mapping[str, Document], is_lookup: bool
) -> bool:
    day, allowance = int(time.time()) // _DAY, LOOKUPS if is_lookup else BROWSING
    key, widened = digest(day, visitor), set()
    with connection:
        connection.execute("DELETE FROM shown WHERE day < ?", [day])
        for pair_id, document in pairs.items():
            row = day, key, document.id, pair_id, is_lookup
            if connection.execute("INSERT OR IGNORE INTO shown VALUES (?,?,?,?,?)", row).rowcount:
                widened.add(document)
        counts = dict(connection.execute(_COUNTS, (day, key, is_lookup))) if widened else {}
        if sum(counts.values()) > allowance.in_all or any(
            counts[document.id] > allowance.of(document) for document in widened
        ):
            connection.rollback()
            return False
    return True
