"""An upload's drafts: the figures and doubtful stretches of its report, and publishing them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from diglot_core.model.details import with_details
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import DOUBTFUL_PAIR
from diglot_core.model.uploads import Omissions, StoredError, Upload, UploadState
from diglot_core.store import Database, schema, unpublished, uploads
from diglot_core.store.edits.rows import PairRow, named_pair_of
from diglot_core.store.late_publishing import publish_kept
from diglot_core.store.queries import read_document, read_document_with
from diglot_core.store.schema import imports, pairs
from diglot_core.store.unpublished import UNPUBLISHED_IMPORTS, Unpublished

_READ_AT_ONCE = 1000
_FEW_DOCUMENTS, _FEW_PAIRS = 50, 50_000
_GAP = 2
"""Flagged pairs that are at most this far apart make one stretch."""


class DraftTotals(NamedTuple):
    documents: int
    paired: int
    unpaired: int
    doubtful: int


def totals(connection: Connection, upload: Upload) -> DraftTotals:
    counted = imports.c.pairs, imports.c.unpaired, schema.unpublished.c.doubtful
    query = select(func.count(), *map(func.sum, counted)).select_from(UNPUBLISHED_IMPORTS)
    row = connection.execute(query.where(imports.c.document_id == upload.owner_key)).one()
    return DraftTotals(*(int(value or 0) for value in row))


def rows_of(connection: Connection, import_id: int, start: int, stop: int) -> list[PairRow]:
    its_rows = select(pairs).where(pairs.c.import_id == import_id).order_by(pairs.c.position)
    found = connection.execute(its_rows.where(pairs.c.position.between(start, stop - 1)))
    return [PairRow("", import_id, row.position, named_pair_of(row)) for row in found]


def rows_named(connection: Connection, import_id: int, ids: Sequence[str]) -> list[PairRow]:
    # Filtered and sorted here, or SQLite would go through the import instead of the index of ids.
    found = connection.execute(select(pairs).where(pairs.c.id.in_(ids)))
    own = sorted((row for row in found if row.import_id == import_id), key=lambda r: r.position)
    return [PairRow("", import_id, row.position, named_pair_of(row)) for row in own]


def flagged(database: Database, import_id: int) -> tuple[list[str], list[str]]:
    """The ids of an import's doubtful pairs, and of its sentences with no partner."""
    doubtful, unpaired, start = [], [], 0
    while True:
        with database.reading() as connection:
            rows = rows_of(connection, import_id, start, start := start + _READ_AT_ONCE)
        for named in (row.named for row in rows):
            if not named.pair.is_paired:
                unpaired.append(named.id)
            elif named.pair.confidence < DOUBTFUL_PAIR:
                doubtful.append(named.id)
        if len(rows) < _READ_AT_ONCE:
            return doubtful, unpaired


def stretches(connection: Connection, import_id: int, ids: Sequence[str]) -> list[list[PairRow]]:
    """Groups these pairs of a draft into runs of near neighbours."""
    runs: list[list[PairRow]] = []
    for row in rows_named(connection, import_id, ids):
        if not runs or row.position - runs[-1][-1].position > _GAP:
            runs.append([])
        runs[-1].append(row)
    return runs


def publish_next(database: Database, upload_id: str, *, wait: bool) -> bool:
    """Publishes one draft of an upload that is queued for that, and returns whether more remain."""
    with database.reading() as connection:
        owner = uploads.read(connection, upload_id).owner_key
        first = unpublished.owned_by(connection, owner, most=1)
    lock = f"document-{first[0].document.id if first else ''}"
    with database.lock(lock, wait=wait), database.writing() as connection:
        upload = uploads.read(connection, upload_id)
        if upload.state != UploadState.PUBLISHING:
            return False
        if draft := first and unpublished.numbered(connection, owner, first[0].import_id):
            upload = _publish(connection, upload, draft)
        remains = bool(unpublished.owned_by(connection, owner, most=1))
        if not remains:
            uploads.discard_drafts(connection, upload)  # imports that were never finished
            upload = replace(upload, state=UploadState.PUBLISHED)
        uploads.save(connection, upload)
    if not remains:
        uploads.delete_spent_files(database)
    return remains


def publish_if_small(database: Database, upload: Upload) -> None:
    """Saves the editor a wait for the worker, which gets whatever is large, busy or refused."""
    with database.reading() as connection:
        size = totals(connection, upload)
    if size.documents <= _FEW_DOCUMENTS and size.paired <= _FEW_PAIRS:
        with suppress(TimeoutError, InputError):
            while publish_next(database, upload.id, wait=False):
                pass


def already_there(title: str) -> InputError:
    return InputError("This text is in the corpus already, as “%(title)s”.", title=title)


def _publish(connection: Connection, upload: Upload, draft: Unpublished) -> Upload:
    metadata = draft.document.metadata
    if same := read_document_with(connection, draft.contents.duplicate_prefix):
        unpublished.discard(connection, imports.c.id == draft.import_id)
        reason = metadata.title, StoredError.of(already_there(same.metadata.title))
        skipped = Omissions(upload.skipped.count + 1, [reason, *upload.skipped.first][:100])
        return replace(upload, skipped=skipped)
    if old := upload.replaces and read_document(connection, upload.replaces):
        metadata = old.metadata
    details = upload.details
    if not upload.has_one_document:
        details = {name: value for name, value in details.items() if value and name != "title"}
    metadata = with_details(metadata, details)
    document_id = publish_kept(connection, draft, metadata, upload.changed_by, replaces=bool(old))
    return replace(upload, published=upload.published + 1, document_id=document_id)
