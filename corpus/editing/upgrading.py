"""Completes the upgrade of a store from before revision 5, which knew edits by pair id alone."""

from sqlalchemy import Connection, insert, update

from corpus.editing.carrying import carry_stranded
from corpus.editing.log import PAIR_KINDS, Edit, Kind, Log
from corpus.editing.rows import Replacement, published_ids
from corpus.store.packing import digest, links_digest
from corpus.store.schema import changes, edits
from corpus.types import Pair


def upgrade_edits(connection: Connection) -> None:
    log, topics, linked = Log(connection), {}, set()
    last_seen: dict[str, Pair] = {}
    """By the number of an edit of links: its pair, as it was at this point of the log."""
    for edit in log.of_kinds(*PAIR_KINDS, Kind.PIN, Kind.REVIEW):
        if edit.thing.kind == Kind.PIN:
            log.index(edit.id, ((edit.thing.subject, text) for text in _pinned_texts(edit)))
        elif edit.thing.kind == Kind.REVIEW:
            subject = links_digest(last_seen[edit.thing.subject])
            connection.execute(
                update(edits).where(edits.c.id == edit.id).values(topic="", subject=subject)
            )
        else:
            done = edit.read(Replacement)
            log.index(edit.id, done.named)
            topics[edit.thing.topic] = edit.id
            last_seen |= {str(piece.pair.links_edit): piece.pair for piece in done.after}
            linked |= {piece.id for piece in done.after if piece.pair.links_edit}
    # The search index now tells an editor's sure link from the model's.
    for pair_id in sorted(published_ids(connection, list(linked))):
        connection.execute(insert(changes).values(pair_id=pair_id))
    carry_stranded(connection, *sorted(topics, key=topics.__getitem__))


def _pinned_texts(pin: Edit) -> list[str]:
    """A pin has both sides with a space between, so any of its spaces may be the one."""
    text = pin.read(dict[str, str]).get("text", "")
    return [digest(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == " "]
