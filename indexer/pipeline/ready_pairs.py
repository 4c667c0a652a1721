"""The second stage for pairs that came ready-made: checks them, and splits long cells."""

from collections.abc import Iterable, Iterator
from itertools import islice

from diglot_core.languages import Languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import DOUBTFUL_PAIR, SIDES
from diglot_core.store.packing import text_hash_of
from indexer.checking import AnalysedRow, Findings, check_rows
from indexer.pipeline.analysis import analyse
from indexer.pipeline.reading import Position, ReadyRows
from indexer.sentences import Bead, pair_sentences, split_text
from indexer.sources import InputRow
from indexer.words.aligner import Aligner, WordAligner, has_shipped_encoder
from indexer.words.linker import UnlinkedPair

_HOPELESS_SHARE, _FEWEST_ROWS = 0.7, 10
_SURE_SHARE = 0.75
"""A long row stays whole unless this share of its sentences find a partner."""


def checked_pairs(
    both: Languages,
    rows: ReadyRows,
    start: Position,
    stop: int | None,
    aligner: Aligner,
    findings: Findings,
) -> Iterator[tuple[InputRow | UnlinkedPair | Bead, Position | None]]:
    """Streams the pairs. Those that end a window have the position at which a run can resume."""
    # The scorer is calibrated for the shipped encoder, and would misjudge another's vectors.
    if not has_shipped_encoder(aligner):
        if rows.uneven:
            raise rows.uneven
        own = islice(rows.read_from(start[0]), stop and stop - start[0])
        yield from ((row, (n, n)) for n, row in enumerate(own, start[0] + 1) if all(row.texts))
        return
    analysed = (AnalysedRow(analyse(row, both), row.place) for row in rows.read_from(min(start)))
    windows = check_rows(
        analysed, start, both, aligner, findings, may_move=rows.may_move, stop=stop
    )
    for items, end in windows:
        pairs = [each for item in items for each in _split(item, rows, both, aligner)]
        yield from ((each, end if each is pairs[-1] else None) for each in pairs)


def refuse_if_unfit(rows: ReadyRows, findings: Findings) -> None:
    """Takes the findings of the whole file."""
    if rows.uneven and not findings.slips:
        raise rows.uneven
    if len(findings.mismatched) > max(_HOPELESS_SHARE * findings.checked, _FEWEST_ROWS):
        raise InputError(
            "%(place)s: from here on, %(number)s of %(total)s rows do not look like translations "
            "of each other. Check that both sides are of the same work, and in the same order. To "
            "have the sentences paired, give each side as a file of its own, without --paired.",
            place=findings.mismatched[0],
            number=f"{len(findings.mismatched):,}",
            total=f"{findings.checked:,}",
        )


def _split(
    item: UnlinkedPair, rows: ReadyRows, both: Languages, aligner: WordAligner
) -> Iterable[UnlinkedPair | Bead]:
    """Pairs a row sentence by sentence, if each side has enough of them."""
    pair, least = item.pair, rows.split_from
    if least is None or item.gold is not None or pair.confidence < DOUBTFUL_PAIR:
        return [item]
    if any(len(both[side].split(pair.sides[side].text)) < least for side in SIDES):
        return [item]
    if text_hash_of(pair) in rows.whole_rows:
        return [item]
    left, right = (split_text(pair.sides[side].text, both[side]) for side in SIDES)
    try:
        beads = list(pair_sentences(left, right, both, aligner.encoder))
    except InputError:  # they match as wholes only
        return [item]
    sure = sum(bool(b.left and b.right) and b.confidence >= DOUBTFUL_PAIR for b in beads)
    return beads if sure >= _SURE_SHARE * len(beads) else [item]
