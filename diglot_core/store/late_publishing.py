"""Publishes a document that was kept unpublished: a draft, or one that was removed."""

import secrets
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select, update

from diglot_core.model.pairs import Metadata
from diglot_core.store import publishing, unpublished
from diglot_core.store.document_history import DocumentAction, record
from diglot_core.store.edits.log import PAIR_KINDS, EditKey, EditKind, EditLog
from diglot_core.store.edits.rows import NamedPair, Replacement, find_pairs, mark_pending
from diglot_core.store.edits.transfer import TargetImport, transfer_to_import
from diglot_core.store.packing import digest
from diglot_core.store.queries import read_document
from diglot_core.store.schema import corrections, pairs
from diglot_core.store.unpublished import Unpublished

_Work = tuple[str, EditKind, Replacement]
"""An edit's author, kind and change."""


def publish_kept(
    connection: Connection,
    kept: Unpublished,
    metadata: Metadata,
    author: str,
    *,
    replaces: bool = False,
) -> str:
    """Publishes a draft or a removed document, and returns its id.

    The caller holds the lock of `kept.document`. A document that it replaces counts as removed.
    """
    document_id, log = kept.document.id, EditLog(connection)
    old, previous = read_document(connection, document_id), None
    work = _corrections(connection, kept.import_id)
    if old and replaces:
        previous = publishing.set_aside(connection, old, author)
    elif old:  # another text has been given this id in the meantime
        old, document_id = None, secrets.token_hex(6)
        work = _renamed(connection, kept, document_id, [*_earlier_work(log, kept), *work])
    unpublished.release(connection, [kept.import_id])
    target = TargetImport(document_id, kept.import_id)
    publishing.publish(connection, target, metadata, kept.contents.langs, "")
    for editor, kind, change in work:
        edit_key = EditKey(kind, document_id, change.before[0].id)
        log.index(log.append(editor, edit_key, change), change.pair_keys)
    reworded = [named.id for *_, change in work if change.changes_text for named in change.after]
    mark_pending(connection, [], [row.named for row in find_pairs(connection, reworded)])
    transfer_to_import(connection, target, previous)
    action = DocumentAction.REPLACED if old else DocumentAction.ADDED
    action = DocumentAction.RECOVERED if kept.is_removed else action
    record(connection, author, action, [(document_id, old.metadata if old else metadata, metadata)])
    return document_id


def _corrections(connection: Connection, import_id: int) -> list[_Work]:
    query = select(corrections).where(corrections.c.import_id == import_id)
    return [
        (row.author, EditKind.SENTENCES, msgspec.json.decode(row.change, type=Replacement))
        for row in connection.execute(query.order_by(corrections.c.id))
    ]


def _earlier_work(log: EditLog, kept: Unpublished) -> list[_Work]:
    """The edits that a removed document had, as copies for its new id."""
    return [
        (edit.author, EditKind.COPIED, edit.read(Replacement))
        for edit in log.of_kinds(*PAIR_KINDS, topic=kept.document.id)
        if edit.id <= kept.contents.last_edit
    ]


def _renamed(
    connection: Connection, kept: Unpublished, document_id: str, work: Sequence[_Work]
) -> list[_Work]:
    """Gives the pairs new ids, in their rows and in the edits, since no two may share one."""

    def renamed(run: Iterable[NamedPair]) -> list[NamedPair]:
        return [NamedPair(digest(document_id, named.id), named.pair) for named in run]

    its_rows = pairs.c.import_id == kept.import_id
    found = connection.execute(select(pairs.c.position, pairs.c.id).where(its_rows))
    rows = [{"at": row.position, "id": digest(document_id, row.id)} for row in found]
    connection.execute(update(pairs).where(its_rows, pairs.c.position == bindparam("at")), rows)
    return [
        (author, kind, replace(change, before=renamed(change.before), after=renamed(change.after)))
        for author, kind, change in work
    ]
