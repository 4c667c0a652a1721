"""Stores which documents share an original. diglot_core/works derives it from their text."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, func, insert, or_, select, update

from diglot_core.store.database import Database
from diglot_core.store.queries import read_settings, write_settings
from diglot_core.store.schema import (
    documents,
    imports,
    published_imports,
    sampled_imports,
    shared_originals,
    text_samples,
)

Places = NDArray[np.int64]
"""For each pair of a document, the first and last position of its text in another, or -1."""

_BATCH_SIZE = 10_000
_PLACE_BYTES = 8
_shared, _others = shared_originals.c, documents.alias("others")
_IS_CURRENT = (sampled_imports.c.import_id == documents.c.import_id) & (
    sampled_imports.c.translator == documents.c.translator
)
_SIZE = imports.c.pairs + imports.c.unpaired
_PUBLISHED = shared_originals.join(documents, documents.c.import_id == _shared.import_id).join(
    _others, _others.c.import_id == _shared.other_import_id
)


class SampledImport(NamedTuple):
    id: int
    translator: str
    size: int
    """Its rows of pairs."""
    shingles0: int = 0
    shingles1: int = 0

    def shingles(self, side: int) -> int:
        return self.shingles1 if side else self.shingles0


class SharedOriginal(NamedTuple):
    import_id: int
    other_import_id: int
    side: int
    share: int
    length: int
    start: int
    places: bytes


class Overlap(NamedTuple):
    """A SharedOriginal of two published documents, without its places."""

    document: str
    other: str
    side: int
    share: int
    """The percentage of the document's original that the other has too."""
    length: int
    """Of the document's original, in bytes of letters."""
    start: int
    stop: int
    """The document's pairs from `start` to `stop` are all that may be in the other."""


def version(database: Database) -> str:
    """Empty unless some documents share an original. Cheap enough for every request."""
    return read_settings(database).get("works", "")


def overlaps(database: Database) -> list[Overlap]:
    measures = _shared.side, _shared.share, _shared.length, _shared.start
    query = select(documents.c.id, _others.c.id, *measures, func.length(_shared.places))
    with database.reading() as connection:
        rows = connection.execute(query.select_from(_PUBLISHED)).all()
    return [Overlap._make((*row[:-1], row.start + row[-1] // _PLACE_BYTES)) for row in rows]


def places(database: Database, document: str, other: str) -> Places:
    query = select(_shared.start, _shared.places).select_from(_PUBLISHED)
    query = query.where(documents.c.id == document, _others.c.id == other)
    with database.reading() as connection:
        return _unpacked(*connection.execute(query).first() or (0, b""))


def packed_places(found: Places) -> tuple[int, bytes]:
    """Keeps only the stretch that has any, which for a story in an anthology is short."""
    known = np.flatnonzero(found[:, 0] >= 0)
    start, stop = (int(known[0]), int(known[-1]) + 1) if len(known) else (0, 0)
    return start, found[start:stop].astype("<i4").tobytes()


def move_places(connection: Connection, import_id: int, start: int, old: int, new: int) -> None:
    """Keeps the places true when an editor turns `old` pairs, from `start`, into `new` ones."""
    involved = or_(_shared.import_id == import_id, _shared.other_import_id == import_id)
    for row in connection.execute(select(shared_originals).where(involved)).all():
        found = _unpacked(row.start, row.places)
        if row.import_id == import_id:
            run = found[start : start + old]
            known = run[run >= 0]
            span = (known.min(), known.max()) if len(known) else (-1, -1)
            found = np.concatenate([found[:start], np.tile(span, (new, 1)), found[start + old :]])
        else:
            within = np.where(found >= start, (start, start + new - 1), found)
            found = np.where(found >= start + old, found + new - old, within)
        key = {"import_id": row.import_id, "other_import_id": row.other_import_id}
        its_row = update(shared_originals).filter_by(**key)
        first, packed = packed_places(found)
        connection.execute(its_row.values(start=first, places=packed))


def backlog(database: Database) -> tuple[list[SampledImport], list[int]]:
    """The imports that have yet to be sampled, and the ids of those whose samples are stale."""
    new = select(imports.c.id, documents.c.translator, _SIZE).select_from(published_imports)
    new = new.where(~select(sampled_imports).where(_IS_CURRENT).exists()).order_by(documents.c.id)
    stale = select(sampled_imports.c.import_id).where(
        ~select(documents).where(_IS_CURRENT).exists()
    )
    with database.reading() as connection:
        found = [SampledImport(*row) for row in connection.execute(new)]
        return found, list(connection.scalars(stale))


def sampled(database: Database, ids: Collection[int]) -> dict[int, SampledImport]:
    """One that has just been deleted has no rows of pairs."""
    own, found = sampled_imports.c, {}
    query = select(own.import_id, own.translator, _SIZE, own.shingles0, own.shingles1)
    query = query.outerjoin_from(sampled_imports, imports, imports.c.id == own.import_id)
    for batch in _batches(ids):
        with database.reading() as connection:
            for key, name, size, *counts in connection.execute(
                query.where(own.import_id.in_(batch))
            ):
                found[key] = SampledImport(key, name, size or 0, *counts)
    return found


def holders(database: Database, hashes: Collection[int]) -> dict[int, list[int]]:
    """For each hash, the imports that have it in their sample."""
    found = defaultdict(list)
    with database.reading() as connection:
        for batch in _batches(hashes):
            query = select(text_samples).where(text_samples.c.hash.in_(batch))
            for value, import_id in connection.execute(query):
                found[value].append(import_id)
    return found


def save(
    database: Database,
    done: Sequence[SampledImport],
    samples: Sequence[tuple[int, int]],
    found: Sequence[SharedOriginal],
) -> None:
    """`samples` are hashes, each with its import."""
    rows = [(each.id, each.translator, each.shingles0, each.shingles1) for each in done]
    written = {sampled_imports: rows, text_samples: samples, shared_originals: found}
    with database.writing() as connection:
        for table, new in written.items():
            if named := [dict(zip(table.c.keys(), row, strict=True)) for row in sorted(new)]:
                connection.execute(insert(table), named)
        if found:
            _renew_version(connection)


def forget(database: Database, ids: Collection[int]) -> None:
    for batch in _batches(ids):
        with database.writing() as connection:
            for table in sampled_imports, text_samples, shared_originals:
                connection.execute(delete(table).where(table.c.import_id.in_(batch)))
            connection.execute(delete(shared_originals).where(_shared.other_import_id.in_(batch)))
            _renew_version(connection)


def _renew_version(connection: Connection) -> None:
    has_any = connection.execute(select(_shared.side).limit(1)).first()
    write_settings(connection, {"works": secrets.token_hex(8) if has_any else None})


def _unpacked(start: int, packed: bytes) -> Places:
    return np.concatenate([np.full((start, 2), -1), np.frombuffer(packed, "<i4").reshape(-1, 2)])


def _batches(values: Collection[int]) -> Iterator[list[int]]:
    listed = sorted(values)
    return (listed[start : start + _BATCH_SIZE] for start in range(0, len(listed), _BATCH_SIZE))
