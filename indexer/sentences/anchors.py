"""Finds anchors: likely sentence pairs that give a rough alignment, from static embeddings.

Blocks of sentences are matched first, and each finer scale searches only near the last one's
matches, so the work grows linearly with the length of the texts.
"""

from collections import Counter
from collections.abc import Sequence, Sized
from itertools import chain, pairwise

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from indexer.encoder.encoder import Encoder, Words
from indexer.sentences.arrays import Floats, Ints, compiled

_MOST_CELLS_COMPARED = 1 << 20
_WIDEST = 64
_RADIUS = 12
_CHUNK = 256
_HALF_WEIGHT_FREQUENCY = 2e-3

# In standard deviations of the similarity of unrelated blocks.
_MATCH_COST, _STEP_COST, _GAP_COST, _ANCHOR = 1.2, 0.4, 8.0, 2.5


def rough_vectors(sentences: Sequence[Words], encoder: Encoder) -> Floats:
    """Returns each sentence's sum of static word vectors, with rare words weighted most."""
    counts = Counter(chain.from_iterable(sentences))
    common = _HALF_WEIGHT_FREQUENCY * counts.total() + 1
    vectors = np.empty((len(sentences), encoder.width), np.float32)
    weights = np.empty(len(sentences), np.float32)
    for start in range(0, len(sentences), _CHUNK):
        chunk = sentences[start : start + _CHUNK]
        words = list(chain.from_iterable(chunk))
        numbers = {word: n for n, word in enumerate(dict.fromkeys(words))}
        pieces = encoder.static_vectors([[word] for word in numbers])
        sums = embedding_bag(
            torch.arange(sum(map(len, pieces))),
            torch.cat(pieces).float().cpu(),
            _offsets(pieces),
            mode="sum",
        )
        table = torch.cat([normalize(sums, dim=1), torch.ones(len(sums), 1)], dim=1)
        table *= torch.tensor([[common / (common + counts[word])] for word in numbers])
        bags = torch.tensor([numbers[word] for word in words])
        summed = embedding_bag(bags, table, _offsets(chunk), mode="sum").numpy()
        vectors[start : start + _CHUNK] = summed[:, :-1]
        weights[start : start + _CHUNK] = summed[:, -1]
    # Remove the mean vector, which mostly encodes the language.
    vectors -= np.outer(weights, vectors.sum(0) / (weights.sum() + 10))
    return vectors


def find_anchors(left: Floats, right: Floats) -> Ints:
    """Returns likely pairs of sentence indices, increasing on both sides."""
    rows, columns = len(left), len(right)
    if rows * columns <= _MOST_CELLS_COMPARED:
        first, last = np.zeros(rows, np.int64), np.full(rows, columns)
    else:
        coarse = 2 * find_anchors(_halved(left), _halved(right))
        first, last = band(coarse, rows, columns, _RADIUS)
    left, right = _standardised(left, right), _standardised(right, left)
    likeness = []
    for start in range(0, rows, _WIDEST):
        stop = min(start + _WIDEST, rows)
        tile = left[start:stop] @ right[first[start] : last[stop - 1]].T
        spans = zip(first[start:stop] - first[start], last[start:stop] - first[start], strict=True)
        likeness += [row[a:b].copy() for row, (a, b) in zip(tile, spans, strict=True)]
    return _best_chain(np.concatenate(likeness), first, last)


def band(anchors: Ints, rows: int, columns: int, radius: int) -> tuple[Ints, Ints]:
    """Returns, for each row, the range of columns between its nearest anchors, plus a margin."""
    corners = [(0, 0), *anchors.tolist(), (rows - 1, columns - 1)]
    first, last = np.full(rows, columns), np.zeros(rows, np.int64)
    for (top, start), (bottom, end) in pairwise(corners):
        # A box that is large both ways is crossed along its diagonal.
        steps = min(bottom - top, end - start) // _WIDEST + 1
        stations = np.linspace((top, start), (bottom, end), steps + 1).round().astype(np.int64)
        for (i, j), (next_i, next_j) in pairwise(stations.tolist()):
            near = slice(max(i - radius, 0), next_i + radius + 1)
            first[near] = np.minimum(first[near], j - radius)
            last[near] = np.maximum(last[near], next_j + radius + 1)
    return first.clip(0, columns), last.clip(0, columns)


def _offsets(bags: Sequence[Sized]) -> torch.Tensor:
    return torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)


def _halved(vectors: Floats) -> Floats:
    halved = vectors[::2].copy()
    halved[: len(vectors) // 2] += vectors[1::2]
    return halved


def _standardised(vectors: Floats, others: Floats) -> Floats:
    """Scales the vectors so that products of unrelated blocks have a deviation of about 1."""
    sample = others[:: len(others) // _CHUNK + 1]
    sample = sample / (np.linalg.norm(sample, axis=1, keepdims=True) + 1e-9)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    squares = np.square(vectors @ sample.T / lengths).sum(1, keepdims=True)
    # Smoothed towards a typical spread, since a short text gives a poor estimate.
    spread = np.sqrt((squares + 20 * 0.06**2) / (len(sample) + 20))
    return np.asarray(vectors / (lengths * np.sqrt(spread)), np.float32)


@compiled
def _best_chain(likeness: Floats, first: Ints, last: Ints) -> Ints:
    """Local alignment: a step off the diagonal costs a little, and a gap of any length a lot."""
    rows = len(first)
    offsets = np.cumsum(last - first) - last
    came_from = np.full(len(likeness), -1)
    # For this row and the one above: the best score and its last match, near it or past a gap.
    near, far = np.full((2, last[-1] + 1), -np.inf), np.full((2, last[-1] + 1), -_GAP_COST / 2)
    near_match, far_match = np.full(near.shape, -1), np.full(near.shape, -1)
    near[1, 0] = 0
    for i in range(rows):
        now, above = i % 2, 1 - i % 2
        near[now, first[i]] = -np.inf
        far[now, first[i]] = far[above, first[i]]
        far_match[now, first[i]] = far_match[above, first[i]]
        for j in range(first[i], last[i]):
            cell = offsets[i] + j
            score, came_from[cell] = _better(
                (near[above, j], near_match[above, j]), (far[above, j], far_match[above, j])
            )
            score_aside, match_aside = _better(
                (near[above, j + 1], near_match[above, j + 1]), (near[now, j], near_match[now, j])
            )
            near[now, j + 1], near_match[now, j + 1] = _better(
                (score + likeness[cell] - _MATCH_COST, cell),
                (score_aside - _STEP_COST, match_aside),
            )
            in_gap = _better(
                (far[above, j + 1], far_match[above, j + 1]), (far[now, j], far_match[now, j])
            )
            far[now, j + 1], far_match[now, j + 1] = _better(
                (near[now, j + 1] - _GAP_COST, near_match[now, j + 1]), in_gap
            )
    end = (rows - 1) % 2, last[-1]
    cell = _better((near[end], near_match[end]), (far[end] + _GAP_COST / 2, far_match[end]))[1]
    anchors, count = np.empty((rows, 2), np.int64), 0
    for i in range(rows - 1, -1, -1):
        if cell >= offsets[i] + first[i]:
            if likeness[cell] > _ANCHOR:
                anchors[count] = i, cell - offsets[i]
                count += 1
            cell = came_from[cell]
    return anchors[:count][::-1].copy()


@compiled
def _better(one: tuple[float, int], other: tuple[float, int]) -> tuple[float, int]:
    return one if one[0] >= other[0] else other
