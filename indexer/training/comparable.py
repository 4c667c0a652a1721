"""Trains the classifier that chooses pairs in comparable texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from diglot_core.system.files import write_whole
from indexer.comparable.classifier import (
    KINDS,
    PairClassifier,
    features_alone,
    features_among,
)
from indexer.sentences.model import Scorer
from indexer.training.comparable_examples import MixedExample, examples
from indexer.words.aligner import WordAligner

_HIDDEN = 8
_DECAY = 2e-4
_STEPS = 60


def train(data: Path, aligner: WordAligner, cache: Path | None, output: Path) -> None:
    model = fit(list(examples(data, aligner, cache)))
    write_whole(output, save(model.state_dict(), {"format": "diglot-comparable-1"}))


def fit(samples: Sequence[MixedExample], kinds: Sequence[str] = KINDS) -> PairClassifier:
    torch.manual_seed(0)
    is_right = torch.from_numpy(np.concatenate([sample.is_right for sample in samples])).float()
    found = [sample.evidence for sample in samples]
    alone = fit_scorer(torch.cat([features_alone(each, kinds) for each in found]), is_right)
    rounds = [alone]
    for _ in range(2):
        features = torch.cat([features_among(each, kinds, *rounds) for each in found])
        rounds.append(fit_scorer(features, is_right))
    return PairClassifier(alone, rounds[1], rounds[2], kinds)


def fit_scorer(
    features: Tensor,
    is_right: Tensor,
    hidden: int = _HIDDEN,
    decay: float = _DECAY,
    steps: int = _STEPS,
) -> Scorer:
    scorer = Scorer.untrained(features, hidden)
    optimiser = torch.optim.LBFGS(
        scorer.parameters(), max_iter=steps, history_size=20, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        size = sum(weight.square().sum() for weight in scorer.parameters() if weight.dim() > 1)
        total = binary_cross_entropy_with_logits(scorer(features)[:, 0], is_right) + decay * size
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return scorer
