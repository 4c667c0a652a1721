"""A folder of corpora that one portal serves, with shared accounts."""

import os
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from diglot_core.model.errors import InputError
from diglot_core.model.settings import LIBRARY_HOME, Settings
from diglot_core.store import Database
from diglot_core.store.about import MAX_LENGTHS, About, write_about
from diglot_core.store.edits.log import EditLog
from diglot_core.store.policy import set_policy
from diglot_core.system.files import make_private_folder
from diglot_core.system.folder import STORE

RESERVED = frozenset(
    ("accounts", "api", "claim", "healthz", "new", "password", "search", "sign-in", "static")
)
"""The library's own addresses."""
_NAME = re.compile(r"\w[\w.-]*")
_NEW_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


class Library:
    def __init__(self, settings: Settings) -> None:
        """`settings.folder` holds the corpora, and the other settings apply to each of them."""
        self._settings, self.folder = settings, settings.folder
        self.home = self._settings_of(LIBRARY_HOME)
        if settings.database_url:
            raise InputError(
                "A library keeps each corpus in its folder. Unset DIGLOT_DATABASE_URL, or serve "
                "that database's corpus without --library."
            )
        if (self.folder / STORE).exists():
            raise InputError(
                "%(folder)s is one corpus. A library is the folder that holds such folders.",
                folder=self.folder,
            )
        make_private_folder(self.home.folder)

    def corpora(self) -> dict[str, Settings]:
        """By name, which is that of the folder and the first part of the address."""
        return {name: self._settings_of(name) for name in self._folders() if _is_served(name)}

    def find(self, name: str) -> Settings | None:
        is_there = _is_served(name) and os.path.isfile(self.folder / name / STORE)  # noqa: PTH113
        return self._settings_of(name) if is_there else None

    def unserved(self) -> list[str]:
        """The corpora whose folders' names cannot be addresses."""
        return [name for name in self._folders() if not _is_served(name) and name[0] != "."]

    def create(self, name: str, title: str, author: str, *, private: bool) -> Settings:
        """Makes an empty corpus. It appears whole, so a private one is never public."""
        if not _NEW_NAME.fullmatch(name):
            raise InputError("An address is up to 40 small Latin letters, digits and hyphens.")
        settings = self._settings_of(name)
        taken = InputError("The address “%(name)s” is taken.", name=name)
        if name in RESERVED or os.path.lexists(settings.folder):
            raise taken
        with TemporaryDirectory(prefix=".new-", dir=self.folder) as scratch:
            with closing(Database(Settings(Path(scratch, name)))) as database:
                set_policy(database, author, private=private)
                with database.writing() as connection:
                    about = About(" ".join(title.split())[: MAX_LENGTHS["name"]])
                    write_about(EditLog(connection), author, about)
            try:
                Path(scratch, name).rename(settings.folder)
            except OSError as error:
                raise taken from error
        return settings

    def _folders(self) -> list[str]:
        return sorted(store.parent.name for store in self.folder.glob(f"*/{STORE}"))

    def _settings_of(self, name: str) -> Settings:
        return replace(self._settings, folder=self.folder / name)


def _is_served(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name not in RESERVED
