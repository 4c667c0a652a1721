"""Cuts a BERT down to some of its attention heads and feed-forward units.

A small change to each block's output matrix makes up for what was cut. It is stored in four bits.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

_LEVELS, _STEP = 16, 0.34
"""The step, in standard deviations, that suits a normal distribution best."""


def prune(model: Any, pruning: Mapping[str, Tensor]) -> None:
    for number, layer in enumerate(model.encoder.layer if pruning else ()):
        for name in "attention", "feed_forward":
            start = f"{number}.{name}."
            own = {k.removeprefix(start): t for k, t in pruning.items() if k.startswith(start)}
            prune_block(layer, name, own)


def block_of(layer: Any, name: str) -> tuple[list[nn.Linear], nn.Linear]:
    """The matrices that make a block's inner features, and the one that reads them."""
    if name == "feed_forward":
        return [layer.intermediate.dense], layer.output.dense
    attention = layer.attention.self
    return [attention.query, attention.key, attention.value], layer.attention.output.dense


def prune_block(layer: Any, name: str, pruning: Mapping[str, Tensor]) -> None:
    kept, (makers, reader) = pruning["kept"].long(), block_of(layer, name)
    for maker in makers:
        maker.weight.data, maker.bias.data = maker.weight[kept], maker.bias[kept]
        maker.out_features = len(kept)
    reader.weight.data = unpack(pruning["change"], pruning["steps"]).add_(reader.weight[:, kept])
    reader.bias.data, reader.in_features = pruning["bias"].float(), len(kept)
    if name == "attention":
        attention = layer.attention.self
        attention.num_attention_heads = len(kept) // attention.attention_head_size
        attention.all_head_size = len(kept)


def pack(change: Tensor) -> tuple[Tensor, Tensor]:
    """Gives two numbers to a byte, and a step for each column."""
    steps = (_STEP * change.square().mean(0).sqrt()).clamp(min=1e-6).half()
    codes = (change / steps + _LEVELS / 2).floor().clamp(0, _LEVELS - 1).to(torch.uint8)
    return codes[0::2] * _LEVELS + codes[1::2], steps


def unpack(packed: Tensor, steps: Tensor) -> Tensor:
    codes = torch.stack([packed // _LEVELS, packed % _LEVELS], dim=1).flatten(0, 1)
    return codes.float().sub_((_LEVELS - 1) / 2).mul_(steps.float())
