"""Chooses the heads and units that the encoder keeps, and refits each block by least squares.

Blocks are pruned from the bottom up. Each is fitted to the whole encoder's state at that depth, so
it also mends the errors of the blocks below.
"""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, scaled_dot_product_attention

from diglot_core.model.errors import InputError
from indexer.encoder.adapter import merge
from indexer.encoder.encoder import Encoder, Words
from indexer.encoder.hardware import Hardware, has_bfloat16
from indexer.encoder.pretrained import Pretrained
from indexer.encoder.pruning import block_of, pack, prune_block, unpack
from indexer.training.word_links import LOOSE_POSSIBLE
from indexer.training.word_links_trainer import Stage, Trainer
from indexer.words.aligner import find_model
from indexer.words.gold import TokenPair
from indexer.words.weights import Weights

HEADS = 9, 11, 9, 10, 11, 8, 9, 11
UNITS = 2240, 2240, 2240, 2240, 2112, 2048, 2048, 1984
"""What each layer keeps, of 12 and 3,072. A block keeps more if links suffer more without it."""
_CHUNK, _UNITS_AT_ONCE = 2048, 8
_RIDGE, _LONGEST = 0.01, 60
_Item = TypeVar("_Item")
_FAST = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32


class Moments(NamedTuple):
    """Of a block's inner features, and of what the block should add to its input."""

    mean: Tensor
    covariance: Tensor
    wanted_mean: Tensor
    cross: Tensor
    """Features × outputs."""


def train(model: str, text: Sequence[TokenPair], gold: Sequence[TokenPair]) -> Weights:
    """Prunes a whole model, and then lets its classifier get used to the pruned encoder."""
    whole, pretrained = find_model(model)
    if whole.pruning:
        raise InputError("This model is pruned already. Give one from `links --fresh`.")
    chance = random.Random(1)
    pairs = [
        each for own, most in ((text, 1125), (gold, 375)) for each in _sample(own, most, chance)
    ]
    sentences = [side for pair in pairs for side in (pair.left, pair.right) if side]
    words = _sample(sorted({word for side in sentences for word in side}), 3000, chance)
    start = pruned(whole, pretrained, [*sentences, *((word,) for word in words)])
    short = [pair for pair in gold if all(0 < len(s) <= _LONGEST for s in (pair.left, pair.right))]
    trainer = Trainer(start, pretrained.name)
    for _ in trainer.fit(Stage("Training the classifier", short, 3, 5e-4, 0, LOOSE_POSSIBLE)):
        pass
    return trainer.weights()


def _sample(items: Sequence[_Item], most: int, chance: random.Random) -> list[_Item]:
    return chance.sample(items, min(most, len(items)))


@torch.no_grad()
def pruned(weights: Weights, pretrained: Pretrained, sentences: Sequence[Words]) -> Weights:
    """`weights` are of a whole encoder. The sentences should be in many languages."""
    model: Any = pretrained.model
    bare = deepcopy(model.encoder.layer)
    merge(model, weights.adapter)
    wanted = states = embedded(pretrained, sentences)
    pruning, adapter = dict[str, Tensor](), dict(weights.adapter)
    names = {module: name for name, module in model.named_modules()}
    for number, whole in enumerate(model.encoder.layer):
        layer, head = deepcopy(whole), whole.attention.self.attention_head_size
        blocks = ("attention", HEADS[number] * head, head), ("feed_forward", UNITS[number], 1)
        for name, size, group in blocks:
            norm = (whole.attention if name == "attention" else whole).output.LayerNorm
            wanted = [each + output(whole, name, each) for each in wanted]
            seen = moments(layer, name, states, wanted)
            kept = sorted(chosen(seen, norm.weight, size, group))
            reader = block_of(layer, name)[1]
            fitted = refit(seen, reader.weight, kept)
            reader.weight.data = block_of(bare[number], name)[1].weight
            change, steps = pack(fitted - reader.weight[:, kept])
            stored = reader.weight[:, kept] + unpack(change, steps)
            bias = (seen.wanted_mean - stored @ seen.mean[kept]).half()
            own = {"kept": torch.tensor(kept).short(), "change": change, "steps": steps}
            prune_block(layer, name, own := own | {"bias": bias})
            pruning |= {f"{number}.{name}.{key}": tensor for key, tensor in own.items()}
            makers, last = block_of(whole, name)
            adapter |= _cut(adapter, [names[each] for each in makers], names[last], kept)
            states = [norm(each + output(layer, name, each)) for each in states]
            wanted = [*map(norm, wanted)]
    return replace(weights, adapter=adapter, pruning=pruning)


def _cut(
    adapter: dict[str, Tensor], makers: Sequence[str], reader: str, kept: list[int]
) -> dict[str, Tensor]:
    """The reader's part of the adapter is emptied, since its refitted matrix includes it."""
    return {f"{name}.up": adapter[f"{name}.up"][kept] for name in makers} | {
        f"{reader}.down": adapter[f"{reader}.down"][:, kept],
        f"{reader}.up": torch.zeros_like(adapter[f"{reader}.up"]),
    }


def embedded(pretrained: Pretrained, sentences: Sequence[Words]) -> list[Tensor]:
    """Batches of sentences × subwords × width, each of one length, so that none is padded."""
    cut = Encoder(pretrained, (0,), Hardware(torch.device("cpu"), torch.float32)).cut(sentences)
    ids = ([n for word in words for n in word.ids][: pretrained.window] for words in cut)
    framed = sorted(([pretrained.first_id, *each, pretrained.last_id] for each in ids), key=len)
    model: Any = pretrained.model
    return [
        model.embeddings(batch)
        for length, same in groupby(framed, len)
        for batch in torch.split(torch.tensor(list(same)), _CHUNK // length)
    ]


def features(layer: Any, name: str, states: Tensor) -> Tensor:
    """Subwords × inner features."""
    made = [_through(maker, states) for maker in block_of(layer, name)[0]]
    if name == "feed_forward":
        return gelu(made[0]).flatten(0, 1)
    size = layer.attention.self.attention_head_size
    query, key, value = (torch.unflatten(each, 2, (-1, size)).transpose(1, 2) for each in made)
    return scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2).flatten(0, 1)


def output(layer: Any, name: str, states: Tensor) -> Tensor:
    return _through(block_of(layer, name)[1], features(layer, name, states)).view_as(states)


def _through(matrix: torch.nn.Linear, inputs: Tensor) -> Tensor:
    return linear(inputs.to(_FAST), matrix.weight.to(_FAST)).float() + matrix.bias


def moments(layer: Any, name: str, states: Sequence[Tensor], wanted: Sequence[Tensor]) -> Moments:
    """`wanted` are the sums that go into the block's layer norm.

    That norm shrinks a few subwords with huge sums, so those count for as little here.
    """
    count, sums = 0.0, [torch.zeros(())] * 4
    for own, its in zip(states, wanted, strict=True):
        weights = 1 / its.flatten(0, 1).var(1)
        size, both = float(weights.sum()), (features(layer, name, own), (its - own).flatten(0, 1))
        # Centred first, so that half precision is spent on the part that varies.
        means = [weights @ each / size for each in both]
        x, y = (
            ((each - mean) * weights.sqrt()[:, None]).to(_FAST)
            for each, mean in zip(both, means, strict=True)
        )
        squares = (x.T @ x).float().addr_(means[0], means[0], alpha=size)
        products = (x.T @ y).float().addr_(means[0], means[1], alpha=size)
        parts = size * means[0], squares, size * means[1], products
        count, sums = count + size, [p.add_(total) for p, total in zip(parts, sums, strict=True)]
    mean, squares, wanted_mean, products = (total / count for total in sums)
    return Moments(
        mean, squares - mean.outer(mean), wanted_mean, products - mean.outer(wanted_mean)
    )


def chosen(seen: Moments, gain: Tensor, size: int, group: int) -> list[int]:
    """Greedily takes the groups of features that explain most of what is still unexplained.

    `gain` weighs the outputs.
    """
    covariance, left = _ridged(seen.covariance), seen.cross * gain
    groups = torch.arange(len(covariance)).view(-1, group)
    within = covariance[groups[:, :, None], groups[:, None, :]]
    basis, kept = torch.empty(size, len(covariance)), list[int]()
    is_taken = torch.zeros(len(groups), dtype=torch.bool)
    while len(kept) < size:
        within[is_taken] = torch.eye(group)
        by_group = left.view(len(groups), group, -1)
        solved = by_group / within if group == 1 else torch.linalg.solve(within, by_group)
        worth = (solved * by_group).sum((1, 2)).masked_fill(is_taken, -1)
        best = worth.topk(_UNITS_AT_ONCE if group == 1 else 1).indices
        new, done = groups[best].flatten(), basis[: len(kept)]
        rows = covariance[new] - done[:, new].T @ done
        root = torch.linalg.cholesky(rows[:, new])
        rows, gained = (
            torch.linalg.solve_triangular(root, each, upper=False) for each in (rows, left[new])
        )
        left.addmm_(rows.T, gained, alpha=-1)
        within -= torch.einsum("kgi,kgj->gij", *[rows.view(len(rows), -1, group)] * 2)
        basis[len(kept) : len(kept) + len(new)], is_taken[best] = rows, True
        kept += new.tolist()
    return kept


def refit(seen: Moments, weight: Tensor, kept: list[int]) -> Tensor:
    """The output matrix over the kept features, pulled a little towards its old columns."""
    covariance, old = seen.covariance[kept][:, kept], weight[:, kept].T
    change: Tensor = torch.linalg.solve(_ridged(covariance), seen.cross[kept] - covariance @ old)
    return (old + change).T


def _ridged(covariance: Tensor) -> Tensor:
    spread = covariance.diagonal()
    return covariance + torch.diag(_RIDGE * (spread / 10 + spread.median()))
