"""One language pair in one folder: its store, and the index that copies it."""

from functools import cached_property

from corpus.editing.curation import Curations
from corpus.engines.base import Engine
from corpus.errors import EmptyCorpusError
from corpus.folder import protect
from corpus.index.fields import LAYOUT
from corpus.index.sync import LOCKS, Sync
from corpus.languages import Languages, languages
from corpus.settings import Settings
from corpus.store import Database, Store
from corpus.store.model import TrainedModel
from corpus.types import Langs


class Corpus:
    """Opening one makes no file. The folder appears when the first document is added."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        protect(settings.folder)
        # Machines that share a store each keep their own embedded index.
        self.store = Store(Database(settings, local_locks=() if settings.search_url else LOCKS))
        self.trained_model = TrainedModel(settings, self.store.database)
        self.curations = Curations(self.store.database)

    @cached_property
    def engine(self) -> Engine:
        if self.settings.search_url:
            from corpus.engines.elastic import ElasticEngine

            return ElasticEngine(self.settings, self.store.id, LAYOUT)
        from corpus.engines.embedded import EmbeddedEngine

        return EmbeddedEngine(self.settings.folder / "index", LAYOUT)

    @cached_property
    def index(self) -> Sync:
        return Sync(self.settings, self.store, self.engine)

    def langs(self) -> Langs:
        langs = self.store.langs()
        if langs is None:
            raise EmptyCorpusError(
                "The corpus is empty. Add a text and its translation with "
                "`diglot add book.ru.txt book.zh.txt`, or name another folder with --corpus."
            )
        return langs

    def languages(self) -> Languages:
        return languages(self.langs())
