"""What the pairs around a candidate say of it: articles move, but keep their inner order."""

from typing import NamedTuple

import numpy as np

from diglot_core.model.pairs import SIDES
from indexer.comparable.features import CandidateFeatures
from indexer.sentences.arrays import Floats, Ints

REACH = 12
"""How many places away a pair still counts as a neighbour."""
SURE = 0.9


class _Neighbours(NamedTuple):
    """One way from each candidate."""

    nearness: Floats
    """Of the nearest pair in order."""
    along: Floats
    """The number of pairs in order."""
    astray: Floats
    """The number that are nearby in one text, and not in order."""
    crossing: Floats
    """The chance of a pair that is just after it in one text, and just before in the other."""


def order_features(evidence: CandidateFeatures, probs: Floats) -> Floats:
    """How near the pairs before and after it are, and whether they cross it or lead elsewhere.

    The last columns say how much the whole texts keep order, so shuffled ones lose nothing.
    """
    ahead, back = (_look(evidence, probs, direction) for direction in (1, -1))
    nearness = np.sort(np.column_stack([ahead.nearness, back.nearness]))
    along, astray = ahead.along + back.along, ahead.astray + back.astray
    crossing = np.maximum(ahead.crossing, back.crossing)
    sure = probs > SURE
    orderly = (along[sure].clip(max=1).sum() + 1) / (sure.sum() + 2)
    local = np.column_stack([nearness, np.log1p(along), np.log1p(astray), crossing])
    return np.column_stack([local, orderly * local, np.full(len(probs), orderly)])


def ordered_neighbours(evidence: CandidateFeatures, probs: Floats) -> Floats:
    """The expected number of pairs that stand near each candidate, in order, in both texts."""
    return _look(evidence, probs, 1).along + _look(evidence, probs, -1).along


def _look(evidence: CandidateFeatures, probs: Floats, direction: int) -> _Neighbours:
    runs = evidence.runs if direction > 0 else _reversed(evidence)
    starts, stops = runs[..., 0], runs[..., 1]
    nearness, along, astray, crossing = np.zeros((4, len(runs)))
    for side in SIDES:
        # Only the likeliest candidate that starts at a place speaks for it.
        order = np.lexsort((-probs, starts[:, side]))
        places, firsts = np.unique(starts[order, side], return_index=True)
        likeliest = np.full(evidence.sizes[side] + REACH + 1, -1)
        likeliest[places] = order[firsts]
        for gap in range(REACH):
            other = likeliest[stops[:, side] + gap]
            chance = np.where(other < 0, 0, probs[other])
            other_gap = starts[other, 1 - side] - stops[:, 1 - side]
            in_order = (other_gap >= 0) & (other_gap < REACH)
            nearness = np.maximum(nearness, in_order * chance / (1 + (gap + abs(other_gap)) / 4))
            along += in_order * chance / 2
            astray += ~in_order * chance / (1 + gap)
            behind = starts[:, 1 - side] - stops[other, 1 - side]
            crossing = np.maximum(crossing, ((behind >= 0) & (behind < REACH)) * chance)
    return _Neighbours(nearness, along, astray, crossing)


def _reversed(evidence: CandidateFeatures) -> Ints:
    runs: Ints = np.array(evidence.sizes)[:, None] - evidence.runs[..., ::-1]
    return runs
