"""What the store needs of a database, beyond SQL."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from sqlalchemy import Connection, Engine, Table

from diglot_core.model.errors import UnavailableError

WAIT_SECONDS = 60
"""How long a writer waits for its turn."""
SCHEMA_PREFIX = "corpus_"
"""In a library's database, a store's schema is named by this and its folder's name."""


class Backend(Protocol):
    engine: Engine

    def exists(self) -> bool: ...

    def prepare(self) -> None:
        """Called before the tables are made or upgraded."""

    def connect(self) -> Connection: ...

    def begin(self, connection: Connection, *, writes: bool) -> None: ...

    def lock(self, name: str, *, wait: bool) -> AbstractContextManager[object]: ...

    def after_loading(self, connection: Connection, tables: Sequence[Table]) -> None:
        """Called after a restore has filled these tables with rows that have explicit ids."""

    def explain(self, error: BaseException) -> UnavailableError | None:
        """The driver's error as users should read it, or None if it is a bug in Diglot."""
