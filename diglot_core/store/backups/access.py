"""Keeps the current accounts and privacy through a restore, so that it never widens access."""

from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, Table, delete, insert, select, update

from diglot_core.model.pairs import Access
from diglot_core.store.queries import write_settings
from diglot_core.store.schema import accounts, attempts, documents, memberships, settings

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
    documents_kept_closed: list[str] = []
    """The titles of the documents that the backup opens to visitors more widely."""


class AccessState(NamedTuple):
    settings: dict[str, str]
    accounts: dict[str, dict[str, Any]]
    attempts: list[dict[str, Any]]
    memberships: list[dict[str, Any]]
    documents: dict[str, Access]

    @property
    def is_private(self) -> bool:
        return "private" in self.settings


def read_access(connection: Connection) -> AccessState:
    query = select(settings).where(settings.c.name.in_(_SETTINGS))
    return AccessState(
        {row.name: row.value for row in connection.execute(query)},
        {row["name"]: row for row in _rows(connection, accounts)},
        _rows(connection, attempts),
        _rows(connection, memberships),
        {
            row.id: Access(row.access or Access.EXCERPTS)
            for row in connection.execute(select(documents.c.id, documents.c.access))
        },
    )


def keep_access(connection: Connection, before: AccessState) -> AccessChanges:
    """Puts the earlier access back after a backup is loaded. Private wins over public."""
    loaded = read_access(connection)
    made_private = loaded.is_private and not before.is_private
    closed = _keep_closed(connection, before.documents, loaded.documents)
    # The cookie key comes with the first account and outlives the last.
    if "secret" not in before.settings:
        return AccessChanges(
            made_private=made_private,
            accounts_restored=sorted(loaded.accounts),
            documents_kept_closed=closed,
        )

    write_settings(connection, before.settings)
    for table, rows in (
        (accounts, list(before.accounts.values())),
        (attempts, before.attempts),
        (memberships, before.memberships),
    ):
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
        documents_kept_closed=closed,
    )


def _keep_closed(
    connection: Connection, before: dict[str, Access], loaded: dict[str, Access]
) -> list[str]:
    order, titles = list(Access), []
    for document_id in before.keys() & loaded.keys():
        if order.index(before[document_id]) > order.index(loaded[document_id]):
            narrowed = (
                update(documents).filter_by(id=document_id).values(access=before[document_id])
            )
            titles.append(connection.execute(narrowed.returning(documents.c.title)).scalar_one())
    return sorted(titles)


def _rows(connection: Connection, table: Table) -> list[dict[str, Any]]:
    return [dict(row) for row in connection.execute(select(table)).mappings()]
