"""What an editor does with an upload: send it, have it read and aligned, publish or cancel it."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.files import has_arrived, write_chunk
from diglot_core.model.details import details_of
from diglot_core.model.errors import ConflictError, InputError
from diglot_core.model.pairs import Metadata
from diglot_core.model.uploads import ReadOptions, Upload, UploadedFile, UploadState
from diglot_core.readers.limits import MEGABYTE
from diglot_core.store import Store, schema, unpublished, uploads
from diglot_core.store.document_history import utc_now
from diglot_core.store.queries import read_document

_SHARED_BY_TRANSLATIONS = "title", "author", "genre", "original"
_ORDER = list(UploadState)


class Uploader:
    """Each step may be asked for twice. `reading` is the `Upload.reading` that a page showed."""

    def __init__(self, store: Store, author: str) -> None:
        self._store, self._database, self._author = store, store.database, author

    def create(
        self, files: Sequence[UploadedFile], most_megabytes: int, replaces: str = "", like: str = ""
    ) -> Upload:
        if sum(file.size for file in files) > most_megabytes * MEGABYTE:
            raise InputError(
                "One upload may hold up to %(most)s MB. Send fewer files, or pack them as a zip.",
                most=most_megabytes,
            )
        other = self._store.document(like) if like else None
        model = details_of(other.metadata) if other else {}
        now = utc_now()
        upload = Upload(
            *(secrets.token_hex(6), now, self._author, _with_safe_names(files), now, self._author),
            replaces=replaces and self._store.document(replaces).id,
            like=other.id if other else "",
            details={name: model[name] for name in _SHARED_BY_TRANSLATIONS if model.get(name)},
        )
        with self._database.writing() as connection:
            uploads.create(connection, upload)
        return upload

    def receive(self, upload_id: str, file: int, number: int, content: bytes) -> None:
        with self._changing(upload_id) as (connection, upload):
            _require(upload, upload.state == UploadState.RECEIVING)
            write_chunk(connection, upload, file, number, content)

    def read(self, upload_id: str, options: ReadOptions, reading: int) -> None:
        """Queues the files to be read: for the first time, or with other options."""
        with self._changing(upload_id) as (connection, upload):
            if (upload.reading, upload.options) == (reading + 1, options):
                return
            may_read = upload.error or _ORDER.index(upload.state) < _ORDER.index(
                UploadState.ALIGNING
            )
            _require(upload, bool(may_read) and upload.reading == reading)
            if not has_arrived(connection, upload):
                raise InputError("Not all of the files have arrived. Add them again.")
            uploads.discard_drafts(connection, upload)
            anew = {"options": options, "reading": reading + 1, "preview": None}
            self._move(connection, upload, UploadState.READING, **anew)

    def align(self, upload_id: str, edit: DetailsEdit, reading: int) -> None:
        """Takes the details, and queues the long job."""
        self._advance(upload_id, edit, reading, UploadState.PREVIEWED)

    def publish(self, upload_id: str, edit: DetailsEdit, reading: int) -> None:
        """Takes the last changes to the details, and queues the drafts to be published."""
        self._advance(upload_id, edit, reading, UploadState.READY)

    def retry(self, upload_id: str) -> None:
        with self._changing(upload_id) as (connection, upload):
            if upload.error:
                self._move(connection, upload, upload.state)

    def cancel(self, upload_id: str) -> None:
        """Stops its job, and deletes its files and drafts."""
        with self._changing(upload_id) as (connection, upload):
            if upload.state != UploadState.CANCELLED:
                _require(upload, upload.state != UploadState.PUBLISHED)
                uploads.discard_drafts(connection, upload)
                self._move(connection, upload, UploadState.CANCELLED)
        uploads.delete_spent_files(self._database)

    def leave_out(self, upload_id: str, number: int) -> None:
        """Deletes one draft of several."""
        with self._changing(upload_id) as (connection, upload):
            _require(upload, upload.state == UploadState.READY)
            its_import = (
                schema.imports.c.document_id == upload.owner_key,
                schema.imports.c.id == number,
            )
            unpublished.discard(connection, *its_import)

    def _advance(self, upload_id: str, edit: DetailsEdit, reading: int, start: UploadState) -> None:
        with self._changing(upload_id) as (connection, upload):
            place, expected = _ORDER.index(upload.state), _ORDER.index(start)
            is_live = upload.state != UploadState.CANCELLED
            _require(upload, is_live and upload.reading == reading and place >= expected)
            shown = shown_details(connection, upload)
            given = edit.accepted(shown, upload.signature)
            details = upload.details | given
            if place == expected:
                self._move(connection, upload, _ORDER[place + 1], details=details)
            elif shown | given != shown:
                _require(upload, place <= _ORDER.index(UploadState.READY))
                uploads.save(connection, self._signed(replace(upload, details=details)))

    def _move(self, connection: Connection, upload: Upload, to: UploadState, **fields: Any) -> None:
        moved = replace(
            upload, state=to, attempts=0, furthest=0, progress=None, error=None, **fields
        )
        uploads.save(connection, self._signed(moved))

    def _signed(self, upload: Upload) -> Upload:
        return replace(upload, changed=utc_now(), changed_by=self._author)

    @contextmanager
    def _changing(self, upload_id: str) -> Iterator[tuple[Connection, Upload]]:
        with self._database.writing() as connection:
            yield connection, uploads.read(connection, upload_id)


def shown_details(connection: Connection, upload: Upload) -> dict[str, str]:
    """What its form shows. For several documents, an empty field leaves each one's own value."""
    metadata = Metadata("")
    if old := upload.replaces and read_document(connection, upload.replaces):
        metadata = old.metadata
    elif upload.preview and upload.has_one_document:
        metadata = upload.preview.first[0].metadata
    return details_of(metadata) | upload.details


def _require(upload: Upload, is_allowed: bool) -> None:
    if not is_allowed:
        raise ConflictError(
            "This upload has moved on: %(name)s changed it at %(time)s UTC. Reload the page.",
            None,
            **upload.signature,
        )


def _with_safe_names(files: Sequence[UploadedFile]) -> list[UploadedFile]:
    """Drops folders and control characters from the names, and numbers any that repeat."""
    sizes: dict[str, int] = {}
    for file in files:
        name = re.sub(r".*[/\\]|[\x00-\x1f]", "", file.name).strip(". ") or "file"
        stem, dot, ending = name.partition(".")
        numbered = (f"{stem} ({number}){dot}{ending}" for number in range(2, len(files) + 2))
        sizes[next(n for n in numbered if n not in sizes) if name in sizes else name] = file.size
    return [UploadedFile(name, size) for name, size in sizes.items()]
