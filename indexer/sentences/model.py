"""Scores the beads of a window."""

from collections.abc import Sequence

import numpy as np

from indexer.sentences.arrays import Flags, Floats, Ints
from indexer.sentences.lattice import Values, probabilities
from indexer.sentences.text import Encoded


class Model:
    @classmethod
    def shipped(cls) -> "Model":
        return cls()

    def weigh(
        self, left: Sequence[Encoded], right: Sequence[Encoded], reach: Flags
    ) -> tuple[Ints, Values]:
        a, b = _sums(left), _sums(right)
        rows, scores = [], []
        for i, j in np.argwhere(reach):
            for m, n in ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1)):
                if i + m <= len(left) and j + n <= len(right):
                    if left[i + m - 1].number - left[i].number >= m:
                        continue
                    if right[j + n - 1].number - right[j].number >= n:
                        continue
                    u, v = a[i : i + m].sum(0), b[j : j + n].sum(0)
                    rows.append((i, j, i + m, j + n))
                    scores.append(20 * u @ v / np.sqrt((u @ u) * (v @ v)) - 2 * (m + n))
        candidates = np.array(rows)
        alone = np.full((len(left), 2), -1.0), np.full((len(right), 2), -1.0)
        return candidates, probabilities(candidates, Values(np.array(scores), *alone))


def _sums(run: Sequence[Encoded]) -> Floats:
    means = np.stack([s.encoding.vectors[:, -1].float().mean(0).cpu().numpy() for s in run])
    sizes = np.array([[s.encoding.subwords] for s in run])
    return np.asarray((means - means.sum(0) / (len(run) + 3)) * sizes)
