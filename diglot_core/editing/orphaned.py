"""Editors' work that is out of force: its text or words have changed, or a restore dropped it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sqlalchemy import Connection, select

from diglot_core.editing.history import still_open
from diglot_core.store.edits.log import PAIR_KINDS, Edit, EditKind, EditLog, in_force, latest
from diglot_core.store.edits.restoring import is_worth_redoing, original_of
from diglot_core.store.edits.rows import NamedPair, Replacement, published_ids
from diglot_core.store.packing import summary_of
from diglot_core.store.schema import edited_pairs, edits, pairs, published_pairs


class _State(NamedTuple):
    """What editors have made of a pair."""

    text_hash: str
    is_hidden: bool
    links_edit: int

    @classmethod
    def of(cls, piece: NamedPair) -> "_State":
        return cls(piece.text_hash, piece.pair.is_hidden, piece.pair.links_edit)

    def has_all_of(self, other: "_State") -> bool:
        """Whether this state of a text keeps the hiding and the links of another."""
        return self.is_hidden >= other.is_hidden and self.links_edit >= other.links_edit


class _Work(NamedTuple):
    state: _State
    edits: frozenset[int]


_States = dict[str, _State]
_BuiltOn = defaultdict[str, list[tuple[int, _State]]]


def orphaned_work(log: EditLog) -> list[Edit]:
    """Lists the edits that are out of force and not closed, newest first."""
    history = {edit.id: edit for edit in log.outlines(*PAIR_KINDS)}
    works, built_on = _follow(log, in_force(list(history.values())))
    holders = _published_states(log.connection)
    lost = set()
    for state, numbers in works:
        later = (each for n, each in built_on[state.text_hash] if n > max(numbers, default=0))
        if not any(each.has_all_of(state) for each in chain(holders[state.text_hash], later)):
            lost |= {history[number] for number in numbers}
    pins = [pin for pin in latest(log.of_kinds(EditKind.PIN)).values() if pin.value]
    there = published_ids(log.connection, [pin.key.subject for pin in pins])
    lost |= {pin for pin in pins if pin.key.subject not in there}
    lost |= {edit for edit in log.of_kinds(EditKind.DROPPED) if is_worth_redoing(original_of(edit))}
    marks = latest(log.of_kinds(EditKind.OUTDATED)).values()
    outdated = (log.get(int(mark.key.subject)) for mark in marks if mark.value)
    lost |= {edit for edit in outdated if log.current(edit.key) == edit}
    return still_open(log, sorted(lost, key=lambda edit: -edit.id))


def _follow(log: EditLog, history: list[Edit]) -> tuple[list[_Work], _BuiltOn]:
    """The work on each pair in the end, and by text the states that edits started from.

    Work that was copied to another document and edited further there is not lost.
    """
    works, built_on, by_pair = [], _BuiltOn(list), dict[str, _Work]()
    for edit, before, after in _steps(log, history):
        numbers = set() if edit.key.kind == EditKind.COPIED else {edit.id}
        for pair_id, state in before.items():
            built_on[state.text_hash].append((edit.id, state))
            earlier = by_pair.pop(pair_id, None)
            if earlier and earlier.state.text_hash != state.text_hash:
                works.append(earlier)
            elif earlier:
                relinked = {earlier.state.links_edit} if edit.key.kind == EditKind.LINKS else set()
                numbers |= earlier.edits - relinked
        by_pair |= {pair_id: _Work(state, frozenset(numbers)) for pair_id, state in after.items()}
    return [*works, *by_pair.values()], built_on


def _steps(log: EditLog, history: list[Edit]) -> Iterator[tuple[Edit, _States, _States]]:
    """Each edit, with its pairs' states before and after. Edits of links are not decoded."""
    of_links = select(edits.c.id).where(edits.c.kind == EditKind.LINKS)
    query = select(edited_pairs).where(edited_pairs.c.edit_id.in_(of_links))
    linked_text = {row.edit_id: row.text_hash for row in log.connection.execute(query)}
    for edit in history:
        if edit.key.kind == EditKind.LINKS:
            linked = {edit.key.subject: _State(linked_text[edit.id], False, edit.id)}
            yield edit, linked, linked
        else:
            done = edit.read(Replacement)
            before, after = ({p.id: _State.of(p) for p in run} for run in (done.before, done.after))
            yield edit, before, after


def _published_states(connection: Connection) -> dict[str, list[_State]]:
    """The states of the published pairs whose text some edit knows, by text hash."""
    is_known = pairs.c.text_hash.in_(select(edited_pairs.c.text_hash))
    query = select(pairs.c.text_hash, pairs.c.packed).select_from(published_pairs).where(is_known)
    found = defaultdict(list)
    for text_hash, packed in connection.execute(query):
        pair = summary_of(packed)
        found[text_hash].append(_State(text_hash, pair.is_hidden, pair.links_edit))
    return found
