"""Describes, removes and recovers documents, for the portal and the command line alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, or_

from diglot_core.curation.details import DetailsEdit, checked_details
from diglot_core.curation.drafts import already_there
from diglot_core.model.details import Details, details_of, with_details
from diglot_core.model.errors import ConflictError, InputError, NotFoundError, UnavailableError
from diglot_core.model.pairs import Document
from diglot_core.store import Store, imports, publishing, schema, unpublished
from diglot_core.store.document_history import DocumentAction, events, record
from diglot_core.store.late_publishing import publish_kept
from diglot_core.store.queries import read_document, read_document_with, read_documents
from diglot_core.store.unpublished import REMOVED, Unpublished


class Curator:
    """`author` is an account's name. The command line has none, and waits for busy documents."""

    def __init__(self, store: Store, author: str = "") -> None:
        self._store, self._database, self._author = store, store.database, author

    def describe(self, document_id: str, edit: DetailsEdit) -> bool:
        """Changes some of a document's details, and returns whether any differed."""
        with self._database.writing() as connection:
            document = _published(connection, document_id)
            details = edit.accepted(details_of(document.metadata), _last(connection, document_id))
            return bool(self._set(connection, [document], details))

    def describe_all(self, details: Details) -> int:
        """Changes details of every document at once, and returns how many differed."""
        details = checked_details(details)
        if "title" in details:
            raise InputError("A title belongs to one document. Name that document.")
        with self._database.writing() as connection:
            return self._set(connection, read_documents(connection), details)

    def remove(self, document_id: str, version: str = "") -> bool:
        """`version` is the content hash that the editor's page was made for."""
        with self._database.reading() as connection:
            if not (document := read_document(connection, document_id)):
                return False
            signature = _last(connection, document_id)
        if version and version != self._store.content_hash(document):
            raise ConflictError("%(name)s changed this at %(time)s UTC.", None, **signature)
        with _unless_busy():
            imports.remove(self._database, document_id, self._author, wait=not self._author)
        return True

    def removed(self, name: str = "", start: int = 0, most: int | None = None) -> list[Unpublished]:
        """What can be brought back, newest first: all of it, or by an id or title."""
        if not self._database.exists():
            return []
        columns, conditions = schema.unpublished.c, [unpublished.is_fresh()]
        conditions += [or_(columns.document_id == name, columns.title == name)] if name else []
        with self._database.reading() as connection:
            return unpublished.owned_by(connection, REMOVED, *conditions, start=start, most=most)

    def recover(self, number: int) -> str:
        """Brings a removed document back, with its editors' work, and returns its id."""
        with self._database.reading() as connection:
            lock = f"document-{_removed(connection, number).document.id}"
        with (
            _unless_busy(),
            self._database.lock(lock, wait=not self._author),
            self._database.writing() as connection,
        ):
            kept = _removed(connection, number)
            if same := read_document_with(connection, kept.content_hash):
                raise already_there(same.metadata.title)
            return publish_kept(connection, kept, kept.document.metadata, self._author)

    def purge(self, number: int) -> None:
        """Deletes a removed document for good, before its time."""
        with self._database.writing() as connection:
            document = _removed(connection, number).document
            unpublished.discard(connection, schema.imports.c.id == number)
            event = document.id, document.metadata, document.metadata
            record(connection, self._author, DocumentAction.PURGED, [event])
        unpublished.purge(self._database)

    def _set(self, connection: Connection, documents: Sequence[Document], details: Details) -> int:
        both = {
            each.id: (each.metadata, with_details(each.metadata, details)) for each in documents
        }
        changed = {key: b for key, b in both.items() if details_of(b[0]) != details_of(b[1])}
        publishing.set_metadata(connection, changed, self._author)
        return len(changed)


@contextmanager
def _unless_busy() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise UnavailableError(
            "This document is being imported again. Try when that is done."
        ) from None


def _published(connection: Connection, document_id: str) -> Document:
    if document := read_document(connection, document_id):
        return document
    raise NotFoundError("The corpus no longer has this document. Reload the page.")


def _removed(connection: Connection, number: int) -> Unpublished:
    conditions = schema.imports.c.id == number, unpublished.is_fresh()
    for kept in unpublished.owned_by(connection, REMOVED, *conditions):
        return kept
    raise NotFoundError("This document has been brought back already, or deleted for good.")


def _last(connection: Connection, document_id: str) -> dict[str, str]:
    """Who changed the document last, and when."""
    for event in events(connection, document_id):
        return event.signature
    return {"name": "diglot", "time": "?"}
