"""The steps between int8 matrix products, each fused into one pass over a token's row.

Every token has its own scale. That keeps int8 accurate, and makes a token's result independent of
the rest of its batch.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Sums = NDArray[np.int32] | Floats
Bytes = NDArray[np.int8]

_Function = TypeVar("_Function", bound=Callable[..., object])
_f = np.float32


def _kernel(function: _Function) -> _Function:
    compiled = njit(nogil=True, fastmath=True, cache=True, error_model="numpy")(function)
    return cast(_Function, compiled)


# Inlined, or a cached copy of it would round otherwise than the one that a first run compiles.
@njit(inline="always")
def _quantise_row(row: Floats, out: Bytes) -> np.float32:
    # Compared as integers, because that maximum is vectorised and the floating one is not.
    bits = row.view(np.int32)
    top = np.int32(0x2F800000)
    for n in range(bits.size):
        top = max(top, np.int32(bits[n] & 0x7FFFFFFF))
    step = np.int32(top).view(np.float32) / _f(127)
    inverse = _f(1) / step
    for n in range(row.size):
        out[n] = np.int8(np.int32(np.rint(row[n] * inverse)))
    return step


@_kernel
def quantise(values: Floats, smoothing: Floats) -> tuple[Bytes, Floats]:
    out = np.empty(values.shape, np.int8)
    steps = np.empty(len(values), np.float32)
    row = np.empty(values.shape[1], np.float32)
    for token in range(len(values)):
        for n in range(row.size):
            row[n] = values[token, n] * smoothing[n]
        steps[token] = _quantise_row(row, out[token])
    return out, steps


@_kernel
def rescale(sums: Sums, steps: Floats, scales: Floats, bias: Floats) -> Floats:
    """Converts integer sums to floats, in place."""
    out = sums.view(np.float32)
    row = np.empty(sums.shape[1], np.float32)
    for token in range(len(sums)):
        step = steps[token]
        for n in range(row.size):
            row[n] = _f(sums[token, n]) * step * scales[n] + bias[n]
        for n in range(row.size):
            out[token, n] = row[n]
    return out


@_kernel
def gelu_and_quantise(
    sums: Sums, steps: Floats, scales: Floats, bias: Floats
) -> tuple[Bytes, Floats]:
    out = np.empty(sums.shape, np.int8)
    new_steps = np.empty(len(sums), np.float32)
    row = np.empty(sums.shape[1], np.float32)
    for token in range(len(sums)):
        step = steps[token]
        for n in range(row.size):
            x = _f(sums[token, n]) * step * scales[n] + bias[n]
            # The normal distribution's tail, as in Abramowitz and Stegun 26.2.18: within 0.00025.
            a = abs(x)
            p = _f(1) + a * (
                _f(0.196854) + a * (_f(0.115194) + a * (_f(0.000344) + a * _f(0.019527)))
            )
            p *= p
            row[n] = _f(0.5) * (x + a - a / (p * p))
        new_steps[token] = _quantise_row(row, out[token])
    return out, new_steps


@_kernel
def add_and_normalise(
    sums: Sums,
    steps: Floats,
    scales: Floats,
    bias: Floats,
    residual: Floats,
    gain: Floats,
    shift: Floats,
    epsilon: float,
) -> Floats:
    out = np.empty(sums.shape, np.float32)
    width = sums.shape[1]
    for token in range(len(sums)):
        row, step = out[token], steps[token]
        total = squares = _f(0)
        for n in range(width):
            row[n] = _f(sums[token, n]) * step * scales[n] + bias[n] + residual[token, n]
            total += row[n]
        mean = total / _f(width)
        for n in range(width):
            squares += (row[n] - mean) * (row[n] - mean)
        spread = _f(1) / np.sqrt(squares / _f(width) + _f(epsilon))
        for n in range(width):
            row[n] = (row[n] - mean) * spread * gain[n] + shift[n]
    return out
