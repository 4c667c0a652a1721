"""Trains the bead model, which aligns sentences, on gold alignments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from diglot_core.system.files import write_whole
from indexer.encoder.encoder import Encoder
from indexer.sentences.features import WindowFeatures
from indexer.sentences.lattice import OPENS, BeadScores, probabilities
from indexer.sentences.matches import Matches, word_features
from indexer.sentences.model import (
    BeadModel,
    Scorer,
    find_features,
    match_words,
    slot_log_probs,
)
from indexer.training.beads_examples import BeadExample, GoldDocument, examples, read_documents

Item = TypeVar("Item")

_HIDDEN_WORDS, _HIDDEN, _HIDDEN_ALONE = 16, 32, 12
_WORD_EPOCHS, _BEAD_EPOCHS = 8, 10
_RUNS = 6
"""One run on so few beads is noisy, so several are averaged."""
_MARGIN = 1.0
"""How far the gold beads must beat the others."""
_DECAY = 5e-3
_FORBIDDEN = -100.0
_EXAMPLES_PER_STEP = 8


@dataclass(frozen=True)
class _WordSample:
    features: Tensor
    is_slot: Tensor
    is_home: Tensor


@dataclass(frozen=True)
class _BeadSample:
    evidence: WindowFeatures
    is_wrong: BeadScores
    has_false_gaps: bool


def train(folder: Path, encoder: Encoder, out: Path) -> None:
    model = fit(read_documents(folder, encoder))
    write_whole(out, save(model.state_dict(), {"format": "diglot-beads-1"}))


def fit(documents: Sequence[GoldDocument], seed: int = 0) -> BeadModel:
    random = Random(seed)
    torch.manual_seed(seed)
    matched = [(e, match_words(e.left, e.right, e.reach)) for e in examples(documents, random)]
    # Leave out synthetic gaps, which would teach the word network to ignore the diagonal.
    words = _fit_words([each for each in matched if not each[0].has_false_gaps], random)
    with torch.no_grad():
        samples = [_bead_sample(e, find_features(words, matches)) for e, matches in matched]
    runs = [_fit_beads(words, samples, random) for _ in range(_RUNS)]
    pairs, alone = [run.pairs for run in runs], [run.alone for run in runs]
    return BeadModel(words, Scorer.average(pairs), Scorer.average(alone))


def _fit_words(
    matched: Sequence[tuple[BeadExample, tuple[Matches, Matches]]], random: Random
) -> Scorer:
    """Fits the word network without gold links: a word's translation is in its own bead."""
    samples = []
    for example, (ahead, back) in matched:
        together = torch.zeros(example.reach.shape, dtype=torch.bool)
        for left, right in example.beads:
            together[np.ix_(left, right)] = True
        samples += [_word_sample(ahead, back, together), _word_sample(back, ahead, together.T)]
    words = Scorer.untrained(
        torch.cat([sample.features[::10] for sample in samples]), _HIDDEN_WORDS
    )

    def loss(sample: _WordSample) -> Tensor:
        homes = slot_log_probs(words, sample.features, sample.is_slot)
        return -homes.masked_fill(~sample.is_home, _FORBIDDEN).logsumexp(1).sum() / 3000

    _descend(words.parameters(), samples, loss, random, epochs=_WORD_EPOCHS, rate=0.04, decay=1e-5)
    return words


def _word_sample(matches: Matches, back: Matches, together: Tensor) -> _WordSample:
    passage, is_slot = matches.own, matches.is_slot
    columns = passage.first[:, None] + torch.arange(is_slot.shape[1])
    is_home = together.gather(1, columns.clamp(max=together.shape[1] - 1))[passage.sentence_of]
    is_home &= is_slot
    is_home = torch.cat([is_home, ~is_home.any(1, keepdim=True)], dim=1)
    return _WordSample(word_features(matches, back), is_slot, is_home)


def _bead_sample(example: BeadExample, evidence: WindowFeatures) -> _BeadSample:
    """Labels the candidates. A gold pair that is not among them counts as unpaired sentences."""
    gold = {(a[0], b[0], a[-1] + 1, b[-1] + 1) for a, b in example.beads if a and b}
    is_gold = np.array([tuple(row) in gold for row in evidence.candidates.tolist()])
    left, right = np.zeros((len(example.left), 1)), np.zeros((len(example.right), 1))
    for i, j, next_i, next_j in evidence.candidates[is_gold]:
        left[i:next_i] = right[j:next_j] = 1
    return _BeadSample(evidence, BeadScores(1.0 - is_gold, left, right), example.has_false_gaps)


def _fit_beads(words: Scorer, samples: Sequence[_BeadSample], random: Random) -> BeadModel:
    """Fits a conditional random field over whole alignments."""
    found = [sample.evidence for sample in samples]
    gold = [each.evidence.pairs[:, each.is_wrong.pairs == 0].flatten(0, 1) for each in samples]
    model = BeadModel(
        words,
        Scorer.untrained(torch.cat([*gold, *(each.pairs[0, ::40] for each in found)]), _HIDDEN),
        Scorer.untrained(
            torch.cat([s for e in found for s in (e.left, e.right)]), _HIDDEN_ALONE, 2
        ),
    )
    # A bias that absorbs the higher rate of synthetic gaps. It is discarded after training.
    false_gaps = nn.Parameter(torch.zeros(1))

    def loss(sample: _BeadSample) -> Tensor:
        """Returns a surrogate with the same gradient as the CRF's loss."""
        pairs, left, right = model.score(sample.evidence)
        bonus = false_gaps * sample.has_false_gaps * (torch.arange(2) == OPENS)
        scores = pairs, left + bonus, right + bonus
        parts = list(zip(scores, sample.is_wrong, strict=True))
        guessed, wanted = (
            probabilities(
                sample.evidence.candidates,
                BeadScores(*(score.detach().numpy() + shift * wrong for score, wrong in parts)),
            )
            for shift in (_MARGIN, _FORBIDDEN)
        )
        gaps = zip(scores, guessed, wanted, strict=True)
        return torch.stack([(s * torch.from_numpy(a - b)).sum() for s, a, b in gaps]).sum() / 100

    weights = [*model.pairs.parameters(), *model.alone.parameters(), false_gaps]
    _descend(weights, samples, loss, random, epochs=_BEAD_EPOCHS, rate=0.02, decay=_DECAY)
    return model


def _descend(
    parameters: Iterable[Tensor],
    samples: Sequence[Item],
    loss: Callable[[Item], Tensor],
    random: Random,
    *,
    epochs: int,
    rate: float,
    decay: float,
) -> None:
    weights = list(parameters)
    steps = [
        order[start : start + _EXAMPLES_PER_STEP]
        for order in (random.sample(samples, len(samples)) for _ in range(epochs))
        for start in range(0, len(samples), _EXAMPLES_PER_STEP)
    ]
    optimiser = torch.optim.Adam(weights)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(steps), pct_start=0.1)
    for batch in steps:
        penalties = [decay * weight.square().sum() for weight in weights if weight.dim() > 1]
        optimiser.zero_grad()
        torch.autograd.backward([*map(loss, batch), *penalties])
        optimiser.step()
        schedule.step()
