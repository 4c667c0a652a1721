"""Adjusts the scores of candidate pairs for headings, paragraph breaks and nearby gaps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from indexer.sentences.arrays import Floats, Ints
from indexer.sentences.lattice import BeadScores
from indexer.sentences.layout import TextKind
from indexer.sentences.splitting import InputSentence

_WITH_HEADING, _AGAINST_HEADING, _TWO_HEADINGS = -3.0, -1.0, 3.0
_AMID_GAPS, _NEIGHBOURS = -10.0, 8
_PRIOR_BEADS = 10
_BREAK_INSIDE = 0.3
"""The prior rate of paragraph breaks inside a bead, relative to their usual rate."""


def heading_scores(
    left: Sequence[InputSentence], right: Sequence[InputSentence], candidates: Ints
) -> Floats:
    """Rewards pairing a heading with a heading, and penalises joining it to a sentence."""
    flags = ([s.kind == TextKind.HEADING for s in side] for side in (left, right))
    headings = _totals(list(flags), candidates)
    only_headings = headings == (candidates[:, 2:] - candidates[:, :2]).T
    scores: Floats = (
        _WITH_HEADING * ((headings > 0) & ~only_headings).sum(0)
        + _AGAINST_HEADING * (only_headings.sum(0) == 1)
        + _TWO_HEADINGS * only_headings.all(0)
    )
    return scores


def paragraph_scores(
    left: Sequence[InputSentence], right: Sequence[InputSentence], candidates: Ints, probs: Floats
) -> Floats:
    """Returns log-likelihood ratios for paragraph breaks.

    They are estimated from a first alignment of this window, since files differ in their breaks.
    """
    flags = [np.array([s.starts_paragraph for s in side], np.int64) for side in (left, right)]
    opens = np.stack([flags[side][candidates[:, side]] for side in (0, 1)])
    breaks = _totals(flags, candidates) - opens
    plain = (candidates[:, 2:] - candidates[:, :2]).T - 1 - breaks
    rates = [(np.bincount(side, minlength=2) + 0.01) / (len(side) + 0.02) for side in flags]

    def log_ratios(counts: Floats, prior: Floats, usual: Floats) -> Floats:
        smoothed = counts + _PRIOR_BEADS * prior / prior.sum()
        return np.asarray(np.log(smoothed / smoothed.sum() / usual))

    both, by_chance = 2 * opens[0] + opens[1], np.outer(*rates).ravel()
    counts = np.bincount(both, probs, 4).astype(float)
    scores: Floats = log_ratios(counts, by_chance, by_chance)[both]
    for side, rate in enumerate(rates):
        inside = np.stack([plain[side], breaks[side]])
        scores += log_ratios(inside @ probs, rate * (1, _BREAK_INSIDE), rate) @ inside
    return scores


def nearby_gap_scores(probs: BeadScores, candidates: Ints) -> Floats:
    """Penalises a pair amid gaps on both sides, where it is likely to be a coincidence."""
    shares = []
    for side, alone in enumerate((probs.left, probs.right)):
        sums = np.concatenate([[0], alone.sum(1).cumsum()])
        start, stop = candidates[:, side], candidates[:, side + 2]
        before = sums[start] - sums[np.maximum(start - _NEIGHBOURS, 0)]
        after = sums[np.minimum(stop + _NEIGHBOURS, len(alone))] - sums[stop]
        shares.append((before + after) / (2 * _NEIGHBOURS))
    scores: Floats = _AMID_GAPS * np.minimum(*shares)
    return scores


def _totals(sides: Sequence[ArrayLike], candidates: Ints) -> Ints:
    """Returns 2 × candidates: the sum over each side's sentences."""
    sums = [np.concatenate([[0], np.cumsum(values)]) for values in sides]
    return np.stack([sums[n][candidates[:, n + 2]] - sums[n][candidates[:, n]] for n in (0, 1)])
