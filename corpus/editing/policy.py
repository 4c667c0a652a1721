"""Who may read a corpus, and how its editors work."""

import secrets
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, select

from corpus.errors import InputError
from corpus.store import Database
from corpus.store.schema import settings


@dataclass(frozen=True)
class Policy:
    secret: str = field(default="", repr=False)
    """Signs cookies. It is made with the first account, so without it there is no editing."""
    private: bool = False
    double_scoring: bool = False


def read_policy(database: Database) -> Policy:
    if not database.exists():
        return Policy()
    found = dict(database.peek("SELECT name, value FROM settings"))
    return Policy(found.get("secret", ""), "private" in found, "double_scoring" in found)


def set_policy(database: Database, **switches: bool | None) -> Policy:
    """A switch that is None stays as it is."""
    if not read_policy(database).secret:
        raise InputError("The corpus has no accounts. Make one with `diglot user add`.")
    with database.writing() as connection:
        for name, is_on in switches.items():
            if is_on is not None:
                connection.execute(delete(settings).where(settings.c.name == name))
            if is_on:
                connection.execute(insert(settings).values(name=name, value="on"))
    return read_policy(database)


def ensure_secret(connection: Connection) -> None:
    if not connection.scalar(select(settings.c.value).where(settings.c.name == "secret")):
        connection.execute(insert(settings).values(name="secret", value=secrets.token_hex(32)))
