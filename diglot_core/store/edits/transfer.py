"""Keeps edits attached to their text as documents are added, replaced and removed.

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

_Texts = Select[str] | Collection[str]
"""Hashes of pairs' texts."""
_INDEXED = edited_pairs.join(edits, edits.c.id == edited_pairs.c.edit_id)
_NOT_COPIED = or_(edits.c.kind != EditKind.COPIED, edits.c.undoes.is_not(None))
_OF_PAIRS = edits.c.kind.in_(PAIR_KINDS)


class TargetImport(NamedTuple):
    """The published import that edits are applied to."""

    document: str
    import_id: int


def transfer_to_import(connection: Connection, target: TargetImport, previous: int | None) -> None:
    """Applies edits to a newly published import, which replaces `previous` if there was one."""
    log = EditLog(connection)
    _replay_own(log, target)
    # Text that the previous import had was already checked against other documents' edits.
    had = select(pairs.c.text_hash).where(pairs.c.import_id == previous)
    for topic in _topics_with_text_of(connection, target):
        if topic != target.document:
            _copy(log, target, topic, _history(log, topic, skip_copies=True), had)
    _move_pins(log)


def transfer_to_realignment(connection: Connection, target: TargetImport, previous: int) -> None:
    """Keeps editors' links through a realignment, and any edit made while it ran."""
    its_pairs = _indexed(edited_pairs.c.pair_id, edits.c.topic == target.document)
    query = select(pairs).where(pairs.c.import_id == previous, pairs.c.id.in_(its_pairs))
    for edited in map(named_pair_of, connection.execute(query).all()):
        for row in find_run(connection, [edited.id]):
            if edited.pair.has_curated_links or _editable(edited) != _editable(row.named):
                swap(connection, [row], [edited])


def transfer_orphaned(connection: Connection, *topics: str) -> None:
    """Copies these documents' edits whose pairs are gone to any document with the same text."""
    log = EditLog(connection)
    for topic in topics:
        history = _orphaned(connection, _history(log, topic, skip_copies=True))
        texts = _indexed(edited_pairs.c.text_hash, edits.c.topic == topic)
        query = select(documents.c.id, documents.c.import_id).select_from(published_pairs)
        holders = connection.execute(query.where(pairs.c.text_hash.in_(texts)).distinct())
        for target in sorted(map(TargetImport._make, holders)) if history else ():
            _copy(log, target, topic, history, ())
    _move_pins(log)


def hide_copies(log: EditLog, author: str, rows: Iterable[PairRow]) -> None:
    for row in rows:
        if not row.named.pair.is_hidden:
            hidden = NamedPair(row.named.id, replace(row.named.pair, is_hidden=True))
            save_edit(log, author, EditKind.COPIED, [row], [hidden])


def _replay_own(log: EditLog, target: TargetImport) -> None:
    connection, history = log.connection, _history(log, target.document, skip_copies=False)
    candidates = _candidates(connection, target, target.document)
    results = replay(history, candidates, is_own=True)
    # A row that the edits left alone may have an id that now belongs to a repeat of its text.
    edited = {row.position for result in results for row in result.rows}
    taken = {named.id for result in results for named in result.named_pairs}
    for row, _ in candidates:
        if row.position not in edited and row.named.id in taken:
            swap(connection, [row], [NamedPair(secrets.token_hex(10), row.named.pair)])
    given: set[str] = set()
    for rows, named_pairs, _ in results:
        new = [
            NamedPair(secrets.token_hex(10), p.pair) if p.id in given else p for p in named_pairs
        ]
        given |= {named.id for named in named_pairs}
        if new != [row.named for row in rows]:
            swap(connection, rows, new)
    _hide_the_rest(log, target, target.document, history, results, ())


def _copy(
    log: EditLog,
    target: TargetImport,
    topic: str,
    history: History,
    skipped: _Texts,
) -> None:
    """Copies another document's edits. It never overwrites the target's own, or unhides text."""
    connection = log.connection
    edited = _indexed(edited_pairs.c.pair_id, edits.c.topic == target.document, _NOT_COPIED)
    its_rows = select(pairs.c.text_hash).where(pairs.c.import_id == target.import_id)
    protected = its_rows.where(pairs.c.id.in_(edited))
    candidates = _candidates(connection, target, topic, skipped, protected)
    results = replay(history, candidates, is_own=False)
    for rows, named_pairs, edit in results:
        old = [row.named for row in rows]
        ids = [named.id for named in old] + [secrets.token_hex(10) for _ in named_pairs[len(old) :]]
        was_hidden = any(named.pair.is_hidden for named in old)
        new = [
            NamedPair(pair_id, replace(named.pair, is_hidden=named.pair.is_hidden or was_hidden))
            for pair_id, named in zip(ids, named_pairs, strict=False)
        ]
        if [_editable(named)[:-1] for named in new] != [_editable(named)[:-1] for named in old]:
            close_drafts(connection, target.document)
            save_edit(log, edit.author, EditKind.COPIED, rows, new)
    _hide_the_rest(log, target, topic, history, results, skipped)


def _hide_the_rest(
    log: EditLog,
    target: TargetImport,
    topic: str,
    history: History,
    results: Sequence[ReplayResult],
    skipped: _Texts,
) -> None:
    """Hides what is left of the text of each hidden pair that the replay could not rebuild."""
    made = {
        (p.id, p.text_hash) for result in results for p in result.named_pairs if p.pair.is_hidden
    }
    unmade = [each for each in hidden_texts(history) if (each[1].id, each[1].text_hash) not in made]
    rows = defaultdict(list)
    for row, _ in _candidates(log.connection, target, topic, skipped) if unmade else ():
        rows[row.named.text_hash].append(row)
    for edit, _, forms in unmade:
        found = (row for form in forms for row in rows.pop(form.text_hash, ()))
        hide_copies(log, edit.author, (row for row in found if not _was_shown(log, row, edit)))


def _was_shown(log: EditLog, row: PairRow, hiding: Edit) -> bool:
    """Whether an editor has shown this pair again since that edit hid its text."""
    changes = (edit.read(Replacement) for edit in log.of_pairs([row.named.id], after=hiding.id))
    return any(change.shows_hidden_text for change in changes)


def _move_pins(log: EditLog) -> None:
    """Moves each pin whose pair is gone to a pair with the same text."""
    pins = latest(log.of_kinds(EditKind.PIN))
    standing = [pin for pin in pins.values() if pin.value]
    there = published_ids(log.connection, [pin.key.subject for pin in standing])
    for pin in (pin for pin in standing if pin.key.subject not in there):
        if successor := successor_of(log, pin.key.subject):
            moved = EditKey(EditKind.PIN, pin.key.topic, successor.id)
            log.append(pin.author, pin.key, None)
            if moved not in pins or not pins[moved].value:
                number = log.append(pin.author, moved, pin.read(dict[str, str]))
                log.index(number, [(successor.id, successor.text_hash)])


def successor_of(log: EditLog, pair_id: str) -> NamedPair | None:
    """A published pair with a text that this pair once had, preferring the latest text."""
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


def _editable(named: NamedPair) -> tuple[object, ...]:
    return named.texts, named.pair.links_edit, named.pair.is_hidden, named.pair.confidence


def _history(log: EditLog, topic: str, *, skip_copies: bool) -> History:
    """A document's edits of pairs. Copies can be skipped where their originals are replayed."""
    return [
        (edit, edit.read(Replacement))
        for edit in log.of_kinds(*PAIR_KINDS, topic=topic)
        if not skip_copies or edit.key.kind != EditKind.COPIED or edit.undoes
    ]


def _orphaned(connection: Connection, history: History) -> History:
    """The edits of pairs that are gone, and that were not split or merged into any that stay."""
    families: dict[str, set[str]] = {}
    for _, change in history:
        ids = {named.id for named in (*change.before, *change.after)}
        family = ids.union(*(families.get(pair_id, ()) for pair_id in ids))
        families |= dict.fromkeys(family, family)
    there = published_ids(connection, list(families))
    return [each for each in history if there.isdisjoint(families[each[1].before[0].id])]


def _indexed(column: ColumnElement[str], *conditions: ColumnElement[bool]) -> Select[str]:
    return select(column).select_from(_INDEXED).where(_OF_PAIRS, *conditions)


def _topics_with_text_of(connection: Connection, target: TargetImport) -> list[str]:
    """The documents with edits of some of the target's text, the last edited last."""
    has_it = select(pairs.c.id).where(
        pairs.c.text_hash == edited_pairs.c.text_hash, pairs.c.import_id == target.import_id
    )
    query = _indexed(edits.c.topic, has_it.exists()).group_by(edits.c.topic)
    return list(connection.scalars(query.order_by(func.max(edits.c.id))))


def _candidates(
    connection: Connection,
    target: TargetImport,
    topic: str,
    *excluded: _Texts,
) -> list[CandidateRow]:
    """The target's rows whose text occurs in the topic's edits, without the excluded texts."""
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
