"""The store in PostgreSQL, which several machines can share.

Messages name no address, since readers see them and the address may hold a password.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import unquote

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Table, create_engine, event, func, select
from sqlalchemy.exc import DBAPIError

from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.store.backends.base import WAIT_SECONDS
from diglot_core.store.backends.tls import tls_defaults
from diglot_core.store.packing import digest
from diglot_core.system.circuit_breaker import CircuitBreaker

T = TypeVar("T")

_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?://(?:((?:(?!\?\w+=).)*)@)?(.*)")
_WRITE_SECONDS = 900
_SECONDS_BETWEEN_TRIES = 0.05
# The locks of a machine that has vanished are freed within a minute.
_SESSION = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;"
    f"SET lock_timeout = '{WAIT_SECONDS}s'; SET jit = off"
)


class _Connection(psycopg.Connection[Any]):
    """A connection with a client-side timeout, since a server that hangs enforces none."""

    seconds: float = WAIT_SECONDS

    def wait(self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        return super().wait(self._limited(gen), *arguments, **options)

    def _limited(self, steps: PQGen[T]) -> PQGen[T]:
        last_heard = time.monotonic()
        try:
            waiting = next(steps)
            while True:
                if ready := (yield waiting):
                    last_heard = time.monotonic()
                elif time.monotonic() - last_heard > self.seconds:
                    self.pgconn.finish()
                    raise _no_response()
                waiting = steps.send(ready)
        except StopIteration as stop:
            result: T = stop.value
            return result


class PostgreSQL:
    schema = ""
    """Set for a corpus that shares its database with others."""

    def __init__(self, url: str, seconds: int) -> None:
        self._parameters = {"connect_timeout": seconds, **_parameters(url)}
        self._tls = tls_defaults(self._parameters)
        self._seconds, self._breaker = seconds, CircuitBreaker(seconds)
        # No limit on connections, since a thread that has one may need a second.
        self.engine = create_engine(
            "postgresql+psycopg://",
            creator=self._open,
            pool_pre_ping=True,
            max_overflow=-1,
            use_native_hstore=False,
        )
        event.listen(self.engine, "checkin", self._reset_timeout)

    def exists(self) -> bool:
        return True

    def prepare(self) -> None:
        with self.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise UnavailableError(
                "The database's encoding is %(encoding)s. Make one in UTF8.", encoding=encoding
            )

    def connect(self) -> Connection:
        with self._breaker.watching():
            return self.engine.connect()

    def begin(self, connection: Connection, *, writes: bool) -> None:
        if not writes:
            connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return
        driver: Any = connection.connection.driver_connection
        driver.seconds = _WRITE_SECONDS
        # Each later statement sees all that the last writer committed.
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
        connection.execute(select(func.pg_advisory_xact_lock(self._key("writer"))))

    @contextmanager
    def lock(self, name: str, *, wait: bool) -> Iterator[None]:
        """An advisory lock, on a connection of its own so that it excludes other threads too."""
        with self.connect() as connection:
            while not connection.scalar(select(func.pg_try_advisory_lock(self._key(name)))):
                if not wait:
                    raise TimeoutError(name)
                time.sleep(_SECONDS_BETWEEN_TRIES)
            try:
                yield
            finally:
                try:
                    connection.execute(select(func.pg_advisory_unlock(self._key(name))))
                except (DBAPIError, UnavailableError):
                    connection.invalidate()  # the lock goes with its connection

    def after_loading(self, connection: Connection, tables: Sequence[Table]) -> None:
        for table in tables:
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                highest = func.greatest(func.max(column), func.nextval(sequence))
                connection.execute(select(func.setval(sequence, highest)))
            connection.exec_driver_sql(f'ANALYZE "{table.name}"')

    def explain(self, error: BaseException) -> UnavailableError | None:
        if isinstance(error, psycopg.IntegrityError) or not isinstance(error, psycopg.Error):
            return None
        said = error.diag.message_primary
        if not said:
            return _no_response()
        return UnavailableError("The database cannot be used: %(cause)s.", cause=said)

    def _key(self, lock: str) -> int:
        return int(digest("diglot", self.schema + lock)[:15], 16)

    def _open(self) -> _Connection:
        try:
            connection = _Connection.connect(
                autocommit=True,  # transactions start with an explicit BEGIN
                **self._parameters | self._tls,
            )
        except psycopg.Error as error:
            said = re.search(r"FATAL: +(.*)|(no password supplied|SSL|certificate)", str(error))
            if not said:
                raise _no_response() from None
            raise _refusal(said[1], said[2], is_verifying=bool(self._tls)) from None
        connection.seconds = self._seconds
        connection.execute(_SESSION)
        return connection

    def _reset_timeout(self, driver: _Connection | None, _: object) -> None:
        if driver:
            driver.seconds = self._seconds


def _parameters(url: str) -> dict[str, Any]:
    """Parses the URL for libpq. The login is split off here, so passwords need no escaping."""
    with suppress(psycopg.Error):
        if parts := _URL.fullmatch(url):
            user, _, password = (parts[1] or "").partition(":")
            login = {"user": unquote(user), "password": unquote(password)}
            return {
                "application_name": "diglot",
                **{name: value for name, value in login.items() if value},
                **conninfo_to_dict(f"postgresql://{parts[2]}"),
                "client_encoding": "UTF8",
            }
    raise InputError("DIGLOT_DATABASE_URL must look like postgresql://user:password@host/name.")


def _no_response() -> UnavailableError:
    return UnavailableError(
        "The database does not answer. Check that it is running, and DIGLOT_DATABASE_URL."
    )


def _refusal(reason: str | None, hint: str, *, is_verifying: bool) -> UnavailableError:
    """`reason` is the server's own. Without one, `hint` is a word from the driver's message."""
    if reason:
        return UnavailableError("The database refuses to connect: %(cause)s.", cause=reason)
    refusal = UnavailableError(
        "The database refuses to connect: check the password and TLS settings (%(cause)s).",
        cause=hint,
    )
    if not is_verifying or hint not in ("SSL", "certificate"):
        return refusal
    return UnavailableError(
        "%(cause)s A server on another machine must use TLS, with a certificate for its name. In "
        "DIGLOT_DATABASE_URL, name a private authority with ?sslrootcert=FILE, or on a network "
        "that you trust, add ?sslmode=prefer.",
        cause=refusal,
    )
