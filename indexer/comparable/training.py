"""Trains the judge of comparable texts: python -m indexer.comparable.training DATA [OUT]."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from indexer.comparable.examples import Example, examples
from indexer.comparable.memo import Memo
from indexer.comparable.model import KINDS, SHIPPED, Model, features_alone, features_among
from indexer.sentences.model import Scorer
from indexer.words.aligner import WordAligner

_HIDDEN = 8
_DECAY = 2e-4
_STEPS = 60


def fit(lessons: Sequence[Example], kinds: Sequence[str] = KINDS) -> Model:
    torch.manual_seed(0)
    is_right = torch.from_numpy(np.concatenate([lesson.is_right for lesson in lessons])).float()
    found = [lesson.evidence for lesson in lessons]
    alone = _fit_scorer(torch.cat([features_alone(each, kinds) for each in found]), is_right)
    rounds = [alone]
    for _ in range(2):
        features = torch.cat([features_among(each, kinds, *rounds) for each in found])
        rounds.append(_fit_scorer(features, is_right))
    return Model(alone, rounds[1], rounds[2], kinds)


def _fit_scorer(features: Tensor, is_right: Tensor) -> Scorer:
    scorer = Scorer.untrained(features, _HIDDEN)
    optimiser = torch.optim.LBFGS(
        scorer.parameters(), max_iter=_STEPS, history_size=20, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        size = sum(weight.square().sum() for weight in scorer.parameters() if weight.dim() > 1)
        total = binary_cross_entropy_with_logits(scorer(features)[:, 0], is_right) + _DECAY * size
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return scorer


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED)
@click.option("--memo", type=click.Path(path_type=Path), help="Keeps encodings between runs.")
def main(data: Path, out: Path, memo: Path | None) -> None:
    """Train on texts mixed from the corpora in DATA. By default, replace the shipped weights."""
    fit(list(examples(data, WordAligner.load(), Memo(memo)))).write(out)


if __name__ == "__main__":
    main()
