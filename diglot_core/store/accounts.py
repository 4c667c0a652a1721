"""Accounts, roles and passwords."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Connection, delete, insert, select, true, update
from werkzeug.security import check_password_hash, generate_password_hash

from diglot_core.model.errors import ConflictError, InputError, NotFoundError, Offer
from diglot_core.model.roles import AccountRole
from diglot_core.store import Database
from diglot_core.store.policy import ensure_secret
from diglot_core.store.schema import accounts, memberships

SHORTEST_PASSWORD = 10
_NAME = re.compile(r"\w[\w.@-]{0,39}")


@dataclass(frozen=True)
class Account:
    name: str
    role: AccountRole
    password_hash: str = field(default="", repr=False)
    stamp: str = field(default="", repr=False)
    """The token that identifies the account in a cookie. Changing it ends all its sessions."""
    has_token: bool = False

    def has_role(self, least: str) -> bool:
        order = list(AccountRole)
        return order.index(self.role) >= order.index(AccountRole(least))


class Accounts:
    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Account]:
        return self._where(true())

    def has_admin(self) -> bool:
        return any(account.role == AccountRole.ADMIN for account in self.all())

    def named(self, name: str) -> Account:
        return self._where(self._existing(name))[0]

    def stamped(self, stamp: str) -> Account | None:
        return next(iter(self._where(accounts.c.stamp == stamp)), None)

    def with_token(self, token: str) -> Account | None:
        return next(iter(self._where(accounts.c.token_hash == _hashed(token))), None)

    def new_token(self, name: str) -> str:
        """Replaces the account's API token. Only its hash is stored."""
        token = secrets.token_hex(20)
        self._change(name, token_hash=_hashed(token))
        return token

    def revoke_token(self, name: str) -> None:
        self._change(name, token_hash=None)

    def authenticate(self, name: str, password: str) -> Account | None:
        for account in self._where(accounts.c.name == normal_name(name)):
            return account if check_password_hash(account.password_hash, password) else None
        generate_password_hash(password)  # so that an unknown name takes as long
        return None

    def add(self, name: str, role: AccountRole, password: str) -> None:
        name = normal_name(name)
        if not _NAME.fullmatch(name):
            raise InputError("A name is up to 40 letters, digits and the marks . @ - _")
        credentials = _credentials(password)
        with self.database.writing() as connection:
            if connection.scalar(select(accounts.c.name).where(accounts.c.name == name)):
                raise InputError("There is already an account called “%(name)s”.", name=name)
            ensure_secret(connection)
            row = {"name": name, "role": AccountRole.GUEST, **credentials}
            connection.execute(insert(accounts).values(row))
            self._write_role(connection, name, role)

    def set_role(self, name: str, role: AccountRole, seen: AccountRole | None = None) -> bool:
        """Returns whether the role changed. `seen` is the role that the admin's page showed."""
        named = self._existing(name)
        with self.database.writing() as connection:
            now = connection.scalar(select(self._role()).where(named))
            if now is None or role in (now, seen):
                return False
            if seen not in (None, now):
                raise ConflictError(
                    "This account's role has changed. It is now: %(role)s.",
                    Offer(now),
                    role=AccountRole(now),
                )
            self._write_role(connection, normal_name(name), role)
        return True

    def set_password(self, name: str, password: str) -> None:
        self._change(name, token_hash=None, **_credentials(password))

    def sign_out(self, name: str) -> None:
        self._change(name, stamp=secrets.token_hex(16))

    def remove(self, name: str) -> None:
        """Deletes an account. Its edits stay, under its name."""
        named = self._existing(name)
        with self.database.writing() as connection:
            connection.execute(delete(accounts).where(named))
            connection.execute(delete(memberships).filter_by(name=normal_name(name)))

    def _role(self) -> ColumnElement[str]:
        return accounts.c.role

    def _write_role(self, connection: Connection, name: str, role: AccountRole) -> None:
        connection.execute(update(accounts).filter_by(name=name).values(role=role))

    def _change(self, name: str, **values: str | None) -> None:
        named = self._existing(name)
        with self.database.writing() as connection:
            connection.execute(update(accounts).where(named).values(**values))

    def _existing(self, name: str) -> ColumnElement[bool]:
        named = accounts.c.name == normal_name(name)
        if not self._where(named):
            raise NotFoundError("No account is called “%(name)s”.", name=name)
        return named

    def _where(self, condition: ColumnElement[bool]) -> list[Account]:
        if not self.database.exists():
            return []
        with self.database.reading() as connection:
            query = select(accounts, self._role().label("held")).where(condition)
            return [
                Account(r.name, AccountRole(r.held), r.password_hash, r.stamp, bool(r.token_hash))
                for r in connection.execute(query.order_by(accounts.c.name))
            ]


def normal_name(name: str) -> str:
    return name.strip().lower()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _credentials(password: str) -> dict[str, str]:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(
            "A password needs at least %(number)s characters.", number=SHORTEST_PASSWORD
        )
    return {"password_hash": generate_password_hash(password), "stamp": secrets.token_hex(16)}
