"""A folder of corpora that one portal serves, with shared accounts."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from sqlalchemy import func, select

from diglot_core.model.errors import InputError
from diglot_core.model.settings import LIBRARY_HOME, Settings
from diglot_core.store import Database
from diglot_core.store.about import MAX_LENGTHS, About, write_about
from diglot_core.store.backends.base import SCHEMA_PREFIX
from diglot_core.store.database import REVISION
from diglot_core.store.edits.log import EditLog
from diglot_core.store.memberships import library_database
from diglot_core.store.policy import ensure_secret
from diglot_core.store.queries import write_settings
from diglot_core.system.files import make_private_folder, version_of
from diglot_core.system.folder import STORE

RESERVED = frozenset(
    ("accounts", "api", "claim", "healthz", "new", "password", "search", "sign-in", "static")
)
"""The library's own addresses."""
_NAME = re.compile(r"\w[\w.-]*")
_NEW_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
_SCHEMAS = (
    "SELECT nspname, pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = "
    "relnamespace WHERE relname = 'alembic_version'"
)


class Library:
    def __init__(self, settings: Settings) -> None:
        """`settings.folder` holds the corpora, and the other settings apply to each of them."""
        self._settings, self.folder = settings, settings.folder
        self.home = self.settings_of(LIBRARY_HOME)
        if (self.folder / STORE).exists():
            raise InputError(
                "%(folder)s is one corpus. A library is the folder that holds such folders.",
                folder=self.folder,
            )
        if settings.database_url and not self.home.folder.exists():
            self._check_database()
        make_private_folder(self.home.folder)

    def corpora(self) -> dict[str, Settings]:
        """By name, which is that of the folder and the first part of the address."""
        names = self._schemas() if self._settings.database_url else self._folders()
        return {name: self.settings_of(name) for name in sorted(names) if _is_served(name)}

    def identity(self, name: str) -> int | None:
        """None if there is no such corpus. It changes if another takes the same name."""
        if not _is_served(name):
            return None
        if self._settings.database_url:
            return self._schemas().get(name)
        store = version_of(self.folder / name / STORE)
        return store.inode if store else None

    def settings_of(self, name: str) -> Settings:
        return replace(self._settings, folder=self.folder / name)

    def problems(self) -> Iterator[str]:
        """Why any corpus in the folder is not served."""
        for name in self._folders():
            if self._settings.database_url and not self.identity(name):
                yield f"“{name}” is not in the database. Move it there with backup and restore."
            elif not _is_served(name) and name != LIBRARY_HOME:
                yield f"“{name}” cannot be an address, and is not served. Rename its folder."

    def create(self, name: str, title: str, author: str, *, private: bool) -> None:
        """Makes an empty corpus in one transaction, so that a private one is never public."""
        if not _NEW_NAME.fullmatch(name):
            raise InputError("An address is up to 40 small Latin letters, digits and hyphens.")
        settings = self.settings_of(name)
        taken = InputError("The address “%(name)s” is taken.", name=name)
        if name in RESERVED or self.identity(name) or os.path.lexists(settings.folder):
            raise taken
        with closing(Database(settings)) as database, database.at_revision(REVISION) as connection:
            if (log := EditLog(connection)).last_number():  # another request has just made it
                raise taken
            ensure_secret(connection)
            write_settings(connection, {"private": "on" if private else None})
            write_about(log, author, About(" ".join(title.split())[: MAX_LENGTHS["name"]]))

    def _folders(self) -> list[str]:
        return [store.parent.name for store in self.folder.glob(f"*/{STORE}")]

    def _schemas(self) -> dict[str, int]:
        found = library_database(self.home).peek(_SCHEMAS)
        return {n.removeprefix(SCHEMA_PREFIX): i for n, i in found if n.startswith(SCHEMA_PREFIX)}

    def _check_database(self) -> None:
        """Once the folder is a library, commands there no longer reach a database's one corpus."""
        with closing(Database(self.home)) as whole, whole.backend.connect() as connection:
            if connection.scalar(select(func.to_regclass("alembic_version"))):
                raise InputError("The database holds one corpus. Give a library its own database.")


def _is_served(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name not in RESERVED
