"""Editors' work that is out of force: its text has changed or gone, or a restore dropped it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from corpus.editing.history import still_open
from corpus.editing.log import PAIR_KINDS, Edit, Kind, Log, in_force, latest
from corpus.editing.restoring import is_worth_redoing, original_of
from corpus.editing.rows import Replacement, published_ids
from corpus.store.packing import unpack
from corpus.store.schema import edited_pairs, edits, pairs, published_pairs
from corpus.types import Pair


class _Work(NamedTuple):
    """What editors made of one pair, and by which edits."""

    text_hash: str
    is_hidden: bool
    links_edit: int
    edits: frozenset[int]

    def is_kept_by(self, pair: Pair) -> bool:
        return pair.is_hidden >= self.is_hidden and pair.links_edit >= self.links_edit


def stranded_work(log: Log) -> list[Edit]:
    """Those that nobody has closed, newest first."""
    history = {edit.id: edit for edit in log.outlines(*PAIR_KINDS)}
    holders = _pairs_with_edited_text(log.connection)
    lost = {
        history[number]
        for work in _work(log, in_force(list(history.values())))
        if not any(work.is_kept_by(unpack(packed)) for packed in holders[work.text_hash])
        for number in work.edits
    }
    pins = [pin for pin in latest(log.of_kinds(Kind.PIN)).values() if pin.value]
    there = published_ids(log.connection, [pin.thing.subject for pin in pins])
    lost |= {pin for pin in pins if pin.thing.subject not in there}
    lost |= {edit for edit in log.of_kinds(Kind.DROPPED) if is_worth_redoing(original_of(edit))}
    return still_open(log, sorted(lost, key=lambda edit: -edit.id))


def _work(log: Log, history: list[Edit]) -> Iterator[_Work]:
    of_links = select(edits.c.id).where(edits.c.kind == Kind.LINKS)
    query = select(edited_pairs).where(edited_pairs.c.edit_id.in_(of_links))
    linked_text = {row.edit_id: row.text_hash for row in log.connection.execute(query)}
    by_pair: dict[str, _Work] = {}
    for edit in history:
        if edit.thing.kind == Kind.LINKS:  # read from the index, since its value is large
            before = {edit.thing.subject: linked_text[edit.id]}
            after = {edit.thing.subject: _Work(linked_text[edit.id], False, edit.id, frozenset())}
        else:
            done = edit.read(Replacement)
            before = {piece.id: piece.text_hash for piece in done.before}
            after = {
                p.id: _Work(p.text_hash, p.pair.is_hidden, p.pair.links_edit, frozenset())
                for p in done.after
            }
        numbers = set() if edit.thing.kind == Kind.CARRIED else {edit.id}
        for pair_id in before.keys() & by_pair.keys():
            earlier = by_pair.pop(pair_id)
            if earlier.text_hash != before[pair_id]:  # this edit did not build on that work
                yield earlier
            else:
                relinked = {earlier.links_edit} if edit.thing.kind == Kind.LINKS else set()
                numbers |= earlier.edits - relinked
        by_pair |= {key: work._replace(edits=frozenset(numbers)) for key, work in after.items()}
    yield from by_pair.values()


def _pairs_with_edited_text(connection: Connection) -> dict[str, list[bytes]]:
    query = select(pairs.c.text_hash, pairs.c.packed).select_from(published_pairs)
    found = defaultdict(list)
    for text_hash, packed in connection.execute(
        query.where(pairs.c.text_hash.in_(select(edited_pairs.c.text_hash)))
    ):
        found[text_hash].append(packed)
    return found
