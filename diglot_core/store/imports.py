"""Adds and removes documents. An import is staged in batches, then published at once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count

import msgspec
from sqlalchemy import Connection, delete, insert, or_, select, update

from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.pairs import Langs, Metadata, Pair
from diglot_core.store.database import Database
from diglot_core.store.duplicates import first_duplicates
from diglot_core.store.edits.rows import close_drafts
from diglot_core.store.edits.transfer import (
    TargetImport,
    transfer_orphaned,
    transfer_to_import,
    transfer_to_realignment,
)
from diglot_core.store.packing import StagedPair, digest
from diglot_core.store.queries import read_langs, read_word_vectors, write_settings
from diglot_core.store.schema import (
    changes,
    documents,
    identities,
    imports,
    pairs,
    published_imports,
    published_pairs,
    word_vectors,
)

_DELETE_BATCH_SIZE = 5000


class ImportDraft:
    """An unpublished import. Staged pairs survive a crash, and readers do not see them."""

    def __init__(self, database: Database, document_id: str, content_hash: str, model: str) -> None:
        self._database = database
        self.document_id = document_id
        key = {"document_id": document_id, "content_hash": content_hash, "model": model}
        with database.writing() as connection:
            query = select(imports).filter_by(**key, is_open=True)
            if not connection.execute(query).first():
                counts = {"pairs": 0, "unpaired": 0, "left_done": 0, "right_done": 0}
                connection.execute(insert(imports).values(**key, **counts, is_open=True))
            row = connection.execute(query).one()
            hashes = select(pairs.c.text_hash).where(pairs.c.import_id == row.id)
            self.seen = Counter(connection.scalars(hashes))
            """How often each text, by its hash, is among the staged pairs."""
            same = select(imports.c.id).select_from(published_imports)
            self._relinked: int | None = connection.scalar(
                same.where(documents.c.id == document_id, imports.c.content_hash == content_hash)
            )
            """In a realignment, the published import, whose edited pairs this one copies."""
        self._key = key
        self._id: int = row.id
        self._position: int = row.pairs + row.unpaired
        self.done: tuple[int, int] = row.left_done, row.right_done
        """How far into each side the staged pairs reach."""

    def stage(self, batch: Sequence[Pair], done: tuple[int, int]) -> None:
        self.stage_rows([*map(StagedPair.of, batch)], done)

    def stage_rows(self, batch: Sequence[StagedPair], done: tuple[int, int]) -> None:
        rows, kept_ids = [], self._kept_ids(len(batch))
        for position, (text_hash, packed, _) in enumerate(batch, start=self._position):
            pair_id = kept_ids.get(position) or digest(
                self.document_id, text_hash, self.seen[text_hash]
            )
            self.seen[text_hash] += 1
            names = {"id": pair_id, "text_hash": text_hash}
            rows.append({"import_id": self._id, "position": position, "packed": packed, **names})
        paired = sum(pair.is_paired for pair in batch)
        progress = update(imports).where(imports.c.id == self._id).values(
            pairs=imports.c.pairs + paired,
            unpaired=imports.c.unpaired + len(batch) - paired,
            left_done=done[0],
            right_done=done[1],
        )  # fmt: skip
        with self._database.writing() as connection:
            self._check(connection)
            if rows:
                connection.execute(insert(pairs), rows)
            connection.execute(progress)
        self._position += len(batch)
        self.done = done

    def publish(self, metadata: Metadata, langs: Langs, origin: str = "") -> None:
        """Makes the staged pairs visible, in place of the document's previous import."""
        with self._database.writing() as connection:
            self._check(connection)
            previous = _unpublish(connection, self.document_id)
            corpus_langs = read_langs(connection)
            if corpus_langs is None:
                write_settings(connection, {"langs": ",".join(langs)})
            elif corpus_langs != langs:
                raise InputError(
                    f"The corpus became {'-'.join(corpus_langs)} while this {'-'.join(langs)} "
                    "document was being read. Add it again."
                )
            fields = msgspec.structs.asdict(metadata)
            connection.execute(
                insert(documents).values(id=self.document_id, import_id=self._id, **fields)
            )
            _log(connection, self._id)
            _save_identity(connection, self.document_id, origin)
            target = TargetImport(self.document_id, self._id)
            if self._relinked:
                transfer_to_realignment(connection, target, self._relinked)
            else:
                transfer_to_import(connection, target, previous)
        _delete_unpublished(self._database, self.document_id)

    def _check(self, connection: Connection) -> None:
        """Raises if the draft changed: a restore ignores its lock, and a restart frees it."""
        staged = select(imports.c.pairs + imports.c.unpaired).select_from(imports)
        ours = staged.filter_by(id=self._id, is_open=True, **self._key)
        if connection.scalar(ours) != self._position:
            raise UnavailableError("The corpus changed under this import. Run the command again.")

    def _kept_ids(self, size: int) -> dict[int, str]:
        """In a realignment, the next batch's ids by position. An edited text gives another hash."""
        query = select(pairs.c.position, pairs.c.id).where(
            pairs.c.import_id == self._relinked,
            pairs.c.position.between(self._position, self._position + size),
        )
        with self._database.reading() as connection:
            return {row.position: row.id for row in connection.execute(query)}


@contextmanager
def drafting(
    database: Database,
    content_hash: str,
    model: str,
    replaces: str | None = None,
    *,
    title: str = "",
    origin: str = "",
) -> Iterator[ImportDraft]:
    """Locks a document, and starts its import or resumes an interrupted one."""
    while True:
        document_id = replaces or _free_id(database, content_hash, title, origin)
        with database.lock(f"document-{document_id}"):
            # Another process may have taken the id while this one waited for the lock.
            if replaces or document_id == _free_id(database, content_hash, title, origin):
                yield ImportDraft(database, document_id, content_hash, model)
                return


def describe(database: Database, document_id: str, metadata: Metadata, origin: str) -> None:
    """Updates a document's metadata, and the file that it comes from."""
    named = documents.c.id == document_id
    with database.lock(f"document-{document_id}"), database.writing() as connection:
        fields = msgspec.structs.asdict(metadata)
        if not connection.execute(update(documents).where(named).values(**fields)).rowcount:
            raise UnavailableError("The corpus changed under this import. Run the command again.")
        _save_identity(connection, document_id, origin)
        # Portals keep their caches until the change log grows.
        its_pairs = select(pairs.c.id).select_from(published_pairs).where(named)
        connection.execute(insert(changes).from_select(["pair_id"], its_pairs.limit(1)))


def add_word_vectors(database: Database, vectors: Mapping[str, bytes]) -> None:
    with database.writing() as connection:
        known = read_word_vectors(connection, vectors)
        if rows := [{"word": w, "vector": v} for w, v in vectors.items() if w not in known]:
            connection.execute(insert(word_vectors), rows)


def remove(database: Database, document_id: str) -> None:
    with database.lock(f"document-{document_id}"):
        with database.writing() as connection:
            _unpublish(connection, document_id)
            transfer_orphaned(connection, document_id)
            if not connection.execute(select(documents.c.id).limit(1)).first():
                write_settings(connection, {"langs": None})
        _delete_unpublished(database, document_id)


def _free_id(database: Database, content_hash: str, title: str, origin: str) -> str:
    """The id of a removed document with this content or title, or else a hash of the content.

    Ids therefore do not depend on the order in which documents are added.
    """
    same_content, same_origin = (
        identities.c.content_hash == content_hash,
        identities.c.origin == origin,
    )
    removed = (
        select(identities.c.document_id)
        .where(or_(same_content, identities.c.title == title))
        .order_by(same_content.desc(), same_origin.desc(), identities.c.document_id)
    )
    with database.reading() as connection:
        taken = set(connection.scalars(select(documents.c.id)))
        known = list(connection.scalars(removed))
    new = (digest(content_hash, attempt)[:12] for attempt in count())
    return next(candidate for candidate in chain(known, new) if candidate not in taken)


def _save_identity(connection: Connection, document_id: str, origin: str) -> None:
    """Records what identifies the document. With no origin, it keeps the one that it had."""
    its_row = identities.c.document_id == document_id
    origin = origin or connection.scalar(select(identities.c.origin).where(its_row)) or ""
    query = select(documents.c.title, imports.c.content_hash).select_from(published_imports)
    row = connection.execute(query.where(documents.c.id == document_id)).one()
    connection.execute(delete(identities).where(its_row))
    connection.execute(
        insert(identities).values(document_id=document_id, origin=origin, **row._asdict())
    )


def _unpublish(connection: Connection, document_id: str) -> int | None:
    """Unpublishes a document, and returns the id of its import if it had one."""
    named = documents.c.id == document_id
    import_id: int | None = connection.scalar(select(documents.c.import_id).where(named))
    # No draft may go on from an import that is published, or about to lose its rows.
    close_drafts(connection, document_id)
    if import_id is not None:
        _log(connection, import_id)
        connection.execute(delete(documents).where(named))
    return import_id


def _log(connection: Connection, import_id: int) -> None:
    own = pairs.c.import_id == import_id
    duplicates = first_duplicates(select(pairs.c.text_hash).where(own), ~own)
    for touched in select(pairs.c.id).where(own), duplicates:
        connection.execute(insert(changes).from_select(["pair_id"], touched))


def _delete_unpublished(database: Database, document_id: str) -> None:
    """Deletes a document's unpublished imports in small transactions, so that writers go on."""
    query = select(imports.c.id, imports.c.pairs + imports.c.unpaired).where(
        imports.c.document_id == document_id, imports.c.id.not_in(select(documents.c.import_id))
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
