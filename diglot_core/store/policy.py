"""Who may read a corpus, and how its editors work."""

import secrets
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from diglot_core.model.errors import ConflictError, Offer
from diglot_core.model.saved import Effect, Saved, unchanged
from diglot_core.store import Database
from diglot_core.store.edits.log import EditKey, EditKind, EditLog
from diglot_core.store.queries import read_settings, write_settings
from diglot_core.store.schema import settings


@dataclass(frozen=True)
class Policy:
    secret: str = field(default="", repr=False)
    """Signs cookies. It is made with the first account, so without it there is no editing."""
    private: bool = False
    double_scoring: bool = False


def read_policy(database: Database) -> Policy:
    found = read_settings(database)
    return Policy(found.get("secret", ""), "private" in found, "double_scoring" in found)


def set_policy(
    database: Database, author: str = "", seen: int | None = None, **switches: bool | None
) -> Saved:
    """Sets the switches that are not None. `seen` is the `policy_version` that a page showed."""
    saved = unchanged()
    with database.writing() as connection:
        log, are_on = EditLog(connection), set(connection.scalars(select(settings.c.name)))
        for name, is_on in switches.items():
            if is_on in (None, name in are_on):
                continue
            edit_key = EditKey(EditKind.SETTING, "", name)
            if (last := log.current(edit_key)) and seen is not None and last.id > seen:
                offer = Offer(str(policy_version(log)))
                raise ConflictError(
                    "%(name)s changed this at %(time)s UTC.", offer, **last.signature
                )
            ensure_secret(connection)  # tells a restore that access was set here, and must stay
            write_settings(connection, {name: "on" if is_on else None})
            opens = (Effect.NOW_PUBLIC,) if name == "private" and not is_on else ()
            saved = Saved(
                log.append(author, edit_key, {"on": is_on}), effects=saved.effects + opens
            )
    return saved


def policy_version(log: EditLog) -> int:
    return max((edit.id for edit in log.of_kinds(EditKind.SETTING)), default=0)


def ensure_secret(connection: Connection) -> None:
    if not connection.scalar(select(settings.c.value).where(settings.c.name == "secret")):
        write_settings(connection, {"secret": secrets.token_hex(32)})
