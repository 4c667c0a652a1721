"""What the worker does. The pipeline is imported on use, so that an idle worker stays small."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from diglot_core.model.settings import Settings
from indexer.jobs.job import RunningJob

if TYPE_CHECKING:
    from indexer.pipeline import Pipeline
    from indexer.words.aligner import Aligner

_MODELS_HELD = 2
_loading = Lock()
_log = logging.getLogger(__name__)


class Tasks:
    def __init__(
        self, model: str | None, placement: tuple[str | None, int | None, str | None]
    ) -> None:
        self._model, self._placement = model, placement
        self.has_run = False

    def preview(self, job: RunningJob) -> None:
        with self._pipeline(job.settings) as pipeline:
            from indexer.jobs.previewing import preview

            preview(job, pipeline)

    def align(self, job: RunningJob) -> None:
        with self._pipeline(job.settings) as pipeline:
            from indexer.jobs.aligning import align

            align(job, pipeline)

    def publish(self, job: RunningJob) -> None:
        from diglot_core.curation.drafts import publish_next, totals

        with job.database.reading() as connection:
            done = job.upload.published
            report = job.tracker(done + totals(connection, job.upload).documents)
        while publish_next(job.database, job.upload.id, wait=True):
            report(done := done + 1)

    def link_edits(self, settings: Settings) -> bool:
        with self._pipeline(settings) as pipeline:
            _log.info("%s: changed pairs linked: %d.", settings.folder.name, pipeline.update())
        return True

    @contextmanager
    def _pipeline(self, settings: Settings) -> Iterator["Pipeline"]:
        with _loading:  # torch and transformers cannot be imported by two threads at once
            from diglot_core.corpus import Corpus
            from indexer.pipeline import Pipeline, Placement

        self.has_run = True
        corpus = Corpus(settings)
        model = corpus.trained_model.chosen(self._model)
        pipeline = Pipeline(corpus, model, placement=Placement(*self._placement), load=_shared)
        with closing(corpus.store.database), closing(pipeline.runner):
            yield pipeline


def _shared(model: str | None, device: str | None) -> "Aligner":
    """Loads a model once for all corpora and both threads, and again if its file has changed."""
    with _loading:
        is_file = model is not None and Path(model).is_file()
        return _load(model, device, Path(model or "").stat().st_mtime_ns if is_file else 0)


@lru_cache(_MODELS_HELD)
def _load(model: str | None, device: str | None, _version: int) -> "Aligner":
    from indexer.words.aligner import load_aligner

    return load_aligner(model, device)
