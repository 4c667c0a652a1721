"""The Python API. The command line is a thin layer over it."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diglot_core.model.errors import DiglotError, NotFoundError, UnavailableError
from diglot_core.model.pairs import Document, Langs, Metadata
from diglot_core.model.progress import Progress, silent
from diglot_core.model.settings import Settings

if TYPE_CHECKING:
    from diglot_core.corpus import Corpus
    from diglot_core.curation.documents import Curator
    from diglot_core.matching.similar import SimilarPairs
    from diglot_core.search import Results
    from diglot_core.store.backups.backups import Backups
    from diglot_core.store.backups.differences import Restored
    from diglot_core.store.unpublished import Unpublished
    from indexer.pipeline import Pipeline, Report
    from indexer.pipeline.preview import Preview
    from indexer.sources import Skipped

_SECONDS_BETWEEN_COMMITS = 30
"""Many small documents share one commit of the index."""
_log = logging.getLogger(__name__)


class Diglot:
    """A corpus in a folder. Heavy parts are imported on use, so that searching needs no torch."""

    def __init__(
        self,
        folder: Path | str | None = None,
        *,
        model: str | None = None,
        progress: Progress = silent,
        device: str | None = None,
        workers: int | None = None,
        ray: str | None = None,
    ) -> None:
        self._placement = device, workers, ray
        self.settings = Settings.from_environment(folder)
        self._model, self.progress = model, progress
        self._pipeline: tuple[object, Pipeline] | None = None
        self._warning = ""

    @cached_property
    def corpus(self) -> "Corpus":
        from diglot_core.corpus import Corpus

        return Corpus(self.settings)

    @property
    def trained_model(self) -> Path:
        """The file where `diglot train` saves the corpus's own model."""
        return self.settings.model_file

    @property
    def model(self) -> str | None:
        """The model in use: the one asked for, else the corpus's own, else None (the shipped)."""
        return self.corpus.trained_model.chosen(self._model)

    @property
    def pipeline(self) -> "Pipeline":
        """The import pipeline, rebuilt if the model has changed since it was last used."""
        from indexer.pipeline import Pipeline, Placement

        model = self.model
        version = model, model == str(self.trained_model) and Path(model).stat().st_mtime_ns
        if not self._pipeline or self._pipeline[0] != version:
            placement = Placement(*self._placement)
            self._pipeline = version, Pipeline(self.corpus, model, self.progress, placement)
        return self._pipeline[1]

    def adopt_model(self, path: Path | None) -> Path | None:
        """Make a trained file the corpus's model, or with None go back to the shipped one.

        Returns where the corpus's previous model was saved, if it had one.
        """
        if path:
            from indexer.words.weights import Weights

            Weights.read(path)
        content = path.read_bytes() if path else None
        model = self.corpus.trained_model
        if (old := model.content()) == content:
            return None
        previous = model.set_aside(old) if old else None
        with self.corpus.store.database.writing() as connection:
            model.keep(connection, content)
        return previous

    def add(
        self,
        *paths: Path | str,
        langs: Langs | None = None,
        paired: bool = False,
        encoding: str | None = None,
        links: Path | None = None,
        columns: Sequence[str] = (),
        comparable: bool = False,
        dictionary: Path | None = None,
        metadata: Metadata | None = None,
        replace: bool = False,
        on_report: "Callable[[Report | Skipped], None]" = lambda _: None,
    ) -> "list[Report | Skipped]":
        """Add a file of pairs, a folder, or a text and its translation, and index them."""
        from indexer.pipeline.adding import add_all
        from indexer.readers import read

        sources = read(
            [Path(path) for path in paths],
            langs=langs,
            corpus_langs=self.corpus.store.langs(),
            encoding=encoding,
            paired=paired,
            links=links,
            columns=columns,
            comparable=comparable,
            dictionary=dictionary,
        )
        reports: list[Report | Skipped] = []
        pipeline, due = self.pipeline, time.monotonic() + _SECONDS_BETWEEN_COMMITS
        try:
            for report in add_all(pipeline, sources, metadata or Metadata(""), replace=replace):
                reports.append(report)
                on_report(report)
                if time.monotonic() > due:  # after a failure, retry only at the end
                    due = time.monotonic() + _SECONDS_BETWEEN_COMMITS if self._index() else math.inf
        except DiglotError:
            if reports:  # what was added before a bad file can be searched
                self._index()
            raise
        finally:
            pipeline.runner.close()
        self._index()
        self._purge()
        return reports

    def preview(
        self, *paths: Path | str, metadata: Metadata | None = None, **options: Any
    ) -> "Iterator[Preview | Skipped]":
        """Show how `add` would read files, given its options for reading. Nothing is stored."""
        from indexer.pipeline.preview import previews
        from indexer.readers import read

        corpus_langs = self.corpus.store.langs()
        sources = read([Path(path) for path in paths], corpus_langs=corpus_langs, **options)
        return previews(sources, metadata or Metadata(""), lambda: self.pipeline.aligner)

    def search(self, q: str, **parameters: object) -> "Results":
        """Look up a query, with the parameters of /api/v1/search."""
        from diglot_core.search import Search, look_up

        search = Search.parse({"q": q, **parameters})
        self.catch_up()
        return look_up(self.corpus, search)

    def match(self, sentence: str, **parameters: object) -> "SimilarPairs":
        """Find the pairs nearest to a sentence, with the parameters of /api/v1/matches."""
        from diglot_core.matching.similar import MatchesRequest, find_matches

        request = MatchesRequest.parse({"q": sentence, **parameters})
        self.catch_up()
        return find_matches(self.corpus, request)

    def catch_up(self) -> None:
        """Index what is stored and not yet searchable."""
        self.corpus.langs()
        self.corpus.index.catch_up(self.progress)

    def documents(self, *names: str) -> list[Document]:
        """List the documents with these ids or titles, or all of them."""
        store = self.corpus.store
        return [store.document(name) for name in names] or store.documents()

    def describe(self, name: str, **details: str | int | None) -> Document:
        """Change details of a document, named by its id or title. None or "" clears one."""
        from diglot_core.curation.details import DetailsEdit

        document = self.corpus.store.document(name)
        self._curator().describe(document.id, DetailsEdit(_as_text(details)))
        self._index()
        return self.corpus.store.document(document.id)

    def describe_all(self, **details: str | int | None) -> int:
        """Change details of every document, and say how many of them differed."""
        if not self.corpus.store.langs():
            return 0
        count = self._curator().describe_all(_as_text(details))
        self._index()
        return count

    def remove(self, name: str, *, purge: bool = False) -> Document:
        """Remove a document, named by its id or title. For thirty days it can be recovered.

        With `purge` it is deleted for good at once, even if it was removed earlier.
        """
        curator = self._curator()
        try:
            document = self.corpus.store.document(name)
            curator.remove(document.id)
        except NotFoundError:
            if not (purge and curator.removed(name)):
                raise
            document = self._removed(name).document
        for kept in curator.removed(document.id) if purge else ():
            if kept.document == document:
                curator.purge(kept.import_id)
        self._index()
        self._purge()
        return document

    def removed(self) -> list[Document]:
        """List the documents that can be recovered, the last removed first."""
        return [kept.document for kept in self._curator().removed()]

    def recover(self, name: str) -> Document:
        """Bring back a removed document, named by its id or title, with its editors' work."""
        document_id = self._curator().recover(self._removed(name).import_id)
        self._index()
        return self.corpus.store.document(document_id)

    def export(self, format_name: str, *names: str) -> Iterator[str]:
        """Yield the named documents, or all, as the text of a tmx, tsv, pharaoh or jsonl file."""
        from diglot_core.exports import FORMATS

        langs = self.corpus.langs()
        stored = self.corpus.store.every_pair(self.documents(*names), self.progress, "Exporting")
        return FORMATS[format_name](langs, ((s.document, s.pair) for s in stored))

    def realign(self) -> Iterator[Document]:
        """Link again the documents that another model linked, yielding each as it is done."""
        with closing(self.pipeline.runner):
            for document in self.pipeline.realign():
                self.update()
                yield document

    def update(self) -> int:
        """Link the pairs that editors changed, and say how many."""
        from diglot_core.store.edits.pending import count_pending

        self.corpus.langs()
        if count := count_pending(self.corpus.store.database):
            count = self.pipeline.update()
        self._index()
        return count

    def work(self, library: Path | str | None = None) -> None:
        """Align what editors upload, and link the pairs that they change, until stopped."""
        from diglot.worker import in_library, only, start_worker

        corpora = in_library(Settings.from_environment(library)) if library else only(self.settings)
        start_worker(corpora, model=self._model, placement=self._placement).join()

    def reindex(self) -> int:
        """Rebuild the search index from the store, and say how many pairs it holds."""
        self.corpus.langs()
        return self.corpus.index.rebuild(self.progress)

    def backup(self, path: Path | str, *, force: bool = False) -> None:
        """Write one state of the whole corpus to a file that only its owner can read.

        Unless forced, it replaces no file but an earlier backup of this corpus.
        """
        self._backups().write(Path(path), overwrite=force)

    def restore(self, path: Path | str, *, force: bool = False) -> "Restored":
        """Fill the corpus from a backup, and say what differs. Unless forced, it has to be empty.

        A corpus that has had accounts keeps them as they are now, and a private one stays private.
        """
        restored = self._backups().restore(Path(path), overwrite=force)
        if self.corpus.store.langs():
            self._index(anew=True)
        return restored

    def _curator(self) -> "Curator":
        from diglot_core.curation.documents import Curator

        return Curator(self.corpus.store)

    def _removed(self, name: str) -> "Unpublished":
        """Of several with this name, the one that was removed last."""
        for kept in self._curator().removed(name, most=1):
            return kept
        raise NotFoundError(
            f"No removed document is called “{name}”. `diglot list --removed` shows them all."
        )

    def _purge(self) -> None:
        """Deletes the documents that were removed over thirty days ago, in case no worker runs."""
        from diglot_core.store.unpublished import purge

        if self.corpus.store.database.exists():
            purge(self.corpus.store.database)

    def _backups(self) -> "Backups":
        from diglot_core.store.backups.backups import Backups

        return Backups(self.settings, self.corpus.store.database, self.progress)

    def _index(self, *, anew: bool = False) -> bool:
        """Update the index. If the search server is down, warn and return False."""
        index, warning = self.corpus.index, ""
        try:
            (index.rebuild if anew else index.catch_up)(self.progress)
        except UnavailableError as error:
            if not self.settings.search_url:
                raise
            warning = (
                f"{error}\nThe work is stored and will be indexed later: by a running portal once "
                "the server is back, or by the next command."
            )
            if warning != self._warning:
                _log.warning("%s", warning)
        self._warning = warning
        return not warning


def _as_text(details: dict[str, str | int | None]) -> dict[str, str]:
    return {name: "" if value is None else str(value) for name, value in details.items()}
