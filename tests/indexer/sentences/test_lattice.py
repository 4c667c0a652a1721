"""The dynamic programmes, against brute force and against paths that we lay ourselves."""

from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.sentences.anchors import find_anchors
from indexer.sentences.lattice import CONTINUES, OPENS, BeadScores, probabilities
from indexer.sentences.windows import plan_windows


def alignments(candidates, ends, node=(0, 0), gap=None):
    """Each is a list of (which of the three arrays, place in it)."""
    i, j = node
    moves = [((0, n), tuple(c[2:]), None) for n, c in enumerate(candidates) if tuple(c[:2]) == node]
    if i < ends[0] and gap != "right":
        moves.append(((1, (i, CONTINUES if gap else OPENS)), (i + 1, j), "left"))
    if j < ends[1]:
        moves.append(((2, (j, CONTINUES if gap == "right" else OPENS)), (i, j + 1), "right"))
    if node == ends:
        yield []
    for bead, after, state in moves:
        yield from ([bead, *rest] for rest in alignments(candidates, ends, after, state))


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 1000))
def test_probabilities_sum_over_every_alignment(rows, columns, seed):
    random = np.random.default_rng(seed)
    boxes = product(range(rows), range(columns), range(rows + 1), range(columns + 1))
    candidates = np.array([box for box in boxes if box[0] < box[2] and box[1] < box[3]])
    shapes = len(candidates), (rows, 2), (columns, 2)
    scores = BeadScores(*(random.normal(size=shape) for shape in shapes))
    sums, total = [np.zeros(shape) for shape in shapes], 0
    for alignment in alignments(candidates, (rows, columns)):
        weight = np.exp(sum(scores[part][place] for part, place in alignment))
        total += weight
        for part, place in alignment:
            sums[part][place] += weight
    for found, expected in zip(probabilities(candidates, scores), sums, strict=True):
        np.testing.assert_allclose(found, expected / total, atol=1e-6)


def test_the_rough_path_crosses_long_gaps_in_long_texts():
    random = np.random.default_rng(0)
    meanings = random.normal(size=(6000, 256))
    left, right = np.r_[0:2000, 3000:5000], np.r_[500:6000]
    vectors = (
        meanings[side] + 1.5 * random.normal(size=(len(side), 256)) for side in (left, right)
    )
    anchors = find_anchors(*(side.astype(np.float32) for side in vectors))
    is_right = left[anchors[:, 0]] == right[anchors[:, 1]]
    assert is_right.sum() > 3400
    assert is_right.mean() > 0.99


STEPS = st.sampled_from([1, 1, 1, 2, 5, 40, 140, 400])


@settings(max_examples=50)
@given(st.lists(st.tuples(STEPS, STEPS), min_size=1, max_size=200), st.sampled_from([3, 40, 250]))
def test_windows_are_small_and_reach_every_anchor(steps, size):
    *anchors, ends = np.cumsum(steps, axis=0) - 1
    sizes = (np.full(end + 1, size) for end in ends)
    unreached = {tuple(anchor) for anchor in anchors}
    for window in plan_windows(np.array(anchors, np.int64).reshape(-1, 2), *sizes):
        reach = window.reach()
        assert reach.any(0).all()
        assert reach.any(1).all()
        assert sum(reach.shape) * size < 50_000
        unreached -= set(map(tuple, np.add(np.argwhere(reach), (window.left[0], window.right[0]))))
    assert not unreached
