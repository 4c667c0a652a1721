"""Whole documents that nobody can search: drafts, and removed ones that can be brought back.

Their pairs stay in an import that no row of `documents` points to, so every query passes them by.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from diglot_core.model.pairs import Document, Langs, Metadata
from diglot_core.model.uploads import Omissions
from diglot_core.store.database import Database
from diglot_core.store.document_history import utc_now
from diglot_core.store.schema import corrections, documents, imports, pairs, unpublished

KEPT_FOR = timedelta(days=30)
REMOVED, _DISCARDED = "removed", "discarded"
"""Values of `imports.document_id` for imports that belong to no document."""
UNPUBLISHED_IMPORTS = unpublished.join(imports, unpublished.c.import_id == imports.c.id)
_DELETE_BATCH_SIZE = 5000


class DraftReport(msgspec.Struct, frozen=True):
    """What an editor should look at before publishing."""

    doubtful: list[str] = []
    """Pairs' ids, in reading order."""
    unpaired: list[str] = []
    slips: list[str] = []
    """The places in a file of pairs from which one side stood in other rows."""
    skipped: Omissions = Omissions()


class Contents(msgspec.Struct, frozen=True):
    """What publishing needs, besides the pairs."""

    document_id: str
    """The id that the pairs' own ids were made from."""
    metadata: Metadata
    langs: Langs
    duplicate_prefix: str = ""
    """A document whose content hash starts with this has the same text."""
    last_edit: int = 0
    """For a removed document: the last edit in the log when it was removed."""
    report: DraftReport = DraftReport()


class Unpublished(NamedTuple):
    import_id: int
    time: datetime
    author: str
    contents: Contents
    document: Document
    content_hash: str
    is_removed: bool

    @property
    def expires(self) -> datetime:
        return self.time + KEPT_FOR


def keep(connection: Connection, import_id: int, owner: str, author: str, what: Contents) -> None:
    """Keeps a finished import. `owner` is REMOVED, or the key of an upload."""
    its_import = update(imports).where(imports.c.id == import_id)
    connection.execute(its_import.values(document_id=owner, is_open=False))
    row = {"import_id": import_id, "time": utc_now(), "author": author}
    connection.execute(insert(unpublished).values(**row, **_columns(what)))


def revise(connection: Connection, import_id: int, what: Contents) -> None:
    its_row = update(unpublished).where(unpublished.c.import_id == import_id)
    connection.execute(its_row.values(**_columns(what)))


def owned_by(
    connection: Connection,
    owner: str,
    *conditions: ColumnElement[bool],
    start: int = 0,
    most: int | None = None,
) -> list[Unpublished]:
    """Removed documents come newest first, and drafts in the order that they were made."""
    counts = imports.c.model, imports.c.pairs, imports.c.unpaired, imports.c.content_hash
    query = select(unpublished, *counts).select_from(UNPUBLISHED_IMPORTS)
    query = query.where(imports.c.document_id == owner, *conditions)
    order = unpublished.c.time.desc() if owner == REMOVED else unpublished.c.import_id
    rows = connection.execute(query.order_by(order).offset(start).limit(most))
    return [_read(row, owner) for row in rows]


def numbered(connection: Connection, owner: str, import_id: int) -> Unpublished | None:
    return next(iter(owned_by(connection, owner, imports.c.id == import_id)), None)


def is_fresh() -> ColumnElement[bool]:
    return unpublished.c.time > utc_now() - KEPT_FOR


def release(connection: Connection, import_ids: Any) -> None:
    """Stops keeping these imports, since they are being published or deleted."""
    for table in corrections, unpublished:
        connection.execute(delete(table).where(table.c.import_id.in_(import_ids)))


def discard(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """Marks imports for `purge`, which is too slow to run inside another transaction."""
    marking = update(imports).where(*conditions).values(document_id=_DISCARDED, is_open=False)
    if connection.execute(marking).rowcount:
        release(connection, select(imports.c.id).where(imports.c.document_id == _DISCARDED))


def purge(database: Database) -> None:
    """Deletes what was discarded, and the documents that were removed too long ago."""
    expired = imports.c.id.in_(select(unpublished.c.import_id).where(~is_fresh()))
    due = imports.c.document_id == REMOVED, expired
    with database.reading() as connection:
        is_due = connection.execute(select(imports.c.id).where(*due).limit(1)).first()
    if is_due:
        with database.writing() as connection:
            discard(connection, *due)
    delete_imports(database, _DISCARDED)


def delete_imports(database: Database, document_id: str) -> None:
    """Deletes a document's unpublished imports in small transactions, so that writers go on."""
    is_published = select(documents.c.id).where(documents.c.import_id == imports.c.id).exists()
    query = select(imports.c.id, imports.c.pairs + imports.c.unpaired).where(
        imports.c.document_id == document_id, ~is_published
    )
    with database.reading() as connection:
        leftovers = connection.execute(query).all()
    for import_id, size in leftovers:
        for stop in range(_DELETE_BATCH_SIZE, size + _DELETE_BATCH_SIZE, _DELETE_BATCH_SIZE):
            with database.writing() as connection:
                stale = pairs.c.import_id == import_id, pairs.c.position < stop
                connection.execute(delete(pairs).where(*stale))
        with database.writing() as connection:
            connection.execute(delete(imports).where(imports.c.id == import_id))


def _columns(what: Contents) -> dict[str, object]:
    return {
        "document_id": what.document_id,
        "title": what.metadata.title,
        "doubtful": len(what.report.doubtful),
        "contents": msgspec.json.encode(what).decode(),
    }


def _read(row: Row[*tuple[Any, ...]], owner: str) -> Unpublished:
    what = msgspec.json.decode(row.contents, type=Contents)
    document = Document(what.document_id, what.metadata, row.model, row.pairs, row.unpaired)
    return Unpublished(
        row.import_id, row.time, row.author, what, document, row.content_hash, owner == REMOVED
    )
