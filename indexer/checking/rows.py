"""Streams ready pairs through the check, a window at a time. Each side is encoded once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.languages.sides import original_side
from diglot_core.model.pairs import DOUBTFUL_PAIR, SIDES, Pair, Side
from indexer.batches import ahead, by_tokens
from indexer.checking.findings import Findings
from indexer.checking.scores import Cell
from indexer.checking.slips import Partners, match_cells
from indexer.sentences.arrays import Ints
from indexer.words.aligner import WordAligner
from indexer.words.linker import UnlinkedPair

_ROWS, _FEWEST_ROWS, _TOKENS = 256, 8, 16_000
"""The size of a window. It is the same on any hardware, so that the result is too."""
_UNDECIDED = 10
"""One row in this many, at a window's end, is left for the next, which sees what follows it."""
_NOTHING = Side("", ())


class AnalysedRow(NamedTuple):
    item: UnlinkedPair
    """One of its sides may be empty. The other can still find a partner, if the rows slipped."""
    place: str


class _EncodedRow(NamedTuple):
    item: UnlinkedPair
    place: str
    cells: Sequence[Cell | None]


def check_rows(
    rows: Iterable[AnalysedRow],
    start: tuple[int, int],
    languages: Languages,
    aligner: WordAligner,
    findings: Findings,
    *,
    may_move: bool,
    stop: int | None = None,
) -> Iterator[tuple[list[UnlinkedPair], tuple[int, int]]]:
    """Yields each window's pairs, and how many rows of each side are then done.

    `rows` begin at the smaller number of `start`. A window depends only on where it starts, so a
    resumed run gives the same pairs. With `stop`, it ends at that row of side 0.
    """
    streams = tee(_encoded(rows, languages, aligner))
    sides = [
        islice(stream, at - min(start), None) for stream, at in zip(streams, start, strict=True)
    ]
    left: list[_EncodedRow] = []
    right: list[_EncodedRow] = []
    is_retold = original_side((languages[0].tag, languages[1].tag)) is not None
    done, slip = start, start[1] - start[0]
    while (has_more := _fill((left, right), sides)) or left or right:
        cells = [row.cells[0] for row in left], [row.cells[1] for row in right]
        partners, offsets = match_cells(*cells, may_move=may_move, is_retold=is_retold)
        i, j = _cut(partners, offsets, len(right)) if has_more else (len(left), len(right))
        if is_last := stop is not None and done[0] + i >= stop:
            i = (stop or 0) - done[0]
            j = min(max(i + int(offsets[i - 1]), 0), len(right))
        for row, offset in zip(left[:i], (offsets + done[1] - done[0]).tolist(), strict=False):
            if offset != slip:
                findings.slips[row.place] = slip = offset
        done = findings.reached = done[0] + i, done[1] + j
        yield list(_pairs(left[:i], right[:j], partners, findings)), done
        if is_last:
            return
        del left[:i], right[:j]


def _encoded(
    rows: Iterable[AnalysedRow], languages: Languages, aligner: WordAligner
) -> Iterator[_EncodedRow]:
    for batch in ahead(by_tokens(rows, lambda row: row.item.tokens, aligner.tokens_at_once)):
        words = [[languages[s].words(row.item.pair.sides[s]) for s in SIDES] for row in batch]
        encodings = iter(aligner.encoder.encode([own for both in words for own in both if own]))
        for row, both in zip(batch, words, strict=True):
            yield _EncodedRow(*row, [Cell(own, next(encodings)) if own else None for own in both])


def _fill(window: Sequence[list[_EncodedRow]], sides: Sequence[Iterator[_EncodedRow]]) -> bool:
    """Fills the window with as many rows of each side. Returns False if they have run out."""
    tokens = 0
    for number in range(_ROWS):
        for side in SIDES:
            if len(window[side]) == number:
                window[side].extend(islice(sides[side], 1))
        held = [window[s][number].item.pair.sides[s] for s in SIDES if number < len(window[s])]
        if not held:
            return False
        tokens += sum(len(side.tokens) for side in held)
        if tokens > _TOKENS and number >= _FEWEST_ROWS:
            break
    return True


def _cut(partners: Partners, offsets: Ints, columns: int) -> tuple[int, int]:
    """Chooses how many cells of each side are decided: up to a good pair that no other crosses."""
    ends = len(offsets) - len(offsets) // _UNDECIDED, columns - columns // _UNDECIDED
    for i, (j, confidence) in sorted(partners.items(), reverse=True):
        is_far = i + j > sum(ends) // 4
        is_good = is_far and i < ends[0] and j < ends[1] and confidence >= DOUBTFUL_PAIR
        if is_good and all((row > i) == (column > j) for row, (column, _) in partners.items()):
            return i + 1, j + 1
    return ends


def _pairs(
    left: Sequence[_EncodedRow],
    right: Sequence[_EncodedRow],
    partners: Partners,
    findings: Findings,
) -> Iterator[UnlinkedPair]:
    """Yields the pairs in the left side's order, with the cells that have no partner among them."""
    chosen = {i: own for i, own in partners.items() if i < len(left) and own[0] < len(right)}
    lone = set(range(len(right))).difference(j for j, _ in chosen.values())
    numbers = {id(row): j for j, row in enumerate(right)}
    for i, row in enumerate(left):
        j = numbers.get(id(row), -1)
        if i not in chosen and j in lone and row.item.pair.is_paired:
            chosen[i] = j, 0.0
            lone.remove(j)
    waiting = sorted(lone)
    for i, row in enumerate(left):
        if i not in chosen:
            yield from _alone(row, 0)
            continue
        j, confidence = chosen[i]
        while waiting and waiting[0] < j:
            yield from _alone(right[waiting.pop(0)], 1)
        yield _joined(row, right[j], confidence, findings)
    for j in waiting:
        yield from _alone(right[j], 1)


def _joined(
    left: _EncodedRow, right: _EncodedRow, confidence: float, findings: Findings
) -> UnlinkedPair:
    gold, ours, theirs = left.item.gold, left.cells[0], right.cells[1]
    confidence = round(confidence, 3) if gold is None else 1.0  # people linked it
    findings.checked += 1
    if confidence < DOUBTFUL_PAIR:
        findings.mismatched.append(left.place)
    if left is not right:
        findings.moved += left.place, right.place
    sides = left.item.pair.sides[0], right.item.pair.sides[1]
    encodings = (ours.encoding, theirs.encoding) if ours and theirs else None
    return UnlinkedPair(
        replace(left.item.pair, sides=sides, confidence=confidence), encodings, gold
    )


def _alone(row: _EncodedRow, side: int) -> Iterator[UnlinkedPair]:
    """A row that came with one side is left out, and the reader has reported it."""
    if row.item.pair.is_paired:
        own = row.item.pair.sides[side]
        yield UnlinkedPair(Pair((_NOTHING, own) if side else (own, _NOTHING)))
