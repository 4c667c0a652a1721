"""Features from the pairs around a candidate: articles move, but keep their inner order."""

from typing import NamedTuple

import numpy as np

from diglot_core.model.pairs import SIDES
from indexer.comparable.features import CandidateFeatures
from indexer.sentences.arrays import Floats, Ints

NEIGHBOURHOOD = 12
SURE = 0.9


class _Neighbours(NamedTuple):
    """The neighbours of each candidate in one direction."""

    nearness: Floats
    ordered: Floats
    unordered: Floats
    """The number that are nearby in one text, and not in order."""
    crossing: Floats
    """The probability of a pair that is just after it in one text, and just before in the other."""


def order_features(evidence: CandidateFeatures, probs: Floats) -> Floats:
    """Returns how near the neighbouring pairs are, and whether they are in order.

    The last columns measure order in the whole texts, so that shuffled texts are not penalised.
    """
    ahead, back = (_neighbours(evidence, probs, direction) for direction in (1, -1))
    nearness = np.sort(np.column_stack([ahead.nearness, back.nearness]))
    ordered, unordered = ahead.ordered + back.ordered, ahead.unordered + back.unordered
    crossing = np.maximum(ahead.crossing, back.crossing)
    sure = probs > SURE
    orderly = (ordered[sure].clip(max=1).sum() + 1) / (sure.sum() + 2)
    local = np.column_stack([nearness, np.log1p(ordered), np.log1p(unordered), crossing])
    return np.column_stack([local, orderly * local, np.full(len(probs), orderly)])


def ordered_neighbours(evidence: CandidateFeatures, probs: Floats) -> Floats:
    """Returns the expected number of pairs near each candidate, and in order, in both texts."""
    return _neighbours(evidence, probs, 1).ordered + _neighbours(evidence, probs, -1).ordered


def _neighbours(evidence: CandidateFeatures, probs: Floats, direction: int) -> _Neighbours:
    runs = evidence.runs if direction > 0 else _reversed(evidence)
    starts, stops = runs[..., 0], runs[..., 1]
    nearness, ordered, unordered, crossing = np.zeros((4, len(runs)))
    for side in SIDES:
        # Each place is represented by the likeliest candidate that starts there.
        order = np.lexsort((-probs, starts[:, side]))
        places, firsts = np.unique(starts[order, side], return_index=True)
        likeliest = np.full(evidence.sizes[side] + NEIGHBOURHOOD + 1, -1)
        likeliest[places] = order[firsts]
        for gap in range(NEIGHBOURHOOD):
            other = likeliest[stops[:, side] + gap]
            chance = np.where(other < 0, 0, probs[other])
            other_gap = starts[other, 1 - side] - stops[:, 1 - side]
            in_order = (other_gap >= 0) & (other_gap < NEIGHBOURHOOD)
            nearness = np.maximum(nearness, in_order * chance / (1 + (gap + abs(other_gap)) / 4))
            ordered += in_order * chance / 2
            unordered += ~in_order * chance / (1 + gap)
            behind = starts[:, 1 - side] - stops[other, 1 - side]
            crossing = np.maximum(crossing, ((behind >= 0) & (behind < NEIGHBOURHOOD)) * chance)
    return _Neighbours(nearness, ordered, unordered, crossing)


def _reversed(evidence: CandidateFeatures) -> Ints:
    runs: Ints = np.array(evidence.sizes)[:, None] - evidence.runs[..., ::-1]
    return runs
