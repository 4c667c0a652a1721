"""Keeps rate-limit counters in the store, so that all workers and machines share them."""

import time
from typing import Any

from limits.storage import MemoryStorage, Storage
from sqlalchemy import Column, delete, insert, select, update

from diglot_core.model.errors import UnavailableError
from diglot_core.store import Database
from diglot_core.store.packing import digest
from diglot_core.store.schema import attempts
from portal.site import current_site

URI = "diglot://"
_in_memory = MemoryStorage()
"""Counts attempts in each worker while the store cannot be written."""


class AttemptStorage(Storage):
    """Flask-Limiter storage. Keys are hashed, since they hold addresses and user names."""

    STORAGE_SCHEME = ["diglot"]  # noqa: RUF012

    @property
    def base_exceptions(self) -> type[Exception]:
        return UnavailableError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        try:
            return self._save(key, expiry, amount)
        except UnavailableError:
            return _in_memory.incr(key, expiry, amount)

    def _save(self, key: str, expiry: int, amount: int) -> int:
        now, row = int(time.time()), {"key": digest(key)}
        raised = update(attempts).filter_by(**row).values(times=attempts.c.times + amount)
        with _database().writing() as connection:
            connection.execute(delete(attempts).where(attempts.c.expires <= now))
            if not connection.execute(raised).rowcount:
                connection.execute(
                    insert(attempts).values(times=amount, expires=now + expiry, **row)
                )
            return connection.scalar(select(attempts.c.times).filter_by(**row)) or 0

    def get(self, key: str) -> int:
        return _current(attempts.c.times, key) + _in_memory.get(key)

    def get_expiry(self, key: str) -> float:
        return _current(attempts.c.expires, key) or _in_memory.get_expiry(key)

    def check(self) -> bool:
        return _database().exists()

    def reset(self, **row: str) -> int:
        with _database().writing() as connection:
            return connection.execute(delete(attempts).filter_by(**row)).rowcount

    def clear(self, key: str) -> None:
        self.reset(key=digest(key))


def _current(column: Column[Any], key: str) -> int:
    query = select(column).where(
        attempts.c.key == digest(key), attempts.c.expires > int(time.time())
    )
    with _database().reading() as connection:
        return connection.scalar(query) or 0


def _database() -> Database:
    """The accounts' store, so that a library's corpora share one count of wrong passwords."""
    return current_site().corpus.accounts.database
