"""Decides which cells of a window go together, and how far each pair can be trusted."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from indexer.checking.scores import Cell, CellScorer
from indexer.sentences.arrays import Floats, Ints

_USUAL_SPREAD, _LEAST_SPREAD_CELLS = 0.1, 30
"""The deviation of the cosines of unrelated cells, and its weight in cells."""
_WORST, _BEST, _SLIP_COST = -2.0, 3.0, 9.0
"""In log odds. So a slip needs two good rows or more to show it."""
_USUAL_STRAYS, _PRIOR_ROWS = 0.04, 10
"""The least share of strays to expect, and its weight in rows."""
_CAUTION = 0.5
"""Taken off the log odds, since letting in a stray does more harm than listing a good pair."""
_RETOLD_ODDS = 5.0
"""The prior for a simplified text, which may stray further than a translation."""
_NEAR, _CERTAIN = 4, 5.0
"""A stray cell is paired with another within this many rows, given these log odds."""

Partners = dict[int, tuple[int, float]]
"""For a left cell's number: its right cell's, and the confidence."""


def match_cells(
    left: Sequence[Cell | None],
    right: Sequence[Cell | None],
    *,
    may_move: bool = True,
    is_retold: bool = False,
) -> tuple[Partners, Ints]:
    """Returns the pairs, and for each left cell by how many rows the right side has slipped."""
    rows, columns = ([n for n, cell in enumerate(side) if cell] for side in (left, right))
    offsets = np.zeros(len(left), np.int64)
    if not rows or not columns:
        return {}, offsets
    scorer = CellScorer(list(filter(None, left)), list(filter(None, right)))
    row_of, column_of = ({n: at for at, n in enumerate(side)} for side in (rows, columns))

    def scored(pairs: Sequence[tuple[int, int]]) -> dict[tuple[int, int], float]:
        filled = [(i, j) for i, j in pairs if i in row_of and j in column_of]
        odds = scorer.log_odds([(row_of[i], column_of[j]) for i, j in filled])
        return dict(zip(filled, odds, strict=True))

    if may_move:
        gains = np.full((len(left), len(right)), _WORST)
        gains[np.ix_(rows, columns)] = _rough_odds(scorer.cosines)
        offsets = _best_offsets(gains)
    odds = scored([(i, i + offset) for i, offset in enumerate(offsets.tolist())])
    if offsets.any():
        _drop_unproven(offsets, odds, scored([(i, i) for i in np.flatnonzero(offsets).tolist()]))
    odds = _disjoint(odds)
    prior = _RETOLD_ODDS if is_retold else _prior_odds(np.array(list(odds.values())))
    if may_move:
        good = [pair for pair, own in odds.items() if own + prior > 0]
        lone = set(rows).difference(i for i, _ in good), set(columns).difference(j for _, j in good)
        near = [(i, j) for i, j in product(*map(sorted, lone)) if abs(j - i - offsets[i]) <= _NEAR]
        best = scorer.cosines.argmax(1), scorer.cosines.argmax(0)
        mutual = [
            (i, j)
            for i, j in near
            if (best[0][row_of[i]], best[1][column_of[j]]) == (column_of[j], row_of[i])
        ]
        certain = {pair: own for pair, own in scored(mutual).items() if own > _CERTAIN}
        odds = _exchanged(odds, certain)
    return {i: (j, float(_sigmoid(own + prior))) for (i, j), own in odds.items()}, offsets


def _rough_odds(cosines: Floats) -> Floats:
    deviations = cosines - np.median(cosines) * cosines.size / (cosines.size + _LEAST_SPREAD_CELLS)
    spread = np.average(
        [1.5 * np.median(np.abs(deviations)), _USUAL_SPREAD],
        weights=[max(cosines.size - 3 * len(cosines), 0), _LEAST_SPREAD_CELLS],
    )
    return np.asarray(np.clip(2 * (deviations / spread - 2), _WORST, _BEST))


def _best_offsets(gains: Floats) -> Ints:
    """Viterbi's algorithm, over the right side's offset from the left. It starts at 0."""
    rows, columns = gains.shape
    padded = np.pad(gains, ((0, 0), (rows, rows)), constant_values=_WORST)
    totals = np.full(rows + columns, -np.inf)
    totals[rows] = 0
    came_from = []
    for i in range(rows):
        best = int(totals.argmax())
        stays = totals >= totals[best] - _SLIP_COST
        came_from.append((stays, best))
        totals = np.maximum(totals, totals[best] - _SLIP_COST) + padded[i, i : i + rows + columns]
    state, offsets = int(totals.argmax()), np.zeros(rows, np.int64)
    for i in range(rows - 1, -1, -1):
        offsets[i] = state - rows
        stays, best = came_from[i]
        state = state if stays[state] else best
    return offsets


def _drop_unproven(
    offsets: Ints, odds: dict[tuple[int, int], float], given: dict[tuple[int, int], float]
) -> None:
    """Puts back, in place, each slipped stretch that the finer scores do not bear out."""
    for run in np.split(np.arange(len(offsets)), np.flatnonzero(np.diff(offsets)) + 1):
        offset, rows = int(offsets[run[0]]), run.tolist()
        moved, kept = (
            np.clip([table.get((i, i + by), _WORST) for i in rows], _WORST, _BEST).sum()
            for table, by in ((odds, offset), (given, 0))
        )
        if offset and (moved < 0 or moved - kept < _SLIP_COST / 2):
            offsets[run] = 0
            for i in rows:
                odds.pop((i, i + offset), None)
            odds |= {(i, i): given[i, i] for i in rows if (i, i) in given}


def _disjoint(odds: dict[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    """Gives each cell to the best pair that claims it."""
    kept, rows, columns = {}, set(), set()
    for (i, j), own in sorted(odds.items(), key=lambda item: -item[1]):
        if i not in rows and j not in columns:
            kept[i, j] = own
            rows.add(i)
            columns.add(j)
    return kept


def _exchanged(
    odds: dict[tuple[int, int], float], better: dict[tuple[int, int], float]
) -> dict[tuple[int, int], float]:
    """Takes the better pairs that leave no cell alone. Any other case is for an editor to mend."""
    while True:
        rows, columns = {i for i, _ in better}, {j for _, j in better}
        broken = [(i, j) for i, j in odds if (i in rows) != (j in columns)]
        if not broken:
            return {(i, j): own for (i, j), own in odds.items() if i not in rows} | better
        rows, columns = {i for i, _ in broken}, {j for _, j in broken}
        better = {
            (i, j): own for (i, j), own in better.items() if i not in rows and j not in columns
        }


def _prior_odds(odds: Floats) -> float:
    """Estimates the log odds that a row of this window is right, since files differ widely."""
    strays = _USUAL_STRAYS
    for _ in range(20):
        prior = float(np.log(1 / strays - 1))
        found = _sigmoid(-odds - prior).sum()
        strays = (found + _USUAL_STRAYS * _PRIOR_ROWS) / (len(odds) + _PRIOR_ROWS)
        strays = max(strays, _USUAL_STRAYS)
    return prior - _CAUTION


def _sigmoid(odds: Floats | float) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
