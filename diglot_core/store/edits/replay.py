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

    placed: PairRow
    neighbours: tuple[str, str]
    """The hashes of the texts before and after it. Empty at the ends of the document."""


class ReplayResult(NamedTuple):
    """Neighbouring rows, and the pairs that the edits make of them."""

    rows: list[PairRow]
    pieces: list[NamedPair]
    last_edit: Edit


class _Option(NamedTuple):
    """A row that an edited pair may be."""

    pair_id: str
    placed: PairRow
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
    piece: NamedPair
    run: _Run


def replay(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> list[ReplayResult]:
    """`is_own` says that the edits were made in the rows' document, and not in another."""
    matched = _match(history, candidates, is_own=is_own)
    runs, slots = [], {}
    for pair_id, placed in matched.items():
        runs.append(run := _Run([placed]))
        slots[pair_id] = _Slot(placed.piece, run)
        run.slots.append(slots[pair_id])
    for edit, done in history:
        if found := _find(done.before, slots):
            _replace(found, done, slots).last_edit = edit
            continue
        for piece in done.after:  # the rows may have this edit's result already
            for slot in _find([piece], slots):
                slot.piece, slot.run.last_edit = piece, edit
    return [
        ReplayResult(
            run.rows, [_with_fresh_links(slot.piece, run.rows) for slot in run.slots], last
        )
        for run in sorted(runs, key=lambda run: -run.rows[0].position)
        if run.slots and (last := run.last_edit)
    ]


def hidden_texts(history: History) -> Iterator[tuple[Edit, NamedPair, list[NamedPair]]]:
    """Each pair that is hidden in the end, with its last edit and every earlier form of it."""
    forms: dict[str, dict[str, NamedPair]] = {}
    final: dict[str, tuple[Edit, NamedPair]] = {}
    for edit, done in history:
        earlier: dict[str, NamedPair] = {}
        for piece in done.before:
            earlier |= forms.pop(piece.id, {}) | {piece.text_hash: piece}
            final.pop(piece.id, None)
        for piece in done.after:
            forms[piece.id] = earlier | {piece.text_hash: piece}
            final[piece.id] = edit, piece
    for edit, piece in final.values():
        if piece.pair.is_hidden:
            yield edit, piece, list(forms[piece.id].values())


def _match(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> dict[str, PairRow]:
    """The row for each edited pair's id. Among repeats of a text, the neighbours decide."""
    options = sorted(
        _options(history, candidates, is_own=is_own),
        key=lambda o: (-o.agreeing, o.placed.piece.id != o.pair_id, o.edit, o.placed.position),
    )
    chosen: dict[str, _Option] = {}
    taken = set()
    for option in options:
        if option.pair_id not in chosen and option.placed.position not in taken:
            chosen[option.pair_id] = option
            taken.add(option.placed.position)
    # One edit's pairs were neighbours. If one is found in its place, the others are not elsewhere.
    for _, done in history:
        own = {pair_id: chosen[pair_id] for pair_id, _ in done.named if pair_id in chosen}
        if any(option.agreeing for option in own.values()):
            for stray in (pair_id for pair_id, option in own.items() if not option.agreeing):
                del chosen[stray]
    return {pair_id: option.placed for pair_id, option in chosen.items()}


def _options(
    history: History, candidates: Sequence[CandidateRow], *, is_own: bool
) -> Iterator[_Option]:
    by_text = defaultdict(list)
    for candidate in candidates:
        by_text[candidate.placed.piece.text_hash].append(candidate)
    for edit, done in history:
        for piece, neighbours in done.in_context():
            for placed, its_neighbours in by_text.get(piece.text_hash, ()):
                both = zip(neighbours, its_neighbours, strict=True)
                agreeing = sum(a == b and (is_own or bool(a)) for a, b in both)
                # "Да." in one book says nothing of how "Да." should read in another.
                if agreeing or is_own or not (done.changes_text and _is_one_word(piece)):
                    yield _Option(piece.id, placed, agreeing, edit.id)


def _is_one_word(piece: NamedPair) -> bool:
    return all(sum(token.is_word for token in side.tokens) < 2 for side in piece.pair.sides)


def _find(pieces: Sequence[NamedPair], slots: dict[str, _Slot]) -> list[_Slot]:
    """Empty unless these pairs are all there, with these texts, one after another."""
    found = [slot for piece in pieces if (slot := slots.get(piece.id))]
    if [slot.piece.texts for slot in found] != [piece.texts for piece in pieces]:
        return []
    return found if all(_follows(*two) for two in pairwise(found)) else []


def _follows(first: _Slot, second: _Slot) -> bool:
    one, other = first.run, second.run
    if one is other:
        return one.slots.index(first) + 1 == one.slots.index(second)
    are_neighbours = one.rows[-1].position + 1 == other.rows[0].position
    return are_neighbours and first is one.slots[-1] and second is other.slots[0]


def _replace(found: Sequence[_Slot], done: Replacement, slots: dict[str, _Slot]) -> _Run:
    run = found[0].run
    for other in dict.fromkeys(slot.run for slot in found if slot.run is not run):
        run.rows += other.rows
        run.slots += other.slots
        other.slots = []
    for slot in run.slots:
        slot.run = run
    start, new = run.slots.index(found[0]), [_Slot(piece, run) for piece in done.after]
    run.slots[start : start + len(found)] = new
    for piece in done.before:
        del slots[piece.id]
    slots |= {slot.piece.id: slot for slot in new}
    return run


def _with_fresh_links(piece: NamedPair, rows: Sequence[PairRow]) -> NamedPair:
    """An edit holds the model's links of its time. Where the row has newer ones, they stay."""
    for own in (row.piece.pair for row in rows if row.piece.texts == piece.texts):
        kept = own if own.links_edit >= piece.pair.links_edit else piece.pair
        pair = replace(
            kept,
            confidence=max(own.confidence, piece.pair.confidence),
            starts_paragraph=own.starts_paragraph,
            is_hidden=piece.pair.is_hidden,
        )
        return NamedPair(piece.id, pair)
    return piece
