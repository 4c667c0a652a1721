"""BERT's layers on int8 matrix products, over sentences packed end to end with no padding."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from indexer.encoder import kernels
from indexer.encoder.kernels import Bytes, Floats, Sums
from indexer.encoder.products import largest_weight, multiplier


def suits(model: Any) -> bool:
    return bool(model.config.model_type == "bert" and model.config.hidden_act == "gelu")


class _Product:
    """One or more linear layers fused and quantised, with a scale for each output."""

    def __init__(self, *parts: nn.Linear, after: nn.LayerNorm | None = None) -> None:
        weight = torch.cat([part.weight for part in parts])
        self.smoothing = _smoothing(after, weight.shape[1])
        # In place, since allocating costs more than the arithmetic.
        weight /= torch.from_numpy(self.smoothing)
        scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-12) / largest_weight()
        self.multiply = multiplier(weight.div_(scales[:, None]).round_().to(torch.int8))
        self.scales = scales.numpy()
        self.bias = torch.cat([part.bias for part in parts]).numpy()

    def of_bytes(self, values: Bytes, steps: Floats) -> tuple[Sums, Floats, Floats, Floats]:
        sums = self.multiply(torch.from_numpy(values)).numpy()
        return sums, steps, self.scales, self.bias

    def of(self, values: Floats) -> tuple[Sums, Floats, Floats, Floats]:
        return self.of_bytes(*kernels.quantise(values, self.smoothing))


def _smoothing(norm: nn.LayerNorm | None, width: int) -> Floats:
    """Returns factors that shrink outlier inputs, which would use up a token's int8 range."""
    if norm is None:
        return np.ones(width, np.float32)
    size = norm.weight.abs() + norm.bias.abs() / 3
    factors: Floats = (size.median() / size).clamp(max=1).numpy()
    return factors


def _norm_terms(norm: nn.LayerNorm) -> tuple[Floats, Floats, float]:
    return norm.weight.numpy(), norm.bias.numpy(), norm.eps


class _Layer:
    def __init__(self, layer: Any, norm_below: nn.LayerNorm) -> None:
        attention, mixed = layer.attention.self, layer.attention.output
        self.heads: int = attention.num_attention_heads
        self.qkv = _Product(attention.query, attention.key, attention.value, after=norm_below)
        self.mix = _Product(mixed.dense)
        self.widen = _Product(layer.intermediate.dense, after=mixed.LayerNorm)
        self.narrow = _Product(layer.output.dense)
        self.first_norm = _norm_terms(mixed.LayerNorm)
        self.second_norm = _norm_terms(layer.output.LayerNorm)

    def __call__(self, hidden: Floats, runs: Sequence[tuple[int, int]]) -> Floats:
        context = self._attend(torch.from_numpy(kernels.rescale(*self.qkv.of(hidden))), runs)
        hidden = kernels.add_and_normalise(*self.mix.of(context), hidden, *self.first_norm)
        wide = kernels.gelu_and_quantise(*self.widen.of(hidden))
        return kernels.add_and_normalise(*self.narrow.of_bytes(*wide), hidden, *self.second_norm)

    def _attend(self, qkv: Tensor, runs: Sequence[tuple[int, int]]) -> Floats:
        contexts = []
        pieces = torch.split(qkv, [count * length for count, length in runs])
        for piece, (count, length) in zip(pieces, runs, strict=True):
            query, key, value = piece.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            context = scaled_dot_product_attention(query, key, value)
            contexts.append(context.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(contexts).numpy()


class Int8Layers:
    def __init__(self, model: Any, kept: Sequence[int]) -> None:
        self._embeddings = model.embeddings
        self._kept = kept
        layers = list(model.encoder.layer)
        norms = [model.embeddings.LayerNorm, *(layer.output.LayerNorm for layer in layers)]
        self._layers = [_Layer(*pair) for pair in zip(layers, norms, strict=False)]

    def __call__(self, sentences: Sequence[Sequence[int]]) -> Sequence[Tensor]:
        lengths = [len(ids) for ids in sentences]
        runs = [(len(list(same)), length) for length, same in groupby(lengths)]
        ids = torch.from_numpy(np.concatenate(sentences))[None]
        positions = torch.from_numpy(np.concatenate([np.arange(n) for n in lengths]))[None]
        hidden = self._embeddings(ids, torch.zeros_like(ids), positions)[0].numpy()
        kept = torch.empty(len(hidden), len(self._kept), hidden.shape[1], dtype=torch.bfloat16)
        for depth in range(len(self._layers) + 1):
            if depth:
                hidden = self._layers[depth - 1](hidden, runs)
            for slot in (slot for slot, wanted in enumerate(self._kept) if wanted == depth):
                kept[:, slot] = torch.from_numpy(hidden)
        return torch.split(kept, lengths)
