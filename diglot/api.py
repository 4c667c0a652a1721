"""The Python API. The command line is a thin layer over it."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.progress import Progress, silent
from corpus.settings import Settings
from corpus.types import Document, Langs, Metadata

if TYPE_CHECKING:
    from corpus.corpus import Corpus
    from corpus.lookup import Results
    from indexer.pipeline import Pipeline, Report
    from indexer.sources import Skipped


class Diglot:
    """A corpus in a folder. Heavy parts are imported on use, so that searching needs no torch."""

    def __init__(
        self,
        folder: Path | str | None = None,
        *,
        model: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.settings = Settings.from_environment(folder)
        self._model, self._progress = model, progress

    @cached_property
    def corpus(self) -> "Corpus":
        from corpus.corpus import Corpus

        return Corpus(self.settings)

    @property
    def trained_model(self) -> Path:
        """Where `diglot train` leaves the corpus's own model."""
        return self.settings.folder / "model.safetensors"

    @property
    def model(self) -> str | None:
        """The one asked for, else the corpus's own, else None for the one that Diglot ships."""
        own = str(self.trained_model) if self.trained_model.exists() else None
        return self._model or os.environ.get("DIGLOT_MODEL") or own

    @cached_property
    def pipeline(self) -> "Pipeline":
        from indexer.pipeline import Pipeline

        return Pipeline(self.corpus, self.model, self._progress)

    def add(
        self,
        *paths: Path | str,
        langs: Langs | None = None,
        paired: bool = False,
        encoding: str | None = None,
        links: Path | None = None,
        comparable: bool = False,
        dictionary: Path | None = None,
        metadata: Metadata | None = None,
        replace: bool = False,
        on_report: "Callable[[Report | Skipped], None]" = lambda _: None,
    ) -> "list[Report | Skipped]":
        """Add a file of pairs, a folder, or a text and its translation, and index them."""
        from indexer.readers import read
        from indexer.readers.texts import overlay
        from indexer.sources import Skipped

        sources = read(
            [Path(path) for path in paths],
            langs=langs,
            corpus_langs=self.corpus.store.langs(),
            encoding=encoding,
            paired=paired,
            links=links,
            comparable=comparable,
            dictionary=dictionary,
        )
        reports: list[Report | Skipped] = []
        for source in sources:
            if isinstance(source, Skipped):
                reports.append(source)
            else:
                described = overlay(source.metadata, metadata or Metadata(""))
                source = dataclasses.replace(source, metadata=described)
                reports.append(self.pipeline.add(source, replace=replace))
            on_report(reports[-1])
            self.corpus.index.catch_up(self._progress)
        return reports

    def search(self, q: str, **parameters: object) -> "Results":
        """Takes the parameters of /api/v1/search."""
        from corpus.lookup import Search, look_up

        search = Search.parse({"q": q, **parameters})
        self.corpus.langs()
        self.corpus.index.catch_up(self._progress)
        return look_up(self.corpus, search)

    def documents(self) -> list[Document]:
        return self.corpus.store.documents()

    def remove(self, name: str) -> Document:
        """By id or title."""
        from corpus.store.staging import remove

        document = self.corpus.store.document(name)
        remove(self.corpus.store.database, document.id)
        self.corpus.index.catch_up(self._progress)
        return document

    def export(self, format_name: str, *names: str) -> Iterator[str]:
        """The named documents, or all, as the text of a tmx, tsv, pharaoh or jsonl file."""
        from corpus.exports import FORMATS

        langs, store = self.corpus.langs(), self.corpus.store
        documents = [store.document(name) for name in names] or store.documents()
        stored = (pair for document in documents for pair in store.pairs_of(document))
        return FORMATS[format_name](langs, ((s.document, s.pair) for s in stored))

    def realign(self) -> Iterator[Document]:
        """Link again the documents that another model linked, yielding each as it is done."""
        for document in self.pipeline.realign():
            self.update()
            yield document

    def update(self) -> int:
        """Link the pairs that editors changed, and say how many."""
        from corpus.editing.pending import count_pending

        self.corpus.langs()
        if count := count_pending(self.corpus.store.database):
            from indexer.updating import link_pending

            count = link_pending(self.corpus, self.pipeline)
        self.corpus.index.catch_up(self._progress)
        return count

    def reindex(self) -> int:
        """Rebuild the search index from the store, and say how many pairs it holds."""
        self.corpus.langs()
        return self.corpus.index.rebuild(self._progress)
