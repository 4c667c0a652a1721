"""The bead model: three small networks that score word matches, pairs and unpaired sentences."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import pad, silu

from indexer.sentences.arrays import Flags, Ints
from indexer.sentences.cues import heading_scores, nearby_gap_scores, paragraph_scores
from indexer.sentences.features import WindowFeatures, window_features
from indexer.sentences.lattice import OPENS, BeadScores, probabilities
from indexer.sentences.matches import Matches, find_matches, word_features
from indexer.sentences.subtitles import time_scores
from indexer.sentences.text import EncodedSentence
from indexer.sentences.window_side import WindowSide

SHIPPED = Path(__file__).with_name("labse-beads.safetensors")
_EXCLUDED = -1e4
_SHORT_TEXT_BONUS = 1.5
"""Discourages gaps in short texts, which are unrelated far more often in training than in use."""


class Scorer(nn.Module):
    """A linear score of standardised features, corrected by one hidden layer."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int, hidden: int, outputs: int = 1) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.direct = nn.Linear(features, outputs)
        self.inner = nn.Linear(features, hidden)
        self.outer = nn.Linear(hidden, outputs, bias=False)

    @classmethod
    def untrained(cls, sample: Tensor, hidden: int, outputs: int = 1) -> "Scorer":
        scorer = cls(sample.shape[1], hidden, outputs)
        scorer.mean, scorer.scale = sample.mean(0), sample.std(0) + 0.05
        scorer.direct.weight.data.zero_()
        scorer.outer.weight.data *= 0.3
        return scorer

    @classmethod
    def of(cls, state: dict[str, Tensor]) -> "Scorer":
        outputs, hidden = state["outer.weight"].shape
        scorer = cls(len(state["mean"]), hidden, outputs)
        scorer.load_state_dict(state)
        return scorer

    @classmethod
    def average(cls, scorers: Sequence["Scorer"]) -> "Scorer":
        """Returns one wider network that averages the scorers, which must standardise alike."""
        states = [scorer.state_dict() for scorer in scorers]
        parts = {name: [state[name] for state in states] for name in states[0]}
        state = {name: torch.stack(tensors).mean(0) for name, tensors in parts.items()}
        state |= {name: torch.cat(parts[name]) for name in ("inner.weight", "inner.bias")}
        state["outer.weight"] = torch.cat(parts["outer.weight"], dim=1) / len(scorers)
        return cls.of(state)

    def forward(self, features: Tensor) -> Tensor:
        standard = (features - self.mean) / self.scale
        scores: Tensor = self.direct(standard) + self.outer(silu(self.inner(standard)))
        return scores


def scorers_in(tensors: dict[str, Tensor]) -> dict[str, Scorer]:
    states: dict[str, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        scorer, _, part = name.partition(".")
        states.setdefault(scorer, {})[part] = tensor
    return {name: Scorer.of(state) for name, state in states.items()}


class BeadModel(nn.Module):
    def __init__(self, words: Scorer, pairs: Scorer, alone: Scorer) -> None:
        super().__init__()
        self.words, self.pairs, self.alone = words, pairs, alone

    @classmethod
    @cache
    def read(cls, path: Path = SHIPPED) -> "BeadModel":
        return cls(**scorers_in(load_file(path)))

    def score(self, found: WindowFeatures) -> tuple[Tensor, Tensor, Tensor]:
        """Scores pairs and unpaired sentences. One network serves both sides, for symmetry."""
        pairs = self.pairs(found.pairs).sum(0)[:, 0]
        return pairs, self.alone(found.left), self.alone(found.right)

    @torch.inference_mode()
    def weigh(
        self, left: Sequence[EncodedSentence], right: Sequence[EncodedSentence], reach: Flags
    ) -> tuple[Ints, BeadScores]:
        """Returns a window's candidate pairs, and the probability of each bead."""
        matches = match_words(left, right, reach)
        found = find_features(self.words, matches)
        candidates = found.candidates
        sentences = [s.sentence for s in left], [s.sentence for s in right]
        pairs, *alone = (scores.numpy() for scores in self.score(found))
        for scores, side in zip(alone, matches, strict=True):
            scores[:, OPENS] -= _SHORT_TEXT_BONUS * side.own.brevity
        pairs = pairs + heading_scores(*sentences, candidates)
        first_probs = probabilities(candidates, BeadScores(pairs, *alone))
        pairs += paragraph_scores(*sentences, candidates, first_probs.pairs)
        pairs += time_scores(*sentences, candidates, first_probs.pairs)
        pairs += nearby_gap_scores(first_probs, candidates)
        return candidates, probabilities(candidates, BeadScores(pairs, *alone))


def match_words(
    left: Sequence[EncodedSentence], right: Sequence[EncodedSentence], reach: Flags
) -> tuple[Matches, Matches]:
    return find_matches(WindowSide.of(left, reach), WindowSide.of(right, reach.T))


def slot_log_probs(words: Scorer, features: Tensor, is_slot: Tensor) -> Tensor:
    """Returns the log-probability that each slot, or lastly none, has a word's translation."""
    scores = torch.full(is_slot.shape, _EXCLUDED).masked_scatter(is_slot, words(features))
    return pad(scores, (0, 1)).log_softmax(1)


def find_features(words: Scorer, matches: tuple[Matches, Matches]) -> WindowFeatures:
    left, right = (
        slot_log_probs(words, word_features(ahead, back), ahead.is_slot)[:, :-1].exp()
        for ahead, back in (matches, matches[::-1])
    )
    return window_features(matches, (left, right))
