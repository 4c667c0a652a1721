"""Connections, transactions, locks and migrations, on SQLite or PostgreSQL."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store.backends.base import Backend
from diglot_core.store.backends.sqlite import SQLite, folder_lock

REVISION = "7"
"""The newest migration. A store at this revision opens without importing Alembic."""

_peeked: ContextVar[dict[tuple["Database", str], Sequence[Any]] | None] = ContextVar(
    "peeked", default=None
)


@contextmanager
def checking_once() -> Iterator[None]:
    """Reuses the answers of `Database.peek`. One search asks the same few dozens of times."""
    token = _peeked.set({} if (known := _peeked.get()) is None else known)
    try:
        yield
    finally:
        _peeked.reset(token)


class Database:
    def __init__(self, settings: Settings, local_locks: Collection[str] = ()) -> None:
        """`local_locks` name the locks on files in the folder, which are for this machine only."""
        self._folder, self._local_locks = settings.folder, local_locks
        self.backend = _backend(settings)
        self._is_current = False

    def exists(self) -> bool:
        with self._explained():
            return self.backend.exists()

    def reading(self) -> AbstractContextManager[Connection]:
        """A read transaction on one snapshot of the store. It blocks no writer."""
        self._migrate()
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Connection]:
        """A write transaction. Only one runs at a time, so the change log is in commit order."""
        self._migrate()
        return self._transaction(writes=True)

    def peek(self, sql: str) -> Sequence[Any]:
        """Runs one fixed SQL query outside a transaction, for checks that every request makes."""
        known = _peeked.get()
        if known is not None and (self, sql) in known:
            return known[self, sql]
        self._migrate()
        with self._explained(), self.backend.connect() as connection:
            cursor = connection.connection.cursor()
            cursor.execute(sql)
            rows = cursor.fetchall()
        if known is not None:
            known[self, sql] = rows
        return rows

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """A lock across processes, freed if its holder dies. May time out without `wait`."""
        if name in self._local_locks:
            lock = folder_lock(self._folder, name, wait=wait)
        else:
            lock = self.backend.lock(name, wait=wait)
        with self._explained(), lock:
            yield

    @contextmanager
    def at_revision(self, revision: str) -> Iterator[Connection]:
        """Migrates the store up to this revision, and yields the same write transaction."""
        with self.lock("migration"):
            found = int(self._revision() or 0)
            if found > int(REVISION):
                raise UnavailableError(
                    "A newer Diglot made this corpus. Upgrade Diglot to open it."
                )
            self.backend.prepare()
            with self._transaction(writes=True) as connection:
                _upgrade(connection, revision)
                if 0 < found < 5 and revision == REVISION:
                    from diglot_core.store.edits.upgrading import upgrade_edits

                    upgrade_edits(connection)
                yield connection

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self._explained(), self.backend.connect() as connection, connection.begin():
            self.backend.begin(connection, writes=writes)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, self.backend.engine.dialect.loaded_dbapi.Error) as error:
            if explained := self.backend.explain(getattr(error, "orig", error)):
                raise explained from error
            raise

    def _migrate(self) -> None:
        if self._is_current:
            return
        if not self.exists() or self._revision() != REVISION:
            try:
                with self.at_revision(REVISION):
                    pass
            except OSError as error:
                raise UnavailableError(
                    "The corpus's store must be made or upgraded, and %(folder)s cannot be "
                    "written to: %(cause)s.",
                    folder=self._folder,
                    cause=error.strerror,
                ) from error
        self._is_current = True

    def _revision(self) -> str | None:
        with self._transaction(writes=False) as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            revision: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if not revision.isdecimal():
            raise UnavailableError("Another program uses this database. Give Diglot its own.")
        return revision


def _backend(settings: Settings) -> Backend:
    if not settings.database_url:
        return SQLite(settings.folder, is_one_of_many=bool(settings.library_home))
    try:
        from diglot_core.store.backends.postgresql import PostgreSQL
        from diglot_core.store.backends.postgresql_schemas import PostgreSQLSchema
    except ImportError as error:
        raise InputError(
            "DIGLOT_DATABASE_URL needs PostgreSQL's driver. Run "
            '`pip install ".[postgresql]"` in Diglot\'s folder, or `pip install "psycopg[binary]"`.'
        ) from error
    if settings.library_home:
        return PostgreSQLSchema(settings.database_url, settings.timeout, settings.folder.name)
    return PostgreSQL(settings.database_url, settings.timeout)


def _upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    scripts = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    config.attributes["connection"] = connection
    command.upgrade(config, revision)
