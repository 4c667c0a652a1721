"""A library's accounts: one sign-in for all its corpora, with a role in each."""

import logging
from functools import cache
from os import getpid

from sqlalchemy import ColumnElement, Connection, case, delete, func, insert, select, update
from werkzeug.security import check_password_hash

from diglot_core.model.errors import InputError
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store import Database
from diglot_core.store.accounts import Account, Accounts, normal_name
from diglot_core.store.policy import ensure_secret
from diglot_core.store.schema import accounts, memberships

_log = logging.getLogger(__name__)


def library_database(home: Settings) -> Database:
    """All of a process's corpora share its connections."""
    return _database(home, getpid())


@cache
def _database(home: Settings, _process: int) -> Database:
    return Database(home)


class LibraryAccounts(Accounts):
    """Here an account is the admin of the whole library, or a guest."""

    def authenticate(self, name: str, password: str) -> Account | None:
        if account := super().authenticate(name, password):
            self._confirm_roles(account.name, password)
        return account and self.stamped(account.stamp)

    def _write_role(self, connection: Connection, name: str, role: AccountRole) -> None:
        if role not in (AccountRole.GUEST, AccountRole.ADMIN):
            raise InputError("In a whole library an account is an admin or a guest.")
        super()._write_role(connection, name, role)

    def _confirm_roles(self, name: str, password: str) -> None:
        own = memberships.c.name == name
        query = select(memberships.c.password_hash).where(own)
        with self.database.reading() as connection:
            waiting = list(filter(None, connection.scalars(query)))
        if proven := [each for each in waiting if check_password_hash(each, password)]:
            confirmed = update(memberships).where(own, memberships.c.password_hash.in_(proven))
            with self.database.writing() as connection:
                connection.execute(confirmed.values(password_hash=None))


class Memberships(LibraryAccounts):
    """The same accounts, with their roles in one corpus. The library's admins are admins of all."""

    def __init__(self, library: Database, corpus_key: str) -> None:
        super().__init__(library)
        self._key = corpus_key

    def remove(self, name: str) -> None:
        """Takes away its role in this corpus. The account stays in the library."""
        self._existing(name)
        with self.database.writing() as connection:
            self._write_role(connection, normal_name(name), AccountRole.GUEST)

    def adopt(self, corpus: Database) -> None:
        """Moves a corpus's own accounts into the library, with their roles in that corpus."""
        if not Accounts(corpus).all():
            return
        with corpus.writing() as source, self.database.writing() as library:
            ensure_secret(library)
            for row in source.execute(select(accounts)).mappings():
                self._adopt(library, dict(row))
            source.execute(delete(accounts))

    def _adopt(self, library: Connection, row: dict[str, str]) -> None:
        name, theirs = row["name"], row["password_hash"]
        known = library.scalar(select(accounts.c.password_hash).filter_by(name=name))
        is_unproven = known not in (None, theirs)  # one name may have been two people's
        if known is None:
            library.execute(insert(accounts).values(row | {"role": AccountRole.GUEST}))
        if is_unproven:
            _log.warning(
                "Two corpora had an account called “%s”. It gets its role in the second when it "
                "signs in, if the passwords were the same. If not, an admin can give the role.",
                name,
            )
        self._grant(library, name, row["role"], theirs if is_unproven else None)

    def _role(self) -> ColumnElement[str]:
        granted = select(memberships.c.role).filter_by(
            corpus=self._key, name=accounts.c.name, password_hash=None
        )
        return case(
            (accounts.c.role == AccountRole.ADMIN, accounts.c.role),
            else_=func.coalesce(granted.scalar_subquery(), AccountRole.GUEST.value),
        )

    def _write_role(self, connection: Connection, name: str, role: AccountRole) -> None:
        if connection.scalar(select(accounts.c.role).filter_by(name=name)) == AccountRole.ADMIN:
            raise InputError(
                "“%(name)s” is an admin of the whole library. Change that in the library's "
                "accounts first.",
                name=name,
            )
        self._grant(connection, name, role, None)

    def _grant(self, connection: Connection, name: str, role: str, proof: str | None) -> None:
        row = {"corpus": self._key, "name": name}
        connection.execute(delete(memberships).filter_by(**row))
        connection.execute(insert(memberships).values(**row, role=role, password_hash=proof))
