"""Trains the sentence aligner: python -m indexer.sentences.training FOLDER [OUT]."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

import click
import numpy as np
import torch
from torch import Tensor, nn

from indexer.encoder.encoder import Encoder
from indexer.sentences.evidence import Evidence
from indexer.sentences.examples import Document, Example, examples, read_documents
from indexer.sentences.lattice import OPENS, Values, probabilities
from indexer.sentences.matches import Matches, word_features
from indexer.sentences.model import SHIPPED, Model, Scorer, find_evidence, log_homes, match_words

Item = TypeVar("Item")

_HIDDEN_WORDS, _HIDDEN, _HIDDEN_ALONE = 16, 32, 12
_WORD_EPOCHS, _BEAD_EPOCHS = 8, 10
_RUNS = 6
"""So few beads make one run noisy, so several are averaged."""
_MARGIN = 1.0
"""How far the gold beads must beat the others."""
_DECAY = 5e-3
_FORBIDDEN = -100.0
_BATCH = 8
"""Examples in a step. Most of them are short."""


@dataclass(frozen=True)
class _WordLesson:
    features: Tensor
    is_slot: Tensor
    is_home: Tensor


@dataclass(frozen=True)
class _BeadLesson:
    evidence: Evidence
    is_wrong: Values
    has_false_gaps: bool


def train(folder: Path, encoder: Encoder, out: Path) -> None:
    fit(read_documents(folder, encoder)).write(out)


def fit(documents: Sequence[Document], seed: int = 0) -> Model:
    random = Random(seed)
    torch.manual_seed(seed)
    matched = [(e, match_words(e.left, e.right, e.reach)) for e in examples(documents, random)]
    # False gaps break up the course of a translation, and would teach the words to ignore it.
    words = _fit_words([each for each in matched if not each[0].has_false_gaps], random)
    with torch.no_grad():
        lessons = [_bead_lesson(e, find_evidence(words, matches)) for e, matches in matched]
    runs = [_fit_beads(words, lessons, random) for _ in range(_RUNS)]
    pairs, alone = [run.pairs for run in runs], [run.alone for run in runs]
    return Model(words, Scorer.average(pairs), Scorer.average(alone))


def _fit_words(
    matched: Sequence[tuple[Example, tuple[Matches, Matches]]], random: Random
) -> Scorer:
    """No word links are needed: a word's translation is somewhere in its own bead."""
    lessons = []
    for example, (ahead, back) in matched:
        together = torch.zeros(example.reach.shape, dtype=torch.bool)
        for left, right in example.beads:
            together[np.ix_(left, right)] = True
        lessons += [_word_lesson(ahead, back, together), _word_lesson(back, ahead, together.T)]
    words = Scorer.untrained(
        torch.cat([lesson.features[::10] for lesson in lessons]), _HIDDEN_WORDS
    )

    def loss(lesson: _WordLesson) -> Tensor:
        homes = log_homes(words, lesson.features, lesson.is_slot)
        return -homes.masked_fill(~lesson.is_home, _FORBIDDEN).logsumexp(1).sum() / 3000

    _descend(words.parameters(), lessons, loss, random, epochs=_WORD_EPOCHS, rate=0.04, decay=1e-5)
    return words


def _word_lesson(matches: Matches, back: Matches, together: Tensor) -> _WordLesson:
    passage, is_slot = matches.own, matches.is_slot
    columns = passage.first[:, None] + torch.arange(is_slot.shape[1])
    is_home = together.gather(1, columns.clamp(max=together.shape[1] - 1))[passage.sentence_of]
    is_home &= is_slot
    is_home = torch.cat([is_home, ~is_home.any(1, keepdim=True)], dim=1)
    return _WordLesson(word_features(matches, back), is_slot, is_home)


def _bead_lesson(example: Example, evidence: Evidence) -> _BeadLesson:
    """A gold pair that is not a candidate is taught as sentences that stand alone."""
    gold = {(a[0], b[0], a[-1] + 1, b[-1] + 1) for a, b in example.beads if a and b}
    is_gold = np.array([tuple(row) in gold for row in evidence.candidates.tolist()])
    left, right = np.zeros((len(example.left), 1)), np.zeros((len(example.right), 1))
    for i, j, next_i, next_j in evidence.candidates[is_gold]:
        left[i:next_i] = right[j:next_j] = 1
    return _BeadLesson(evidence, Values(1.0 - is_gold, left, right), example.has_false_gaps)


def _fit_beads(words: Scorer, lessons: Sequence[_BeadLesson], random: Random) -> Model:
    """A conditional random field over whole alignments."""
    found = [lesson.evidence for lesson in lessons]
    gold = [each.evidence.pairs[:, each.is_wrong.pairs == 0].flatten(0, 1) for each in lessons]
    model = Model(
        words,
        Scorer.untrained(torch.cat([*gold, *(each.pairs[0, ::40] for each in found)]), _HIDDEN),
        Scorer.untrained(
            torch.cat([s for e in found for s in (e.left, e.right)]), _HIDDEN_ALONE, 2
        ),
    )
    # Takes up how much more common gaps are where we made them, and is then thrown away.
    false_gaps = nn.Parameter(torch.zeros(1))

    def loss(lesson: _BeadLesson) -> Tensor:
        """Not the loss itself, but a sum with the same gradient."""
        pairs, left, right = model.score(lesson.evidence)
        bonus = false_gaps * lesson.has_false_gaps * (torch.arange(2) == OPENS)
        scores = pairs, left + bonus, right + bonus
        parts = list(zip(scores, lesson.is_wrong, strict=True))
        guessed, wanted = (
            probabilities(
                lesson.evidence.candidates,
                Values(*(score.detach().numpy() + shift * wrong for score, wrong in parts)),
            )
            for shift in (_MARGIN, _FORBIDDEN)
        )
        gaps = zip(scores, guessed, wanted, strict=True)
        return torch.stack([(s * torch.from_numpy(a - b)).sum() for s, a, b in gaps]).sum() / 100

    weights = [*model.pairs.parameters(), *model.alone.parameters(), false_gaps]
    _descend(weights, lessons, loss, random, epochs=_BEAD_EPOCHS, rate=0.02, decay=_DECAY)
    return model


def _descend(
    parameters: Iterable[Tensor],
    lessons: Sequence[Item],
    loss: Callable[[Item], Tensor],
    random: Random,
    *,
    epochs: int,
    rate: float,
    decay: float,
) -> None:
    weights = list(parameters)
    steps = [
        order[start : start + _BATCH]
        for order in (random.sample(lessons, len(lessons)) for _ in range(epochs))
        for start in range(0, len(lessons), _BATCH)
    ]
    optimiser = torch.optim.Adam(weights)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(steps), pct_start=0.1)
    for batch in steps:
        penalties = [decay * weight.square().sum() for weight in weights if weight.dim() > 1]
        optimiser.zero_grad()
        torch.autograd.backward([*map(loss, batch), *penalties])
        optimiser.step()
        schedule.step()


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED)
def main(folder: Path, out: Path) -> None:
    """Train on the gold alignments in FOLDER. By default, replace the shipped weights."""
    from indexer.words.aligner import WordAligner

    train(folder, WordAligner.load().encoder, out)


if __name__ == "__main__":
    main()
