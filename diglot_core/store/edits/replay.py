"""Replays a document's edits on pairs that have the same text, in memory.

A file may bring a text as it was before the edits, after them (an export), or in between. So each
edited pair is first matched to a row by its text, and the edits are then applied from there on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from diglot_core.store.edits.log import Edit
from diglot_core.store.edits.rows import NamedPair, PairRow, Replacement

History = Sequence[tuple[Edit, Replacement]]


class CandidateRow(NamedTuple):
    """A stored pair whose text some edit knows."""

    row: PairRow
    neighbours: tuple[str, str]
    """The hashes of the texts before and after it. Empty at the ends of the document."""


class ReplayResult(NamedTuple):
    """A run of stored rows, and the pairs that replace them after the edits."""

    rows: list[PairRow]
    named_pairs: list[NamedPair]
    last_edit: Edit


class _Option(NamedTuple):
    """A possible match between an edited pair and a stored row."""

    pair_id: str
    row: PairRow
    agreeing: int
    """How many of its two neighbours are those that the edit saw."""
    edit: int


@dataclass(eq=False)
class _Run:
    rows: list[PairRow]
    slots: list["_Slot"] = field(default_factory=list)
    last_edit: Edit | None = None


@dataclass(eq=False)
class _Slot:
    named: NamedPair
    run: _Run


def replay(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> list[ReplayResult]:
    """Applies the edits to matching rows. `is_own`: they were made in the rows' own document."""
    matched = _match(history, candidates, is_own=is_own)
    runs, slots = [], {}
    for pair_id, row in matched.items():
        runs.append(run := _Run([row]))
        slots[pair_id] = _Slot(row.named, run)
        run.slots.append(slots[pair_id])
    for edit, change in history:
        if found := _find(change.before, slots):
            _replace(found, change, slots).last_edit = edit
            continue
        for named in change.after:  # the rows may have this edit's result already
            for slot in _find([named], slots):
                slot.named, slot.run.last_edit = named, edit
    return [
        ReplayResult(
            run.rows, [_with_fresh_links(slot.named, run.rows) for slot in run.slots], last
        )
        for run in sorted(runs, key=lambda run: -run.rows[0].position)
        if run.slots and (last := run.last_edit)
    ]


def hidden_texts(history: History) -> Iterator[tuple[Edit, NamedPair, list[NamedPair]]]:
    """Each pair that is hidden in the end, with its last edit and every earlier form of it."""
    forms: dict[str, dict[str, NamedPair]] = {}
    final: dict[str, tuple[Edit, NamedPair]] = {}
    for edit, change in history:
        earlier: dict[str, NamedPair] = {}
        for named in change.before:
            earlier |= forms.pop(named.id, {}) | {named.text_hash: named}
            final.pop(named.id, None)
        for named in change.after:
            forms[named.id] = earlier | {named.text_hash: named}
            final[named.id] = edit, named
    for edit, named in final.values():
        if named.pair.is_hidden:
            yield edit, named, list(forms[named.id].values())


def _match(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> dict[str, PairRow]:
    """The row for each edited pair's id. Among repeats of a text, the neighbours decide."""
    options = sorted(
        _options(history, candidates, is_own=is_own),
        key=lambda o: (-o.agreeing, o.row.named.id != o.pair_id, o.edit, o.row.position),
    )
    chosen: dict[str, _Option] = {}
    taken = set()
    for option in options:
        if option.pair_id not in chosen and option.row.position not in taken:
            chosen[option.pair_id] = option
            taken.add(option.row.position)
    # An edit's pairs were adjacent, so if one matches in context, drop those that match without.
    for _, change in history:
        own = {pair_id: chosen[pair_id] for pair_id, _ in change.pair_keys if pair_id in chosen}
        if any(option.agreeing for option in own.values()):
            for stray in (pair_id for pair_id, option in own.items() if not option.agreeing):
                del chosen[stray]
    return {pair_id: option.row for pair_id, option in chosen.items()}


def _options(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> Iterator[_Option]:
    by_text = defaultdict(list)
    for candidate in candidates:
        by_text[candidate.row.named.text_hash].append(candidate)
    for edit, change in history:
        for named, neighbours in change.in_context():
            for row, its_neighbours in by_text.get(named.text_hash, ()):
                both = zip(neighbours, its_neighbours, strict=True)
                agreeing = sum(a == b and (is_own or bool(a)) for a, b in both)
                # "Да." in one book says nothing of how "Да." should read in another.
                if agreeing or is_own or not (change.changes_text and _is_one_word(named)):
                    yield _Option(named.id, row, agreeing, edit.id)


def _is_one_word(named: NamedPair) -> bool:
    return all(sum(token.is_word for token in side.tokens) < 2 for side in named.pair.sides)


def _find(named_pairs: Sequence[NamedPair], slots: dict[str, _Slot]) -> list[_Slot]:
    """The slots of these pairs. Empty unless all are present, with these texts, in a row."""
    found = [slot for named in named_pairs if (slot := slots.get(named.id))]
    if [slot.named.texts for slot in found] != [named.texts for named in named_pairs]:
        return []
    return found if all(_follows(*two) for two in pairwise(found)) else []


def _follows(first: _Slot, second: _Slot) -> bool:
    one, other = first.run, second.run
    if one is other:
        return one.slots.index(first) + 1 == one.slots.index(second)
    are_neighbours = one.rows[-1].position + 1 == other.rows[0].position
    return are_neighbours and first is one.slots[-1] and second is other.slots[0]


def _replace(found: Sequence[_Slot], change: Replacement, slots: dict[str, _Slot]) -> _Run:
    run = found[0].run
    for other in dict.fromkeys(slot.run for slot in found if slot.run is not run):
        run.rows += other.rows
        run.slots += other.slots
        other.slots = []
    for slot in run.slots:
        slot.run = run
    start, new = run.slots.index(found[0]), [_Slot(named, run) for named in change.after]
    run.slots[start : start + len(found)] = new
    for named in change.before:
        del slots[named.id]
    slots |= {slot.named.id: slot for slot in new}
    return run


def _with_fresh_links(named: NamedPair, rows: Sequence[PairRow]) -> NamedPair:
    """Keeps a row's newer links in place of the older ones that were saved with the edit."""
    for own in (row.named.pair for row in rows if row.named.texts == named.texts):
        kept = own if own.links_edit >= named.pair.links_edit else named.pair
        pair = replace(
            kept,
            confidence=max(own.confidence, named.pair.confidence),
            starts_paragraph=own.starts_paragraph,
            layout=own.layout,
            is_hidden=named.pair.is_hidden,
        )
        return NamedPair(named.id, pair)
    return named
