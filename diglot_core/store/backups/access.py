"""Keeps the current accounts and privacy through a restore, so that it never widens access."""

from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, Table, delete, insert, select

from diglot_core.store.queries import write_settings
from diglot_core.store.schema import accounts, attempts, settings

_SETTINGS = "secret", "private"


class AccessChanges(Struct, frozen=True):
    """Where the restored corpus's access differs from the backup's, or from what it was."""

    stayed_private: bool = False
    """The backup is public."""
    made_private: bool = False
    """The corpus was public, and the backup is private."""
    accounts_restored: list[str] = []
    """Only in a corpus that never had an account."""
    accounts_left_out: list[str] = []
    """The backup has them, and the corpus does not."""
    accounts_kept: list[str] = []
    """The corpus has them, and the backup does not."""
    roles_kept: dict[str, str] = {}
    """The present role of each account that has another in the backup."""
    passwords_kept: list[str] = []
    """The accounts that have another password in the backup."""


class AccessState(NamedTuple):
    settings: dict[str, str]
    accounts: dict[str, dict[str, Any]]
    attempts: list[dict[str, Any]]

    @property
    def is_private(self) -> bool:
        return "private" in self.settings


def read_access(connection: Connection) -> AccessState:
    query = select(settings).where(settings.c.name.in_(_SETTINGS))
    return AccessState(
        {row.name: row.value for row in connection.execute(query)},
        {row["name"]: row for row in _rows(connection, accounts)},
        _rows(connection, attempts),
    )


def keep_access(connection: Connection, before: AccessState) -> AccessChanges:
    """Puts the earlier access back after a backup is loaded. Private wins over public."""
    loaded = read_access(connection)
    made_private = loaded.is_private and not before.is_private
    # The cookie key comes with the first account and outlives the last.
    if "secret" not in before.settings:
        return AccessChanges(made_private=made_private, accounts_restored=sorted(loaded.accounts))

    write_settings(connection, before.settings)
    for table, rows in (accounts, list(before.accounts.values())), (attempts, before.attempts):
        connection.execute(delete(table))
        if rows:
            connection.execute(insert(table), rows)

    def differing(column: str) -> list[str]:
        common = sorted(before.accounts.keys() & loaded.accounts.keys())
        return [n for n in common if before.accounts[n][column] != loaded.accounts[n][column]]

    return AccessChanges(
        stayed_private=before.is_private and not loaded.is_private,
        made_private=made_private,
        accounts_left_out=sorted(loaded.accounts.keys() - before.accounts.keys()),
        accounts_kept=sorted(before.accounts.keys() - loaded.accounts.keys()),
        roles_kept={name: before.accounts[name]["role"] for name in differing("role")},
        passwords_kept=differing("password_hash"),
    )


def _rows(connection: Connection, table: Table) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(select(table)).mappings()]
