"""API endpoints that take an upload from its files to its published documents."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta, Struct

from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.draft_editing import DraftEditor
from diglot_core.curation.drafts import publish_if_small
from diglot_core.curation.uploads import Uploader
from diglot_core.editing.indexing import index_briefly
from diglot_core.model.roles import AccountRole
from diglot_core.model.schemas import Short
from diglot_core.model.uploads import (
    CHUNK_BYTES,
    MOST_FILES,
    JobProgress,
    ReadOptions,
    Upload,
    UploadedFile,
    UploadState,
)
from diglot_core.store import uploads
from portal.accounts.access import api_post, needs, signed_in
from portal.editing.pair_api import NewSentences
from portal.editing.refusals import worded
from portal.editing.schemas import Count, WriteResult, number_in
from portal.endpoints import PREFIX, typed
from portal.site import current_corpus

blueprint = Blueprint("upload_api", __name__, url_prefix=PREFIX)
_Reading = Annotated[Count, Meta(description="The upload's `reading` that you saw.")]


class NewUpload(Struct, frozen=True):
    files: Annotated[list[UploadedFile], Meta(min_length=1, max_length=MOST_FILES)]
    replaces: Annotated[Short, Meta(description="The id of a document to replace.")] = ""
    like: Annotated[Short, Meta(description="The id of another translation of this text.")] = ""


class NewChunk(Struct, frozen=True):
    file: Annotated[Count, Meta(description="Its place in `files`, from 0.")]
    number: Annotated[
        Count, Meta(description=f"Chunks have {CHUNK_BYTES} bytes, and count from 0.")
    ]
    content: bytes


class NewReading(ReadOptions, frozen=True):
    reading: _Reading = 0


class UploadDetails(DetailsEdit, frozen=True):
    reading: _Reading = 1


class DraftNumber(Struct, frozen=True):
    draft: Count


class UploadStatus(Struct, frozen=True):
    id: str
    state: UploadState
    reading: int
    progress: JobProgress | None
    error: Annotated[str, Meta(description="Why the job of this state failed, if it did.")]


def current_upload(upload_id: str) -> Upload:
    with current_corpus().store.database.reading() as connection:
        return uploads.read(connection, upload_id)


def _uploader() -> Uploader:
    return Uploader(current_corpus().store, signed_in().name)


def _status(upload_id: str) -> UploadStatus:
    upload = current_upload(upload_id)
    error = worded(upload.error) if upload.error else ""
    return UploadStatus(upload.id, upload.state, upload.reading, upload.progress, error)


@api_post(blueprint, "/uploads")
def create(body: NewUpload) -> UploadStatus:
    """Begin an upload. Send its chunks next, and then have it read."""
    most = current_corpus().settings.upload_megabytes
    return _status(_uploader().create(body.files, most, body.replaces, body.like).id)


@blueprint.get("/uploads/<upload_id>")
@needs(AccountRole.EDITOR)
@typed
def status(upload_id: str) -> UploadStatus:
    """How far an upload has come."""
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/chunks")
def receive(body: NewChunk, upload_id: str) -> None:
    """Send one chunk of a file."""
    _uploader().receive(upload_id, body.file, body.number, body.content)


@api_post(blueprint, "/uploads/<upload_id>/read")
def read(body: NewReading, upload_id: str) -> UploadStatus:
    """Have the files read, for the first time or with other options."""
    options = ReadOptions(*(getattr(body, name) for name in ReadOptions.__struct_fields__))
    _uploader().read(upload_id, options, body.reading)
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/align")
def align(body: UploadDetails, upload_id: str) -> UploadStatus:
    """Give the details, and have the texts aligned into drafts."""
    _uploader().align(upload_id, body, body.reading)
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/drafts/<number>/sentences")
def correct(body: NewSentences, upload_id: str, number: str) -> WriteResult:
    """Correct, split, merge, shift or unpair a draft's sentences."""
    database = current_corpus().store.database
    editor = DraftEditor(database, upload_id, number_in(number), signed_in().name)
    return WriteResult(editor.reword(body.pairs, body.texts, body.seen))


@api_post(blueprint, "/uploads/<upload_id>/leave-out")
def leave_out(body: DraftNumber, upload_id: str) -> UploadStatus:
    """Delete one of an upload's drafts."""
    _uploader().leave_out(upload_id, body.draft)
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/publish")
def publish(body: UploadDetails, upload_id: str) -> UploadStatus:
    """Publish the drafts, with any last changes to the details."""
    corpus = current_corpus()
    _uploader().publish(upload_id, body, body.reading)
    publish_if_small(corpus.store.database, current_upload(upload_id))
    index_briefly(corpus)
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/retry")
def retry(upload_id: str) -> UploadStatus:
    """Run a job that failed again."""
    _uploader().retry(upload_id)
    return _status(upload_id)


@api_post(blueprint, "/uploads/<upload_id>/cancel")
def cancel(upload_id: str) -> UploadStatus:
    """Stop an upload's job, and delete its files and drafts."""
    _uploader().cancel(upload_id)
    return _status(upload_id)
