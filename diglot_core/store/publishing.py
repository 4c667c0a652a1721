"""The steps that make an import visible as a document, or take it away, within one transaction."""

from collections.abc import Mapping
from itertools import chain, count

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Document, Langs, Metadata
from diglot_core.store.database import Database
from diglot_core.store.document_history import DocumentAction, record
from diglot_core.store.duplicates import first_duplicates
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.rows import close_drafts
from diglot_core.store.edits.transfer import TargetImport
from diglot_core.store.packing import digest
from diglot_core.store.queries import read_document, read_langs, write_settings
from diglot_core.store.schema import (
    changes,
    documents,
    identities,
    imports,
    pairs,
    published_imports,
    published_pairs,
)
from diglot_core.store.unpublished import REMOVED, Contents, discard, keep


def publish(
    connection: Connection, target: TargetImport, metadata: Metadata, langs: Langs, origin: str
) -> None:
    """Makes an import the document's. The caller then applies editors' work to it."""
    corpus_langs = read_langs(connection)
    if corpus_langs is None:
        write_settings(connection, {"langs": ",".join(langs)})
    elif corpus_langs != langs:
        raise InputError(
            "The corpus has become %(corpus)s, and this document is %(document)s. Add it again.",
            corpus="-".join(corpus_langs),
            document="-".join(langs),
        )
    its_import = imports.c.id == target.import_id
    connection.execute(update(imports).where(its_import).values(document_id=target.document))
    fields = msgspec.structs.asdict(metadata)
    connection.execute(
        insert(documents).values(id=target.document, import_id=target.import_id, **fields)
    )
    _log(connection, target.import_id)
    save_identity(connection, target.document, origin)
    # A removed copy of this text has nothing left to bring back.
    content_hash = connection.scalar(select(imports.c.content_hash).where(its_import))
    discard(connection, imports.c.document_id == REMOVED, imports.c.content_hash == content_hash)


def unpublish(connection: Connection, document_id: str) -> int | None:
    """Unpublishes a document, and returns the id of its import if it had one."""
    named = documents.c.id == document_id
    import_id: int | None = connection.scalar(select(documents.c.import_id).where(named))
    # No draft may go on from an import that is published, or about to lose its rows.
    close_drafts(connection, document_id)
    if import_id is not None:
        _log(connection, import_id)
        connection.execute(delete(documents).where(named))
    return import_id


def set_aside(connection: Connection, document: Document, author: str) -> int | None:
    """Unpublishes a document, and keeps its import as a removed one. Returns the import's id."""
    langs, last_edit = read_langs(connection), EditLog(connection).last_number()
    import_id = unpublish(connection, document.id)
    if import_id is not None and langs:
        contents = Contents(document.id, document.metadata, langs, last_edit=last_edit)
        keep(connection, import_id, REMOVED, author, contents)
    return import_id


def set_metadata(
    connection: Connection, changed: Mapping[str, tuple[Metadata, Metadata]], author: str
) -> None:
    """Saves documents' new metadata. `changed` has each one's old and new, by its id."""
    if not changed:
        return
    rows = [{"named": key, **msgspec.structs.asdict(new)} for key, (_, new) in changed.items()]
    connection.execute(update(documents).where(documents.c.id == bindparam("named")), rows)
    titles = [
        {"named": key, "title": new.title}
        for key, (old, new) in changed.items()
        if new.title != old.title
    ]
    if titles:
        its_identity = identities.c.document_id == bindparam("named")
        connection.execute(update(identities).where(its_identity), titles)
    events = ((key, *both) for key, both in changed.items())
    record(connection, author, DocumentAction.DESCRIBED, events)
    # Portals keep their caches until the change log grows.
    its_pairs = select(pairs.c.id).select_from(published_pairs)
    one_pair = its_pairs.where(documents.c.id == next(iter(changed))).limit(1)
    connection.execute(insert(changes).from_select(["pair_id"], one_pair))


def free_id(database: Database, content_hash: str, title: str, origin: str) -> str:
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
        .where(~select(documents).where(documents.c.id == identities.c.document_id).exists())
        .order_by(same_content.desc(), same_origin.desc(), identities.c.document_id)
    )
    new = (digest(content_hash, attempt)[:12] for attempt in count())
    with database.reading() as connection:
        candidates = chain(connection.scalars(removed.limit(1)).all(), new)
        return next(each for each in candidates if not read_document(connection, each))


def save_identity(connection: Connection, document_id: str, origin: str) -> None:
    """Records what identifies the document. With no origin, it keeps the one that it had."""
    its_row = identities.c.document_id == document_id
    origin = origin or connection.scalar(select(identities.c.origin).where(its_row)) or ""
    query = select(documents.c.title, imports.c.content_hash).select_from(published_imports)
    row = connection.execute(query.where(documents.c.id == document_id)).one()
    connection.execute(delete(identities).where(its_row))
    connection.execute(
        insert(identities).values(document_id=document_id, origin=origin, **row._asdict())
    )


def _log(connection: Connection, import_id: int) -> None:
    own = pairs.c.import_id == import_id
    duplicates = first_duplicates(select(pairs.c.text_hash).where(own), ~own)
    for touched in select(pairs.c.id).where(own), duplicates:
        connection.execute(insert(changes).from_select(["pair_id"], touched))
