"""Keeps editors' work on the text that it was done on, as documents come, change and go.

A document's own edits are replayed on each new import of it, and the pairs keep their ids. Work on
the same text in another document is copied, and each copy is logged, so that it can be undone.
"""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Select, func, or_, select

from diglot_core.store.edits.log import PAIR_KINDS, Edit, EditKey, EditKind, EditLog, latest
from diglot_core.store.edits.replay import CandidateRow, History, ReplayResult, hidden_texts, replay
from diglot_core.store.edits.rows import (
    NamedPair,
    PairRow,
    Replacement,
    close_drafts,
    find_run,
    named_pair_of,
    published_ids,
    save_edit,
    swap,
)
from diglot_core.store.schema import documents, edited_pairs, edits, pairs, published_pairs

_INDEXED = edited_pairs.join(edits, edits.c.id == edited_pairs.c.edit_id)
_BY_HAND = or_(edits.c.kind != EditKind.CARRIED, edits.c.undoes.is_not(None))
_OF_PAIRS = edits.c.kind.in_(PAIR_KINDS)


class TargetImport(NamedTuple):
    """A published document that takes work."""

    document: str
    import_id: int


def transfer_to_import(connection: Connection, target: TargetImport, previous: int | None) -> None:
    """For an import that has just been published, in place of the `previous` one if any."""
    log = EditLog(connection)
    _replay_own(log, target)
    # The document had the rest of its text before, so work elsewhere passed that by.
    had = select(pairs.c.text_hash).where(pairs.c.import_id == previous)
    for topic in _topics_with_text_of(connection, target):
        if topic != target.document:
            _copy(log, target, topic, _history(log, topic, by_hand=True), had)
    _move_pins(log)


def transfer_to_realignment(connection: Connection, target: TargetImport, previous: int) -> None:
    """Editors' links stand, and so does what was changed while the model was at work."""
    its_pairs = _indexed(edited_pairs.c.pair_id, edits.c.topic == target.document)
    query = select(pairs).where(pairs.c.import_id == previous, pairs.c.id.in_(its_pairs))
    for edited in map(named_pair_of, connection.execute(query).all()):
        for placed in find_run(connection, [edited.id]):
            if edited.pair.has_curated_links or _editable(edited) != _editable(placed.piece):
                swap(connection, [placed], [edited])


def transfer_orphaned(connection: Connection, *topics: str) -> None:
    """Work of these documents whose pairs are gone goes to any document that has its text."""
    log = EditLog(connection)
    for topic in topics:
        history = _orphaned(connection, _history(log, topic, by_hand=True))
        texts = _indexed(edited_pairs.c.text_hash, edits.c.topic == topic)
        query = select(documents.c.id, documents.c.import_id).select_from(published_pairs)
        holders = connection.execute(query.where(pairs.c.text_hash.in_(texts)).distinct())
        for target in sorted(map(TargetImport._make, holders)) if history else ():
            _copy(log, target, topic, history, ())
    _move_pins(log)


def hide_copies(log: EditLog, author: str, rows: Iterable[PairRow]) -> None:
    for placed in rows:
        if not placed.piece.pair.is_hidden:
            hidden = NamedPair(placed.piece.id, replace(placed.piece.pair, is_hidden=True))
            save_edit(log, author, EditKind.CARRIED, [placed], [hidden])


def _replay_own(log: EditLog, target: TargetImport) -> None:
    connection, history = log.connection, _history(log, target.document, by_hand=False)
    candidates = _candidates(connection, target, target.document)
    results = replay(history, candidates, is_own=True)
    # A row that the edits left alone may have an id that now belongs to a repeat of its text.
    edited = {row.position for result in results for row in result.rows}
    taken = {piece.id for result in results for piece in result.pieces}
    for placed, _ in candidates:
        if placed.position not in edited and placed.piece.id in taken:
            swap(connection, [placed], [NamedPair(secrets.token_hex(10), placed.piece.pair)])
    given: set[str] = set()
    for rows, pieces, _ in results:
        named = [NamedPair(secrets.token_hex(10), p.pair) if p.id in given else p for p in pieces]
        given |= {piece.id for piece in pieces}
        if named != [row.piece for row in rows]:
            swap(connection, rows, named)
    _hide_the_rest(log, target, target.document, history, results, ())


def _copy(
    log: EditLog,
    target: TargetImport,
    topic: str,
    history: History,
    passed: Select[str] | Collection[str],
) -> None:
    """Nothing replaces work that was done in the target itself, and nothing hidden is shown."""
    connection = log.connection
    edited = _indexed(edited_pairs.c.pair_id, edits.c.topic == target.document, _BY_HAND)
    its_rows = select(pairs.c.text_hash).where(pairs.c.import_id == target.import_id)
    protected = its_rows.where(pairs.c.id.in_(edited))
    candidates = _candidates(connection, target, topic, passed, protected)
    results = replay(history, candidates, is_own=False)
    for rows, pieces, edit in results:
        old = [row.piece for row in rows]
        ids = [piece.id for piece in old] + [secrets.token_hex(10) for _ in pieces[len(old) :]]
        was_hidden = any(piece.pair.is_hidden for piece in old)
        new = [
            NamedPair(pair_id, replace(piece.pair, is_hidden=piece.pair.is_hidden or was_hidden))
            for pair_id, piece in zip(ids, pieces, strict=False)
        ]
        if [_editable(piece)[:-1] for piece in new] != [_editable(piece)[:-1] for piece in old]:
            close_drafts(connection, target.document)
            save_edit(log, edit.author, EditKind.CARRIED, rows, new)
    _hide_the_rest(log, target, topic, history, results, passed)


def _hide_the_rest(
    log: EditLog,
    target: TargetImport,
    topic: str,
    history: History,
    results: Sequence[ReplayResult],
    passed: Select[str] | Collection[str],
) -> None:
    """Where a hidden pair could not be made again, whatever is left of its text is hidden."""
    made = {(p.id, p.text_hash) for result in results for p in result.pieces if p.pair.is_hidden}
    unmade = [each for each in hidden_texts(history) if (each[1].id, each[1].text_hash) not in made]
    rows = defaultdict(list)
    for placed, _ in _candidates(log.connection, target, topic, passed) if unmade else ():
        rows[placed.piece.text_hash].append(placed)
    for edit, _, forms in unmade:
        found = (placed for form in forms for placed in rows.pop(form.text_hash, ()))
        hide_copies(log, edit.author, (row for row in found if not _was_shown(log, row, edit)))


def _was_shown(log: EditLog, placed: PairRow, hiding: Edit) -> bool:
    """Whether an editor has shown this pair again since that edit hid its text."""
    changes = (edit.read(Replacement) for edit in log.of_pairs([placed.piece.id], after=hiding.id))
    return any(done.shows_hidden_text for done in changes)


def _move_pins(log: EditLog) -> None:
    """A pin whose pair is gone moves to a pair with the same text."""
    pins = latest(log.of_kinds(EditKind.PIN))
    standing = [pin for pin in pins.values() if pin.value]
    there = published_ids(log.connection, [pin.key.subject for pin in standing])
    for pin in (pin for pin in standing if pin.key.subject not in there):
        if heir := heir_of(log, pin.key.subject):
            moved = EditKey(EditKind.PIN, pin.key.topic, heir.id)
            log.append(pin.author, pin.key, None)
            if moved not in pins or not pins[moved].value:
                number = log.append(pin.author, moved, pin.read(dict[str, str]))
                log.index(number, [(heir.id, heir.text_hash)])


def heir_of(log: EditLog, pair_id: str) -> NamedPair | None:
    """A published pair with a text that this pair had, the later the better."""
    query = (
        select(pairs)
        .select_from(
            published_pairs.join(edited_pairs, edited_pairs.c.text_hash == pairs.c.text_hash)
        )
        .where(edited_pairs.c.pair_id == pair_id)
        .order_by(edited_pairs.c.edit_id.desc(), pairs.c.id)
    )
    row = log.connection.execute(query.limit(1)).first()
    return named_pair_of(row) if row else None


def _editable(piece: NamedPair) -> tuple[object, ...]:
    return piece.texts, piece.pair.links_edit, piece.pair.is_hidden, piece.pair.confidence


def _history(log: EditLog, topic: str, *, by_hand: bool) -> History:
    """With `by_hand`, less the copies, since their originals are carried themselves."""
    return [
        (edit, edit.read(Replacement))
        for edit in log.of_kinds(*PAIR_KINDS, topic=topic)
        if not by_hand or edit.key.kind != EditKind.CARRIED or edit.undoes
    ]


def _orphaned(connection: Connection, history: History) -> History:
    """The edits of pairs that are gone, and that were not split or merged into any that stay."""
    families: dict[str, set[str]] = {}
    for _, done in history:
        ids = {piece.id for piece in (*done.before, *done.after)}
        family = ids.union(*(families.get(pair_id, ()) for pair_id in ids))
        families |= dict.fromkeys(family, family)
    there = published_ids(connection, list(families))
    return [each for each in history if there.isdisjoint(families[each[1].before[0].id])]


def _indexed(column: ColumnElement[str], *conditions: ColumnElement[bool]) -> Select[str]:
    return select(column).select_from(_INDEXED).where(_OF_PAIRS, *conditions)


def _topics_with_text_of(connection: Connection, target: TargetImport) -> list[str]:
    """The documents whose edits know some of its text. The one that was edited last comes last."""
    has_it = select(pairs.c.id).where(
        pairs.c.text_hash == edited_pairs.c.text_hash, pairs.c.import_id == target.import_id
    )
    query = _indexed(edits.c.topic, has_it.exists()).group_by(edits.c.topic)
    return list(connection.scalars(query.order_by(func.max(edits.c.id))))


def _candidates(
    connection: Connection,
    target: TargetImport,
    topic: str,
    *excluded: Select[str] | Collection[str],
) -> list[CandidateRow]:
    """The target's rows whose text the edits of that document know, less the excluded texts."""
    rows, other = pairs.alias("rows"), pairs.alias("other")
    neighbours = [
        select(other.c.text_hash)
        .where(other.c.import_id == target.import_id, other.c.position == rows.c.position + step)
        .scalar_subquery()
        for step in (-1, 1)
    ]
    query = select(rows, *neighbours).where(
        rows.c.import_id == target.import_id,
        rows.c.text_hash.in_(_indexed(edited_pairs.c.text_hash, edits.c.topic == topic)),
        *(rows.c.text_hash.not_in(texts) for texts in excluded),
    )
    return [
        CandidateRow(
            PairRow(*target, row.position, named_pair_of(row)), (row[-2] or "", row[-1] or "")
        )
        for row in connection.execute(query)
    ]
