"""Reads pairs without unpacking them, so that indexing can do that in other processes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select

from diglot_core.store.database import Database
from diglot_core.store.duplicates import IS_REPEAT
from diglot_core.store.schema import documents, pairs, published_pairs

_PACKED = select(pairs.c.id, documents.c.id, pairs.c.packed, IS_REPEAT).select_from(published_pairs)


class PackedRow(NamedTuple):
    id: str
    document_id: str
    pair: bytes
    is_repeat: bool


def packed_rows(database: Database, ids: Sequence[str]) -> list[PackedRow]:
    """The published pairs among these ids."""
    with database.reading() as connection:
        return list(map(PackedRow._make, connection.execute(_PACKED.where(pairs.c.id.in_(ids)))))


def packed_document(
    database: Database, document_id: str, batch_size: int
) -> Iterator[list[PackedRow]]:
    """Streams a document's pairs in batches, from one snapshot."""
    query = _PACKED.where(documents.c.id == document_id).execution_options(yield_per=batch_size)
    with database.reading() as connection:
        for rows in connection.execute(query).partitions():
            yield list(map(PackedRow._make, rows))
