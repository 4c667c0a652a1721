"""Carries editors' work over to a new import of a document, as it is published."""

from sqlalchemy import Connection, select

from corpus.editing.log import PAIR_KINDS, Log
from corpus.editing.rows import Replacement, find_run, piece_of, set_pending, swap, version_of
from corpus.store.schema import pairs


def carry_over(connection: Connection, document_id: str, relinked: int | None) -> None:
    """`relinked` is the import that this one copies pair for pair, if it is a realignment."""
    history = Log(connection).of_kinds(*PAIR_KINDS, topic=document_id)
    replacements = [edit.read(Replacement) for edit in history]
    if relinked is None:
        for replacement in replacements:
            _replay(connection, replacement)
    else:
        for pair_id in {piece.id for each in replacements for piece in each.after}:
            _keep(connection, relinked, pair_id)


def _replay(connection: Connection, replacement: Replacement) -> None:
    """If the text is no longer what was edited, the edit is left for review."""
    run = find_run(connection, [piece.id for piece in replacement.before])
    if [placed.piece.texts for placed in run] == [piece.texts for piece in replacement.before]:
        swap(connection, run, replacement.after)
        set_pending(connection, replacement.after, is_pending=True)


def _keep(connection: Connection, import_id: int, pair_id: str) -> None:
    """An editor's links stand, and so does what was changed while the model was at work."""
    query = select(pairs).where(pairs.c.import_id == import_id, pairs.c.id == pair_id)
    edited = [piece_of(row) for row in connection.execute(query)]
    for placed in find_run(connection, [pair_id]):
        if edited[0].pair.links_edit or version_of(edited) != version_of([placed.piece]):
            swap(connection, [placed], edited)
            set_pending(connection, edited, is_pending=True)
