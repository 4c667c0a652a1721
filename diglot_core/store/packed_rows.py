"""Reads pairs without unpacking them, so that indexing can do that in other processes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select

from diglot_core.model.pairs import Document
from diglot_core.store.database import Database
from diglot_core.store.duplicates import IS_REPEAT
from diglot_core.store.schema import documents, pairs, published_pairs

_PACKED = select(
    pairs.c.id, documents.c.id, pairs.c.packed, IS_REPEAT, pairs.c.position
).select_from(published_pairs)


class PackedRow(NamedTuple):
    id: str
    document_id: str
    pair: bytes
    is_repeat: bool
    position: int = 0


def packed_rows(database: Database, ids: Sequence[str]) -> list[PackedRow]:
    """The published pairs among these ids."""
    with database.reading() as connection:
        return list(map(PackedRow._make, connection.execute(_PACKED.where(pairs.c.id.in_(ids)))))


def packed_documents(
    database: Database, wanted: Iterable[Document], batch_size: int
) -> Iterator[list[PackedRow]]:
    """Streams the documents' pairs in batches, each document's from one snapshot."""
    for ids in _groups(wanted, batch_size):
        query = _PACKED.where(documents.c.id.in_(ids)).execution_options(yield_per=batch_size)
        with database.reading() as connection:
            for rows in connection.execute(query).partitions():
                yield list(map(PackedRow._make, rows))


def _groups(wanted: Iterable[Document], most_pairs: int) -> Iterator[list[str]]:
    """Ids, with small documents together so that they share a batch."""
    ids: list[str] = []
    held = 0
    for document in wanted:
        size = max(1, document.pairs + document.unpaired)
        if ids and held + size > most_pairs:
            yield ids
            ids, held = [], 0
        ids.append(document.id)
        held += size
    yield ids
