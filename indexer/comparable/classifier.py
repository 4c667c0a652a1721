"""Chooses pairs with three small networks: one scores a candidate alone, and two in context."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from diglot_core.model.pairs import SIDES
from indexer.comparable.features import CandidateFeatures
from indexer.comparable.order import NEIGHBOURHOOD, SURE, order_features, ordered_neighbours
from indexer.sentences.arrays import Floats, Ints
from indexer.sentences.model import Scorer, scorers_in

SHIPPED = Path(__file__).with_name("labse-comparable.safetensors")
DICTIONARY, LINKS, ORDER = "dictionary", "word links", "neighbours"
KINDS = "vectors", "length", "anchors", DICTIONARY, LINKS, ORDER
_DICTIONARY_WEIGHT = 0.5
"""Added outside the networks, so that a dictionary match can only raise a score."""
_USUAL, _PRIOR_PAIRS = {"vectors": 0.78, LINKS: 0.7}, 5
"""Priors for a true pair's cosine and share of linked words, and their weight in pairs."""
_LEAST_CHANCE = 0.55
_LEAST_SHARE = 0.002
"""A floor on the translated share, since the training texts are too short to show less."""
_CHANCE_SHARE, _LEAST_NEIGHBOURS = 0.02, 1.5
"""Coincidences stay under this share of the shorter text. If the sure pairs do too, a pair is kept
only if it has this many neighbours in order."""


class PairClassifier(nn.Module):
    def __init__(
        self, alone: Scorer, among: Scorer, again: Scorer, kinds: Sequence[str] = KINDS
    ) -> None:
        super().__init__()
        self.alone, self.among, self.again, self.kinds = alone, among, again, kinds

    @classmethod
    @cache
    def read(cls) -> "PairClassifier":
        scorers = scorers_in(load_file(SHIPPED))
        return cls(scorers["alone"], scorers["among"], scorers["again"])

    @torch.inference_mode()
    def choose(self, evidence: CandidateFeatures) -> tuple[Ints, Floats]:
        """Returns the indices of the candidates that are pairs, and their probabilities."""
        features = features_among(evidence, self.kinds, self.alone, self.among)
        probs = self.again(features)[:, 0].sigmoid().numpy()
        chosen = select_pairs(evidence, probs)
        return chosen, probs[chosen]


def select_pairs(evidence: CandidateFeatures, probs: Floats) -> Ints:
    chosen = _disjoint(evidence, probs)
    if (probs[chosen] > SURE).sum() >= _CHANCE_SHARE * min(evidence.sizes):
        return chosen
    kept = np.zeros_like(probs)
    kept[chosen] = probs[chosen]
    return chosen[ordered_neighbours(evidence, kept)[chosen] >= _LEAST_NEIGHBOURS]


def features_alone(evidence: CandidateFeatures, kinds: Sequence[str]) -> Tensor:
    columns = [evidence.kinds[kind] for kind in kinds if kind not in (DICTIONARY, ORDER)]
    return torch.from_numpy(np.hstack(columns)).float()


def features_among(
    evidence: CandidateFeatures, kinds: Sequence[str], alone: Scorer, among: Scorer | None = None
) -> Tensor:
    """Returns the input of the second network or, given that one as `among`, of the third."""
    scores = _scores(alone, features_alone(evidence, kinds))
    if DICTIONARY in kinds:
        scores += _DICTIONARY_WEIGHT * np.arcsinh(evidence.kinds[DICTIONARY][:, 0])
    features = _in_context(evidence, kinds, scores)
    if among is None:
        return features
    revised = _in_context(evidence, kinds, _scores(among, features))
    return torch.cat([features[:, :1], revised], dim=1)


def _scores(scorer: Scorer, features: Tensor) -> Floats:
    scores: Floats = scorer(features)[:, 0].detach().double().numpy()
    return scores


def _in_context(evidence: CandidateFeatures, kinds: Sequence[str], scores: Floats) -> Tensor:
    odds = np.exp(scores.clip(-20, 20))
    rivals = _rival_odds(evidence, odds)
    probs = odds / (1 + odds + rivals)
    # The prior is the translated share: of the whole texts or, if higher, of the neighbourhood.
    sure = np.where(probs > SURE, probs, 0)
    share = np.full(len(odds), max((sure.sum() + 0.5) / (min(evidence.sizes) + 1), _LEAST_SHARE))
    columns = [scores, np.log1p(rivals)]
    if ORDER in kinds:
        columns.append(order_features(evidence, probs))
        nearby = ordered_neighbours(evidence, sure)
        share = np.maximum(share, (nearby >= _LEAST_NEIGHBOURS) * nearby / (2 * NEIGHBOURHOOD))
    columns.append(np.log(share))
    # Calibrate on the sure pairs, since the encoder knows some languages less well.
    for kind in (kind for kind in _USUAL if kind in kinds):
        values = evidence.kinds[kind][:, : 1 + (kind == LINKS)].mean(1)
        level = np.mean([*values[probs > SURE], *[_USUAL[kind]] * _PRIOR_PAIRS])
        columns += [np.full(len(odds), level), values - level]
    return torch.from_numpy(np.column_stack(columns)).float()


def _rival_odds(evidence: CandidateFeatures, odds: Floats) -> Floats:
    """Sums the odds of other candidates for its most contested sentence, ignoring copies."""
    rivals = np.zeros_like(odds)
    for side in SIDES:
        starts, stops = evidence.runs[:, side].T
        owners = np.repeat(np.arange(len(odds)), stops - starts)
        places = starts[owners] + np.arange(len(owners)) - owners.searchsorted(owners)
        copies = np.unique(places * len(odds) + evidence.wording[owners], return_inverse=True)[1]
        everyone, own = (np.bincount(key, odds[owners])[key] for key in (places, copies))
        np.maximum.at(rivals, owners, everyone - own)
    return rivals


def _disjoint(evidence: CandidateFeatures, probs: Floats) -> Ints:
    """Picks candidates greedily by probability, so that no sentence is in two pairs."""
    left, right = (np.zeros(size, bool) for size in evidence.sizes)
    # Copies of a pair are ranked together, and the one with the most neighbours goes first.
    best_copy = np.zeros_like(probs)
    np.maximum.at(best_copy, evidence.wording, probs)
    turns = np.lexsort((-ordered_neighbours(evidence, probs), -best_copy[evidence.wording]))
    chosen = []
    for number in turns[probs[turns] > _LEAST_CHANCE]:
        (a, b), (c, d) = evidence.runs[number]
        if not (left[a:b].any() or right[c:d].any()):
            left[a:b] = right[c:d] = True
            chosen.append(number)
    return np.array(sorted(chosen), np.int64)
