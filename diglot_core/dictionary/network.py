"""The judge's model: a small neural network in numpy, since the portal has no torch."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from diglot_core.dictionary.evidence import Rows

SHIPPED = Path(__file__).with_name("judge.json")
WRONG, CONTEXTUAL, DIRECT = CLASSES = range(3)
"""The columns of the probabilities. They are also the scores that editors give."""

_HIDDEN, _MEMBERS = 12, 3
_STEPS, _RATE, _DECAY = 250, 0.02, 1e-3
_ADAPTING_DECAY = 5.0
"""Divided by the number of rows, so that more verdicts move the weights further."""


class NetworkWeights(msgspec.Struct, frozen=True):
    low: list[float]
    high: list[float]
    """The range of each input in training. Inputs are clipped to it, so that the counts of a far
    larger corpus cannot outweigh everything else."""
    hidden: list[list[float]]
    output: list[list[float]]
    """Sees the inputs as well as the hidden layer."""


class JudgeNetwork:
    """Gives the probabilities that a translation is wrong, contextual or direct."""

    def __init__(self, weights: NetworkWeights) -> None:
        self.weights = weights
        self._range = np.array(weights.low), np.array(weights.high)
        self._layers = [np.array(weights.hidden), np.array(weights.output)]

    def __call__(self, rows: Rows) -> Rows:
        return _forward(_with_bias(rows.clip(*self._range)), *self._layers)[1]

    def adapted(self, rows: Rows, wanted: Rows) -> "JudgeNetwork":
        """Goes on training, with a pull back to the present weights. `wanted` is as for `fit`."""
        inputs, decay = _with_bias(rows.clip(*self._range)), _ADAPTING_DECAY / wanted.sum()
        start = [layer.copy() for layer in self._layers]
        hidden, output = map(_rounded, _descend(inputs, wanted, start, self._layers, decay))
        return JudgeNetwork(msgspec.structs.replace(self.weights, hidden=hidden, output=output))


@cache
def shipped_network() -> JudgeNetwork:
    return JudgeNetwork(msgspec.json.decode(SHIPPED.read_bytes(), type=NetworkWeights))


def fit(rows: Rows, wanted: Rows) -> JudgeNetwork:
    """Trains several networks from fixed seeds, and joins them into one that averages them.

    Each row of `wanted` holds the right probabilities, times that row's weight.
    """
    low, high = np.quantile(rows, [0.002, 0.998], axis=0).round(3)
    inputs, width, members = _with_bias(rows.clip(low, high)), rows.shape[1] + 1, []
    for seed in range(_MEMBERS):
        hidden = np.random.default_rng(seed).normal(0, 0.3, (width, _HIDDEN))
        start = [hidden, np.zeros((width + _HIDDEN, len(CLASSES)))]
        members.append(_descend(inputs, wanted, start, [0 * each for each in start], _DECAY))
    from_inputs = sum(output[:width] for _, output in members)
    output = np.vstack([from_inputs, *(output[width:] for _, output in members)]) / _MEMBERS
    hidden = np.hstack([hidden for hidden, _ in members])
    return JudgeNetwork(
        NetworkWeights(low.tolist(), high.tolist(), *map(_rounded, (hidden, output)))
    )


def _descend(
    inputs: Rows, wanted: Rows, layers: list[Rows], anchors: list[Rows], decay: float
) -> list[Rows]:
    """Adam on the cross-entropy, with all rows in each step. Weights decay towards `anchors`."""
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    wanted, width = wanted / wanted.sum(), inputs.shape[1]
    shares = wanted.sum(axis=1, keepdims=True)
    for step in range(1, _STEPS + 1):
        seen, probabilities = _forward(inputs, *layers)
        error = probabilities * shares - wanted
        through_hidden = error @ layers[1][width:].T * (1 - seen[:, width:] ** 2)
        for number, gradient in enumerate((inputs.T @ through_hidden, seen.T @ error)):
            gradient += decay * (layers[number] - anchors[number])
            means[number] += 0.1 * (gradient - means[number])
            squares[number] += 0.01 * (gradient**2 - squares[number])
            size = np.sqrt(squares[number] / (1 - 0.99**step)) + 1e-8
            layers[number] -= _RATE * (1 - step / _STEPS) * means[number] / size
    return layers


def _with_bias(rows: Rows) -> Rows:
    return np.hstack([rows, np.ones((len(rows), 1))])


def _forward(inputs: Rows, hidden: Rows, output: Rows) -> tuple[Rows, Rows]:
    seen = np.hstack([inputs, np.tanh(inputs @ hidden)])
    odds = np.exp(seen @ output)
    return seen, odds / odds.sum(axis=1, keepdims=True)


def _rounded(layer: Rows) -> list[list[float]]:
    return [[round(weight, 3) for weight in row] for row in layer.tolist()]
