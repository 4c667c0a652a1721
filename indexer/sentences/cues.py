"""What headings, paragraphs and nearby gaps add to the scores of candidate pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from indexer.sentences.arrays import Floats, Ints
from indexer.sentences.lattice import BeadScores
from indexer.sentences.splitting import Sentence, TextKind

_WITH_HEADING, _AGAINST_HEADING, _TWO_HEADINGS = -3.0, -1.0, 3.0
_AMID_GAPS, _NEIGHBOURS = -10.0, 8
_PRIOR_BEADS = 10
_BREAK_INSIDE = 0.3
"""Until a window shows otherwise, paragraphs start this much less often inside a bead."""


def heading_scores(left: Sequence[Sentence], right: Sequence[Sentence], candidates: Ints) -> Floats:
    """A heading would rather have a heading, or nothing, than join a sentence."""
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
    left: Sequence[Sentence], right: Sequence[Sentence], candidates: Ints, probs: Floats
) -> Floats:
    """Log-likelihood ratios, learnt from a first alignment of this very window.

    One translator keeps every paragraph, and another file has a sentence a line.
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
    scores: Floats = log_ratios(np.bincount(both, probs, 4).astype(float), by_chance, by_chance)[
        both
    ]
    for side, rate in enumerate(rates):
        inside = np.stack([plain[side], breaks[side]])
        scores += log_ratios(inside @ probs, rate * (1, _BREAK_INSIDE), rate) @ inside
    return scores


def nearby_gap_scores(probs: BeadScores, candidates: Ints) -> Floats:
    """Where both texts go their own ways, a pair is more likely a chance resemblance."""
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
    """2 × candidates: the sum over each side's sentences."""
    sums = [np.concatenate([[0], np.cumsum(values)]) for values in sides]
    return np.stack([sums[n][candidates[:, n + 2]] - sums[n][candidates[:, n]] for n in (0, 1)])
