"""The long job: aligns an upload's documents, and keeps each as a draft. It can be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager

from diglot_core.curation.drafts import already_there, flagged
from diglot_core.model.details import overlay
from diglot_core.model.errors import InputError
from diglot_core.model.progress import Advance
from diglot_core.model.uploads import UploadState
from diglot_core.store import schema, unpublished
from diglot_core.store.imports import ImportDraft
from diglot_core.store.publishing import free_id
from diglot_core.store.queries import read_document
from diglot_core.store.unpublished import Contents, DraftReport
from indexer.jobs.job import JobCancelledError, RunningJob
from indexer.jobs.upload_sources import duplicate_prefix, known_as, omissions, sources_of
from indexer.pipeline import Pipeline
from indexer.pipeline.reading import CheckedSource, read
from indexer.sources import Skipped, Source

_LISTED_SLIPS = 100


def align(job: RunningJob, pipeline: Pipeline) -> None:
    store, upload, skipped = pipeline.corpus.store, job.upload, list[Skipped]()
    progress = _UploadProgress(job)
    pipeline.progress = progress
    titles: dict[str, str] = {}
    for source in sources_of(store, upload):
        if isinstance(source, Skipped):
            skipped.append(source)
            continue
        checked, title = read(source), source.metadata.title
        progress.document_end += checked.units_before(checked.size)
        same = known_as(store, upload, source, checked)
        try:
            if same_title := same.metadata.title if same else titles.get(checked.content_hash):
                raise already_there(same_title)
            _make_draft(job, pipeline, source, checked)
            titles[checked.content_hash] = title
        except InputError as error:
            if upload.has_one_document:
                raise
            skipped.append(Skipped.because(title, error))
    job.save(state=UploadState.READY, skipped=omissions(skipped), progress=None)


def _make_draft(
    job: RunningJob, pipeline: Pipeline, source: Source, checked: CheckedSource
) -> None:
    database, upload, content_hash = job.database, job.upload, checked.content_hash
    with database.reading() as connection:
        its_import = schema.imports.c.content_hash == content_hash
        if unpublished.owned_by(connection, upload.owner_key, its_import):
            return  # an earlier run finished it
        old = read_document(connection, upload.replaces)
    title = upload.details.get("title", source.metadata.title)
    document_id = upload.replaces or free_id(database, content_hash, title, "")
    signature = pipeline.aligner.signature
    draft = ImportDraft(database, document_id, content_hash, signature, upload.owner_key)
    try:
        findings = pipeline.stage(checked, draft, title, old)
    except JobCancelledError:
        pipeline.forget(checked)
        raise
    report = DraftReport(
        *flagged(database, draft.id),
        slips=[place for place, rows in findings.slips.items() if rows][:_LISTED_SLIPS],
        skipped=omissions(checked.still_skipped(findings.moved)),
    )
    metadata = overlay(source.metadata, old.metadata if old else None)
    prefix = duplicate_prefix(upload, source, checked)
    contents = Contents(draft.document_id, metadata, source.langs, prefix, report=report)
    draft.keep(upload.author, contents)
    pipeline.forget(checked)


class _UploadProgress:
    """Turns the pipeline's progress through each document into progress through the upload."""

    def __init__(self, job: RunningJob) -> None:
        self._job, self._is_in_document = job, False
        self._report = job.tracker(job.upload.preview.units if job.upload.preview else 0)
        self.document_end = 0

    @contextmanager
    def __call__(self, task: str, total: int, unit: str) -> Iterator[Advance]:
        # Comparable texts have long steps before their first pair, each with a count of its own.
        is_step = self._is_in_document
        report = self._job.tracker(total, is_whole_job=False) if is_step else self._report
        done = 0 if is_step else self.document_end - total

        def advance(steps: int) -> None:
            nonlocal done
            report(done := done + steps)

        self._is_in_document = True
        try:
            report(done)
            yield advance
        finally:
            self._is_in_document = is_step
