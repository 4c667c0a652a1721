"""Reads documents, pairs, settings and the change log."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, insert, select

from diglot_core.model.errors import NotFoundError
from diglot_core.model.pairs import Access, Document, Langs, Metadata, StoredPair
from diglot_core.model.progress import Progress, silent
from diglot_core.store.database import Database
from diglot_core.store.packing import unpack
from diglot_core.store.schema import (
    changes,
    documents,
    edited_pairs,
    edits,
    identities,
    imports,
    pairs,
    published_imports,
    published_pairs,
    settings,
    word_vectors,
)
from diglot_core.system.memo import cached_per_owner

_DOCUMENTS = select(
    *documents.c["id", "import_id", *Metadata.__struct_fields__],
    *imports.c["model", "pairs", "unpaired"],
).select_from(published_imports)
_DOCUMENTS_BY_IMPORT = _DOCUMENTS.where(documents.c.import_id.in_(bindparam("ids", expanding=True)))
_PAIRS = select(pairs).select_from(published_pairs)
_PAIRS_BY_ID = _PAIRS.where(pairs.c.id.in_(bindparam("ids", expanding=True)))
_VECTORS = select(word_vectors).where(word_vectors.c.word.in_(bindparam("words", expanding=True)))
_BATCH_SIZE = 10_000
_LANGS = "SELECT value FROM settings WHERE name = 'langs'"
_SETTING = select(settings.c.value).where(settings.c.name == bindparam("name"))


class PackedPair(Struct, frozen=True, gc=False):
    """A stored pair that is still packed, in a twentieth of the memory."""

    id: str
    document: Document
    position: int
    packed: bytes

    def opened(self) -> StoredPair:
        return StoredPair(self.id, self.document, self.position, unpack(self.packed))


class Store:
    def __init__(self, database: Database, *, for_visitors: bool = False) -> None:
        self.database = database
        self.visible = (documents.c.access != Access.MEMBERS,) if for_visitors else ()
        """Conditions on `documents`, which every query for documents or their pairs must add."""
        self._pairs_by_id = _PAIRS_BY_ID.where(*self.visible)

    def id(self) -> str:
        """The corpus's id, which tells it from others on a shared search server."""
        with self.database.reading() as connection:
            return str(connection.scalar(_SETTING, {"name": "id"}))

    def langs(self) -> Langs | None:
        """None while the corpus is empty."""
        rows = self.database.peek(_LANGS) if self.database.exists() else ()
        return _as_langs(rows[0][0]) if rows else None

    def documents(self) -> list[Document]:
        if not self.database.exists():
            return []
        return list(_documents(self, self.last_change()))

    def document(self, name: str) -> Document:
        """Finds a document by its id or its title."""
        found: list[Document] = []
        if self.database.exists():
            with self.database.reading() as connection:
                found = read_documents(connection, documents.c.id == name, *self.visible)
                found = found or read_documents(
                    connection, documents.c.title == name, *self.visible
                )
        if len(found) > 1:
            ids = ", ".join(document.id for document in found)
            raise NotFoundError(
                "Several documents are called “%(name)s”. Name one by id: %(ids)s.",
                name=name,
                ids=ids,
            )
        if not found:
            raise NotFoundError("No document is called “%(name)s”.", name=name).in_terminal(
                "`diglot list` shows them all."
            )
        return found[0]

    def document_with(self, content_hash: str) -> Document | None:
        """Finds a document by the hash of its content, or by a prefix of that hash."""
        if not self.database.exists():
            return None
        with self.database.reading() as connection:
            return read_document_with(connection, content_hash)

    def content_hash(self, document: Document) -> str:
        query = select(imports.c.content_hash).select_from(published_imports)
        with self.database.reading() as connection:
            return str(connection.scalar(query.where(documents.c.id == document.id)))

    def origins(self) -> dict[str, str]:
        """By document id: a hash of the path of the file that it came from."""
        query = select(identities.c.document_id, identities.c.origin)
        with self.database.reading() as connection:
            return {row.document_id: row.origin for row in connection.execute(query)}

    def pairs(self, ids: Sequence[str]) -> list[StoredPair]:
        """The pairs with these ids, in that order. Missing ones are skipped."""
        return [pair.opened() for pair in self.packed_pairs(ids)]

    def packed_pairs(self, ids: Sequence[str]) -> list[PackedPair]:
        """Like `pairs`, but still packed, to save memory."""
        found: dict[str, PackedPair] = {}
        with self.database.reading() as connection:
            for start in range(0, len(ids), _BATCH_SIZE):
                wanted = {"ids": list(ids[start : start + _BATCH_SIZE])}
                rows = connection.execute(self._pairs_by_id, wanted).all()
                found |= {pair.id: pair for pair in _with_documents(connection, rows)}
        return [found[pair_id] for pair_id in ids if pair_id in found]

    def pairs_of(
        self, document: Document, start: int = 0, stop: int | None = None
    ) -> Iterator[StoredPair]:
        """Streams a document's pairs in reading order, from one snapshot."""
        # Not a join, after which PostgreSQL would sort the whole document.
        its_import = select(documents.c.import_id).where(
            documents.c.id == document.id, *self.visible
        )
        query = select(pairs).where(
            pairs.c.import_id == its_import.scalar_subquery(), pairs.c.position >= start
        )
        if stop is None:
            query = query.execution_options(yield_per=500)
        else:
            query = query.where(pairs.c.position < stop)
        with self.database.reading() as connection:
            rows = connection.execute(query.order_by(pairs.c.position))
            for batch in rows.partitions(500):
                yield from map(PackedPair.opened, _with_documents(connection, batch))

    def every_pair(
        self, documents: Sequence[Document], progress: Progress = silent, task: str = ""
    ) -> Iterator[StoredPair]:
        """Streams these documents' pairs, without the sentences that have no partner."""
        with progress(task, sum(document.pairs for document in documents), "pairs") as advance:
            for document in documents:
                for stored in self.pairs_of(document):
                    if stored.pair.is_paired:
                        yield stored
                        advance(1)

    def word_vectors(self, words: Collection[str]) -> dict[str, bytes]:
        with self.database.reading() as connection:
            return read_word_vectors(connection, words)

    def changes_from(self, number: int, limit: int) -> list[tuple[int, str]]:
        """The log's numbers and pair ids, starting with that number."""
        query = select(changes).where(changes.c.id >= number).order_by(changes.c.id).limit(limit)
        with self.database.reading() as connection:
            return [(row.id, row.pair_id) for row in connection.execute(query)]

    def known_texts(self, hashes: Sequence[str]) -> frozenset[str]:
        """Those of these hashes of pairs' texts that a document has, or that an edit touched."""
        found: set[str] = set()
        with self.database.reading() as connection:
            for start in range(0, len(hashes), _BATCH_SIZE):
                for table, rows in (pairs, published_pairs), (edited_pairs, edited_pairs):
                    is_asked = table.c.text_hash.in_(hashes[start : start + _BATCH_SIZE])
                    query = select(table.c.text_hash).select_from(rows).where(is_asked)
                    found.update(connection.scalars(query))
        return frozenset(found)

    def edited_documents(self) -> frozenset[str]:
        """The ids of the documents in which an editor has changed any pair."""
        query = select(edits.c.topic).where(edits.c.id.in_(select(edited_pairs.c.edit_id)))
        with self.database.reading() as connection:
            return frozenset(connection.scalars(query.distinct()))

    def last_change(self) -> tuple[int, str]:
        rows = self.database.peek("SELECT id, pair_id FROM changes ORDER BY id DESC LIMIT 1")
        return (rows[0][0], rows[0][1]) if rows else (0, "")


def read_settings(database: Database) -> dict[str, str]:
    return dict(database.peek("SELECT name, value FROM settings")) if database.exists() else {}


@cached_per_owner(1)
def _documents(store: Store, _last_change: object) -> list[Document]:
    """Cached, since a filter needs them all, and 100,000 take a second to read."""
    with store.database.reading() as connection:
        return read_documents(connection, *store.visible)


def read_documents(connection: Connection, *conditions: ColumnElement[bool]) -> list[Document]:
    query = _DOCUMENTS.where(*conditions).order_by(documents.c.title, documents.c.id)
    return [_document(row) for row in connection.execute(query)]


def read_document(connection: Connection, document_id: str) -> Document | None:
    return next(iter(read_documents(connection, documents.c.id == document_id)), None)


def read_document_with(connection: Connection, hash_prefix: str) -> Document | None:
    # A range of hexadecimal strings, since SQLite uses no index for LIKE.
    starts_so = imports.c.content_hash.between(hash_prefix, f"{hash_prefix}g")
    return next(iter(read_documents(connection, starts_so)), None)


def write_settings(connection: Connection, values: Mapping[str, str | None]) -> None:
    """Sets these rows of the settings table. None deletes one."""
    connection.execute(delete(settings).where(settings.c.name.in_(values)))
    if rows := [{"name": name, "value": v} for name, v in values.items() if v is not None]:
        connection.execute(insert(settings), rows)


def read_langs(connection: Connection) -> Langs | None:
    value = connection.scalar(_SETTING, {"name": "langs"})
    return None if value is None else _as_langs(value)


def _as_langs(value: str) -> Langs:
    left, right = value.split(",")
    return left, right


def read_word_vectors(connection: Connection, words: Collection[str]) -> dict[str, bytes]:
    listed = list(words)
    return {
        word: vector
        for start in range(0, len(listed), _BATCH_SIZE)
        for word, vector in connection.execute(
            _VECTORS, {"words": listed[start : start + _BATCH_SIZE]}
        )
    }


def _document(row: Row[*tuple[Any, ...]]) -> Document:
    document_id, _, *details, model, paired, unpaired = row
    return Document(document_id, Metadata(*details), model, paired, unpaired)


def _with_documents(
    connection: Connection, rows: Sequence[Row[*tuple[Any, ...]]]
) -> list[PackedPair]:
    wanted = {"ids": list({row[0] for row in rows})}
    owners = {r.import_id: _document(r) for r in connection.execute(_DOCUMENTS_BY_IMPORT, wanted)}
    return [
        PackedPair(pair_id, owners[import_id], position, packed)
        for import_id, position, pair_id, _, packed in rows
    ]
