"""Connections, transactions, locks and migrations."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from corpus.errors import UnavailableError

REVISION = "3"
"""The newest migration. Knowing it spares most starts the import of Alembic."""
_WAIT_SECONDS = 60


class Database:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "store.sqlite"
        url = URL.create("sqlite", database=str(self._path))
        self._engine = create_engine(url, connect_args={"timeout": _WAIT_SECONDS})
        event.listen(self._engine, "connect", _prepare)
        self._is_current = False

    def exists(self) -> bool:
        return self._path.exists()

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one state of the store, and holds nobody up."""
        self._migrate()
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Writers take turns, so the change log's numbers are in the order of their commits."""
        self._migrate()
        return self._transaction("BEGIN IMMEDIATE")

    def peek(self, sql: str) -> Sequence[Any]:
        """The rows of one fixed statement, for what every request asks and a transaction slows."""
        self._migrate()
        try:
            with closing(self._engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute(sql)
                return cursor.fetchall()
        except self._engine.dialect.loaded_dbapi.Error as error:
            raise _unusable(error) from error

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[object]:
        """Held across processes, and freed when its holder dies. TimeoutError if not waited for."""
        (self._folder / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self._folder / "locks" / name, blocking=wait)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except (IntegrityError, ProgrammingError):
            raise
        except DBAPIError as error:
            raise _unusable(error.orig) from error

    def _migrate(self) -> None:
        if self._is_current:
            return
        if not self.exists() or self._revision() != REVISION:
            try:
                with self.lock("migration"):
                    self._upgrade()
            except OSError as error:
                raise UnavailableError(
                    f"The corpus's store must be made or upgraded, and {self._folder} cannot be "
                    f"written to: {error.strerror}."
                ) from error
        self._is_current = True

    def _revision(self) -> str | None:
        with self._transaction("BEGIN") as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            revision: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
            return revision

    def _upgrade(self) -> None:
        from alembic import command
        from alembic.config import Config

        if int(self._revision() or 0) > int(REVISION):
            raise UnavailableError("A newer Diglot made this corpus. Upgrade Diglot to open it.")
        with self._transaction("PRAGMA journal_mode = WAL"):
            pass
        config = Config()
        scripts = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", scripts.replace("%", "%%"))
        with self._transaction("BEGIN IMMEDIATE") as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _unusable(cause: object) -> UnavailableError:
    return UnavailableError(f"The corpus's store cannot be used: {cause}.")


def _prepare(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions are begun by name
    connection.execute("PRAGMA synchronous = FULL")
