"""Teaches a pruned word aligner to link, and to encode, as the whole one does."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from indexer.encoder.encoding import Encoding
from indexer.training.word_links_trainer import Sides, Stage, Trainer
from indexer.words.aligner import WordAligner
from indexer.words.gold import TokenPair
from indexer.words.grid import Grid
from indexer.words.weights import Weights

_STATES_WEIGHT = 0.5
"""Word vectors and the sentence aligners read the encoder's states, so those must not drift."""


class Distiller(Trainer):
    def __init__(self, start: Weights, teacher: WordAligner) -> None:
        super().__init__(start, teacher.encoder_name)
        self._teacher = teacher

    def _loss(self, sides: Sides, batch: Sequence[TokenPair], stage: Stage, flip: bool) -> Tensor:
        encode, grid = self._teacher.encoder.encode, Grid.of(*sides)
        wanted = encode([pair.left for pair in batch]), encode([pair.right for pair in batch])
        with torch.no_grad():
            target = self._teacher.probabilities(Grid.of(*wanted))
        of_links = binary_cross_entropy_with_logits(
            self._logits(grid, flip), target, grid.is_cell[:, 0].float(), reduction="sum"
        )
        own, its = _states(sides), _states(wanted)
        of_states = (own - its).square().sum((0, 2)) / (its - its.mean(0)).square().sum((0, 2))
        return of_links / (25 * len(batch)) + _STATES_WEIGHT * of_states.mean()


def _states(sides: tuple[Sequence[Encoding], Sequence[Encoding]]) -> Tensor:
    return torch.cat([each.vectors for side in sides for each in side]).float()
