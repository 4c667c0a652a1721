"""Indexes the edits by text in a store from before revision 5, which had only pair ids."""

from sqlalchemy import Connection, insert, update

from diglot_core.model.pairs import Pair
from diglot_core.store.edits.log import PAIR_KINDS, Edit, EditKind, EditLog
from diglot_core.store.edits.rows import Replacement, published_ids
from diglot_core.store.edits.transfer import transfer_orphaned
from diglot_core.store.packing import digest, links_digest
from diglot_core.store.schema import changes, edits


def upgrade_edits(connection: Connection) -> None:
    log, topics, linked = EditLog(connection), {}, set()
    last_seen: dict[str, Pair] = {}
    """By the number of an edit of links: its pair, as it was at this point of the log."""
    for edit in log.of_kinds(*PAIR_KINDS, EditKind.PIN, EditKind.REVIEW):
        if edit.key.kind == EditKind.PIN:
            log.index(edit.id, ((edit.key.subject, text) for text in _pinned_texts(edit)))
        elif edit.key.kind == EditKind.REVIEW:
            subject = links_digest(last_seen[edit.key.subject])
            connection.execute(
                update(edits).where(edits.c.id == edit.id).values(topic="", subject=subject)
            )
        else:
            change = edit.read(Replacement)
            log.index(edit.id, change.pair_keys)
            topics[edit.key.topic] = edit.id
            last_seen |= {str(named.pair.links_edit): named.pair for named in change.after}
            linked |= {named.id for named in change.after if named.pair.links_edit}
    # The search index now tells an editor's sure link from the model's.
    for pair_id in sorted(published_ids(connection, list(linked))):
        connection.execute(insert(changes).values(pair_id=pair_id))
    transfer_orphaned(connection, *sorted(topics, key=topics.__getitem__))


def _pinned_texts(pin: Edit) -> list[str]:
    """Every text hash that an old pin may mean. It joined both sides with a space."""
    text = pin.read(dict[str, str]).get("text", "")
    return [digest(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == " "]
