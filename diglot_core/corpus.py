"""One language pair in one folder: its store, and the index that copies it."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from diglot_core.index.columns.files import ColumnStore
from diglot_core.index.engines.base import Engine
from diglot_core.index.fields import SCHEMA
from diglot_core.index.updater import LOCKS, IndexUpdater
from diglot_core.languages import Languages, languages
from diglot_core.model.errors import EmptyCorpusError, UnavailableError
from diglot_core.model.pairs import Langs
from diglot_core.model.settings import Settings
from diglot_core.store import Database, Store
from diglot_core.store.accounts import Accounts
from diglot_core.store.edits.entries import EntryEditsCache
from diglot_core.store.memberships import LibraryAccounts, Memberships, library_database
from diglot_core.store.packing import digest
from diglot_core.store.policy import Policy, read_policy
from diglot_core.store.trained_model import TrainedModel
from diglot_core.system.folder import protect


class Corpus:
    """Opening one makes no file. The folder appears when the first document is added."""

    hidden_documents: tuple[str, ...] = ()
    """In the visitors' view of a corpus, the ids of the documents that it leaves out."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        protect(settings.folder)
        # Machines that share a store each keep their own embedded index.
        self.store = Store(Database(settings, local_locks=() if settings.search_url else LOCKS))
        self.columns = ColumnStore(settings.folder / "columns", SCHEMA, self.languages)
        self.trained_model = TrainedModel(settings, self.store.database)
        self.curations = EntryEditsCache(self.store.database)

    @cached_property
    def engine(self) -> Engine:
        if self.settings.search_url:
            from diglot_core.index.engines.elastic import ElasticEngine

            return ElasticEngine(self.settings, self.store.id, SCHEMA)
        from diglot_core.index.engines.embedded import EmbeddedEngine

        return EmbeddedEngine(self.settings.folder / "index", SCHEMA)

    @cached_property
    def index(self) -> IndexUpdater:
        return IndexUpdater(self.settings, self.store, self.engine, self.columns)

    @cached_property
    def accounts(self) -> Accounts:
        """Its own, or those of the library that it is in."""
        database, home = self.store.database, self.settings.library_home
        if home is None:
            return Accounts(database)
        if home == self.settings.folder:
            return LibraryAccounts(database)
        # Neither a copy of its folder nor a new corpus of the same name gets its roles.
        key = digest(self.settings.folder.name, self.store.id())
        shared = Memberships(library_database(replace(self.settings, folder=home)), key)
        with suppress(UnavailableError):  # a read-only corpus keeps its accounts, unused
            shared.adopt(database)
        return shared

    def policy(self) -> Policy:
        """Its `secret` is that of its accounts, so one cookie serves a whole library."""
        own, keeper = read_policy(self.store.database), self.accounts.database
        return (
            own
            if keeper is self.store.database
            else replace(own, secret=read_policy(keeper).secret)
        )

    def langs(self) -> Langs:
        langs = self.store.langs()
        if langs is None:
            raise EmptyCorpusError("The corpus is empty.").in_terminal(
                "Add a text and its translation with `diglot add book.ru.txt book.zh.txt`, "
                "or name another folder with --corpus."
            )
        return langs

    def languages(self) -> Languages:
        return languages(self.langs())
