"""Forward-backward and decoding over all the ways to cut a window into beads.

A node is a count of sentences used on each side. Candidate pairs are rows of (left start, right
start, left stop, right stop), sorted by their starts. An unpaired sentence has one score if it
opens a gap, and another if it continues one. Where both sides have a gap, the left one comes first,
so that no alignment is counted twice.
"""

import math
from typing import NamedTuple

import numpy as np

from indexer.sentences.arrays import Floats, Ints, compiled

OPENS, CONTINUES = 0, 1
_PAIRED, _LEFT_GAP, _RIGHT_GAP = 0, 1, 2
_NEVER = -1e30
_EVEN_ODDS = 0.45
"""Roughly half the F1 score: a bead that is less likely than this is expected to lower it."""
_LEAST_CHANCE = 0.05
_ALONE_ODDS = 0.9
"""The same for a one-sided bead, which counts in precision only."""


class BeadScores(NamedTuple):
    """A score or a probability for each candidate pair and each unpaired sentence."""

    pairs: Floats
    left: Floats
    """Sentences × (OPENS, CONTINUES)."""
    right: Floats


class Step(NamedTuple):
    left: range
    right: range
    confidence: float


def probabilities(candidates: Ints, scores: BeadScores) -> BeadScores:
    pairs, left, right = (np.ascontiguousarray(part, np.float64) for part in scores)
    forward = _forward(candidates, pairs, left, right)
    return BeadScores(*_backward(candidates, pairs, left, right, forward))


def likeliest_steps(candidates: Ints, probs: BeadScores, start: tuple[int, int]) -> list[Step]:
    """Returns the beads from `start` on that maximise the expected number of correct ones."""
    left, right = probs.left.sum(1), probs.right.sum(1)
    gains = probs.pairs - _EVEN_ODDS, (left - _ALONE_ODDS) / 2, (right - _ALONE_ODDS) / 2
    choices = _choose(candidates, *gains)
    steps = []
    i, j = start
    while i < len(left) or j < len(right):
        choice = choices[i, j]
        if choice >= 0:
            (next_i, next_j), prob = candidates[choice, 2:].tolist(), probs.pairs[choice]
        elif choice == -_LEFT_GAP:
            next_i, next_j, prob = i + 1, j, left[i]
        else:
            next_i, next_j, prob = i, j + 1, right[j]
        steps.append(Step(range(i, next_i), range(j, next_j), min(float(prob), 1.0)))
        i, j = next_i, next_j
    return steps


@compiled
def _log_add(a: float, b: float) -> float:
    apart = abs(a - b)
    return max(a, b) + (math.log1p(math.exp(-apart)) if apart < 20 else 0.0)


@compiled
def _forward(candidates: Ints, pairs: Floats, left: Floats, right: Floats) -> Floats:
    sums = np.full((len(left) + 1, len(right) + 1, 3), _NEVER)
    sums[0, 0, _PAIRED] = 0
    n = 0
    for i in range(len(left) + 1):
        for j in range(len(right) + 1):
            paired, left_gap, right_gap = sums[i, j]
            no_right_gap = _log_add(paired, left_gap)
            if i < len(left):
                sums[i + 1, j, _LEFT_GAP] = _log_add(
                    paired + left[i, OPENS], left_gap + left[i, CONTINUES]
                )
            if j < len(right):
                opened = no_right_gap + right[j, OPENS]
                sums[i, j + 1, _RIGHT_GAP] = _log_add(opened, right_gap + right[j, CONTINUES])
            here = _log_add(no_right_gap, right_gap)
            while n < len(pairs) and candidates[n, 0] == i and candidates[n, 1] == j:
                stop = candidates[n, 2], candidates[n, 3], _PAIRED
                sums[stop] = _log_add(sums[stop], here + pairs[n])
                n += 1
    return sums


@compiled
def _backward(
    candidates: Ints, pairs: Floats, left: Floats, right: Floats, forward: Floats
) -> tuple[Floats, Floats, Floats]:
    total = _log_add(_log_add(forward[-1, -1, 0], forward[-1, -1, 1]), forward[-1, -1, 2])
    sums = np.full(forward.shape, _NEVER)
    of_pairs, of_left, of_right = np.zeros(pairs.shape), np.zeros(left.shape), np.zeros(right.shape)
    n = len(pairs) - 1
    for i in range(len(left), -1, -1):
        for j in range(len(right), -1, -1):
            paired, left_gap, right_gap = forward[i, j]
            no_right_gap = _log_add(paired, left_gap)
            by_pair = -total if i == len(left) and j == len(right) else _NEVER
            while n >= 0 and candidates[n, 0] == i and candidates[n, 1] == j:
                rest = pairs[n] + sums[candidates[n, 2], candidates[n, 3], _PAIRED]
                of_pairs[n] = _exp(_log_add(no_right_gap, right_gap) + rest)
                by_pair = _log_add(by_pair, rest)
                n -= 1
            sums[i, j] = by_pair
            if j < len(right):
                rest = sums[i, j + 1, _RIGHT_GAP]
                of_right[j, OPENS] += _exp(no_right_gap + right[j, OPENS] + rest)
                of_right[j, CONTINUES] += _exp(right_gap + right[j, CONTINUES] + rest)
                sums[i, j, :_RIGHT_GAP] = _log_add(by_pair, right[j, OPENS] + rest)
                sums[i, j, _RIGHT_GAP] = _log_add(by_pair, right[j, CONTINUES] + rest)
            if i < len(left):
                rest = sums[i + 1, j, _LEFT_GAP]
                of_left[i, OPENS] += _exp(paired + left[i, OPENS] + rest)
                of_left[i, CONTINUES] += _exp(left_gap + left[i, CONTINUES] + rest)
                sums[i, j, _PAIRED] = _log_add(sums[i, j, _PAIRED], left[i, OPENS] + rest)
                sums[i, j, _LEFT_GAP] = _log_add(sums[i, j, _LEFT_GAP], left[i, CONTINUES] + rest)
    return of_pairs, of_left, of_right


@compiled
def _exp(logarithm: float) -> float:
    return math.exp(logarithm) if logarithm > -20 else 0.0


@compiled
def _choose(candidates: Ints, pairs: Floats, left: Floats, right: Floats) -> Ints:
    """Returns each node's best next bead: a candidate's index, or a negated gap state."""
    best = np.full((len(left) + 1, len(right) + 1), _NEVER)
    choices = np.zeros(best.shape, np.int64)
    best[-1, -1] = 0
    n = len(pairs) - 1
    for i in range(len(left), -1, -1):
        for j in range(len(right), -1, -1):
            if j < len(right):
                best[i, j], choices[i, j] = right[j] + best[i, j + 1], -_RIGHT_GAP
            if i < len(left) and left[i] + best[i + 1, j] > best[i, j] - 1e-9:
                best[i, j], choices[i, j] = left[i] + best[i + 1, j], -_LEFT_GAP
            while n >= 0 and candidates[n, 0] == i and candidates[n, 1] == j:
                gain = pairs[n] + best[candidates[n, 2], candidates[n, 3]]
                # An all but impossible pair must not win merely by being one bead and not several.
                if gain > best[i, j] and pairs[n] + _EVEN_ODDS > _LEAST_CHANCE:
                    best[i, j], choices[i, j] = gain, n
                n -= 1
    return choices
