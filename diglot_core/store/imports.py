"""Adds and removes documents. An import is staged in batches, then published at once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, insert, select, update

from diglot_core.model.details import overlay
from diglot_core.model.errors import UnavailableError
from diglot_core.model.pairs import Langs, Metadata, Pair
from diglot_core.store import publishing
from diglot_core.store.database import Database
from diglot_core.store.document_history import DocumentAction, record
from diglot_core.store.edits.transfer import (
    TargetImport,
    transfer_orphaned,
    transfer_to_import,
    transfer_to_realignment,
)
from diglot_core.store.packing import StagedPair, digest
from diglot_core.store.publishing import free_id
from diglot_core.store.queries import read_document, read_word_vectors, write_settings
from diglot_core.store.schema import documents, imports, pairs, published_imports, word_vectors
from diglot_core.store.unpublished import Contents, delete_imports, discard, keep, purge


class ImportDraft:
    """An unpublished import. Staged pairs survive a crash, and readers do not see them."""

    def __init__(
        self, database: Database, document_id: str, content_hash: str, model: str, owner: str = ""
    ) -> None:
        """`owner` holds the import in place of the document, whose own imports leave it alone."""
        self._database = database
        self.document_id = document_id
        key = {"document_id": owner or document_id, "content_hash": content_hash, "model": model}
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
            same = same.where(documents.c.id == document_id, imports.c.content_hash == content_hash)
            self._relinked: int | None = None if owner else connection.scalar(same)
            """In a realignment, the published import, whose edited pairs this one copies."""
        self._key = key
        self.id: int = row.id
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
            rows.append({"import_id": self.id, "position": position, "packed": packed, **names})
        paired = sum(pair.is_paired for pair in batch)
        progress = update(imports).where(imports.c.id == self.id).values(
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
        """Makes the staged pairs visible, in place of the document's previous import.

        Details that `metadata` leaves empty stay as they are now: an editor may just have set them.
        """
        with self._database.writing() as connection:
            self._check(connection)
            old = read_document(connection, self.document_id)
            before = old.metadata if old else metadata
            after, target = overlay(before, metadata), TargetImport(self.document_id, self.id)
            previous = publishing.unpublish(connection, self.document_id)
            publishing.publish(connection, target, after, langs, origin)
            if self._relinked:
                transfer_to_realignment(connection, target, self._relinked)
            else:
                transfer_to_import(connection, target, previous)
                action = DocumentAction.REPLACED if old else DocumentAction.ADDED
                record(connection, "", action, [(self.document_id, before, after)])
        delete_imports(self._database, self.document_id)

    def keep(self, author: str, contents: Contents) -> None:
        """Finishes the import without publishing it, for an editor to check."""
        with self._database.writing() as connection:
            self._check(connection)
            keep(connection, self.id, self._key["document_id"], author, contents)

    def discard(self) -> None:
        with self._database.writing() as connection:
            discard(connection, imports.c.id == self.id)
        purge(self._database)

    def _check(self, connection: Connection) -> None:
        """Raises if the draft changed: a restore ignores its lock, and a restart frees it."""
        staged = select(imports.c.pairs + imports.c.unpaired).select_from(imports)
        ours = staged.filter_by(id=self.id, is_open=True, **self._key)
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
        document_id = replaces or free_id(database, content_hash, title, origin)
        with database.lock(f"document-{document_id}"):
            # Another process may have taken the id while this one waited for the lock.
            if replaces or document_id == free_id(database, content_hash, title, origin):
                yield ImportDraft(database, document_id, content_hash, model)
                return


def describe(database: Database, document_id: str, metadata: Metadata, origin: str) -> None:
    """Updates a document's metadata, and the file that it comes from."""
    with database.lock(f"document-{document_id}"), database.writing() as connection:
        if not (old := read_document(connection, document_id)):
            raise UnavailableError("The corpus changed under this import. Run the command again.")
        if metadata != old.metadata:
            publishing.set_metadata(connection, {document_id: (old.metadata, metadata)}, "")
        publishing.save_identity(connection, document_id, origin)


def add_word_vectors(database: Database, vectors: Mapping[str, bytes]) -> None:
    with database.writing() as connection:
        known = read_word_vectors(connection, vectors)
        if rows := [{"word": w, "vector": v} for w, v in vectors.items() if w not in known]:
            connection.execute(insert(word_vectors), rows)


def remove(database: Database, document_id: str, author: str = "", *, wait: bool = True) -> None:
    """Takes a document out of the corpus, and keeps it so that it can be brought back."""
    with database.lock(f"document-{document_id}", wait=wait):
        with database.writing() as connection:
            if document := read_document(connection, document_id):
                publishing.set_aside(connection, document, author)
                event = document_id, document.metadata, document.metadata
                record(connection, author, DocumentAction.REMOVED, [event])
                transfer_orphaned(connection, document_id)
            if not connection.execute(select(documents.c.id).limit(1)).first():
                write_settings(connection, {"langs": None})
        delete_imports(database, document_id)
