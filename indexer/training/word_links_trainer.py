"""Gradient descent on the link classifier and the encoder's adapter."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from indexer.encoder.adapter import attach, new_adapter
from indexer.encoder.encoder import Encoder
from indexer.encoder.encoding import Encoding
from indexer.encoder.hardware import Hardware, has_bfloat16
from indexer.encoder.pretrained import load_pretrained
from indexer.encoder.pruning import prune
from indexer.words.gold import TokenPair
from indexer.words.grid import Grid
from indexer.words.weights import Weights

_BATCH = 8
_RANK = 8


@dataclass(frozen=True)
class Stage:
    name: str
    pairs: Sequence[TokenPair]
    epochs: int
    classifier_rate: float
    adapter_rate: float = 0.0
    """At 0 the encoder stays as it is, and each pair is encoded only once."""
    possible: tuple[float, float] = (1.0, 1.0)
    """The target and the weight of a possible link."""

    @property
    def steps(self) -> int:
        return self.epochs * -(-len(self.pairs) // _BATCH)

    def batches(self) -> Iterator[list[TokenPair]]:
        """Yields batches of similar length. They differ by epoch, but not by run."""
        rng = random.Random(self.name)
        for _ in range(self.epochs):
            ordered = sorted(
                self.pairs, key=lambda p: max(len(p.left), len(p.right)) + 4 * rng.random()
            )
            batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
            rng.shuffle(batches)
            yield from batches


class Trainer:
    def __init__(self, start: Weights, encoder_name: str) -> None:
        torch.manual_seed(0)
        device = Hardware.detect().device
        self._hardware = Hardware(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)
        self._shape = start.shape
        pretrained = load_pretrained(encoder_name, max(start.shape.layers))
        self._pruning = start.pruning
        prune(pretrained.model, start.pruning)
        self._encoder = Encoder(pretrained, start.shape.layers, self._hardware)
        model = pretrained.model
        self._adapter = attach(model, start.adapter or new_adapter(model, _RANK))
        network = start.network() if start.classifier else start.shape.new_network()
        self._network = network.to(device).train()

    def weights(self) -> Weights:
        return Weights(
            self._shape, dict(self._network.state_dict()), dict(self._adapter), self._pruning
        )

    def fit(
        self, stage: Stage, start: int = 0, optimiser_state: dict[str, Any] | None = None
    ) -> Iterator[torch.optim.Optimizer]:
        """Trains from step `start`, yielding after each step so that the caller can checkpoint."""
        parameters = [*self._network.parameters()], [*self._adapter.values()]
        optimiser = torch.optim.AdamW([{"params": group} for group in parameters])
        if optimiser_state:
            optimiser.load_state_dict(optimiser_state)
        rates = stage.classifier_rate, stage.adapter_rate
        encode = self._encoder.encode_for_training if stage.adapter_rate else self._frozen(stage)
        for step, batch in islice(enumerate(stage.batches()), start, None):
            done = (step + 0.5) / stage.steps
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / 0.1, (1 - done) / 0.9)
            grid = Grid.of(encode([p.left for p in batch]), encode([p.right for p in batch]))
            optimiser.zero_grad()
            torch.autograd.backward(self._loss(grid, batch, stage, flip=step % 2 == 1))
            torch.nn.utils.clip_grad_norm_([*parameters[0], *parameters[1]], 1.0)
            optimiser.step()
            yield optimiser

    def _frozen(self, stage: Stage) -> Callable[[Sequence[Sequence[str]]], list[Encoding]]:
        sentences = [side for pair in stage.pairs for side in (pair.left, pair.right)]
        known = dict(zip(sentences, self._encoder.encode(sentences), strict=True))
        return lambda batch: [known[tuple(words)] for words in batch]

    def _loss(self, grid: Grid, batch: Sequence[TokenPair], stage: Stage, *, flip: bool) -> Tensor:
        weight = grid.is_cell[:, 0].float().cpu()
        target = torch.zeros_like(weight)
        targets, weights = target.numpy(), weight.numpy()
        for number, pair in enumerate(batch):
            for row, column in pair.links.sure:
                targets[number, row, column] = 1
            for row, column in pair.links.possible:
                targets[number, row, column], weights[number, row, column] = stage.possible
        device = self._hardware.device
        with torch.autocast(device.type, torch.bfloat16, enabled=self._hardware.halves):
            logits = self._network(grid.transposed()).mT if flip else self._network(grid)
        losses = binary_cross_entropy_with_logits(
            logits, target.to(device), weight.to(device), reduction="sum"
        )
        return losses / (25 * _BATCH)  # about the mean loss of a word
