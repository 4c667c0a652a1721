"""One language pair in one folder: its store, and the index that copies it."""

from functools import cached_property

from diglot_core.index.columns.files import ColumnStore
from diglot_core.index.engines.base import Engine
from diglot_core.index.fields import SCHEMA
from diglot_core.index.updater import LOCKS, IndexUpdater
from diglot_core.languages import Languages, languages
from diglot_core.model.errors import EmptyCorpusError
from diglot_core.model.pairs import Langs
from diglot_core.model.settings import Settings
from diglot_core.store import Database, Store
from diglot_core.store.edits.entries import EntryEditsCache
from diglot_core.store.trained_model import TrainedModel
from diglot_core.system.folder import protect


class Corpus:
    """Opening one makes no file. The folder appears when the first document is added."""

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
