"""Scores whether two cells translate each other, from the encodings that word linking needs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import normalize

from indexer.encoder.encoder import Words
from indexer.encoder.encoding import Encoding
from indexer.sentences.arrays import Floats
from indexer.sentences.model import Scorer

SHIPPED = Path(__file__).with_name("labse-rows.safetensors")
_FEW_WORDS, _FEW_CELLS = 60, 8
"""Statistics of fewer are shrunk towards their usual values."""
_USUAL_SPREAD = 0.08
_PUNCTUATION_WEIGHT = 0.1
_WEAK_LINK, _STRONG_LINK = 0.3, 0.5
_PROBES = 400
"""How many words of the other side show what a word matches by chance."""
_WORSE_MATCH = 2
"""The feature that has the mean of the words' best cosines, on the side where that is lower."""
_PLAIN_MATCH, _PLAIN_ODDS = 0.6, 3.0
"""A pair that matches this well is right, even if it does not stand out in a repetitive text."""
_NUMBER = re.compile(r"\d+")


class Cell(NamedTuple):
    """One side of a row."""

    words: Words
    encoding: Encoding


class _Column:
    """The cells of one side of a window, as word vectors."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.starts = np.cumsum([0, *(len(cell.words) for cell in cells)]).tolist()
        numbered = zip(cells, self.starts, strict=False)
        word_of = torch.cat([cell.encoding.word_of + start for cell, start in numbered])
        subwords = torch.cat([cell.encoding.vectors[:, -1] for cell in cells]).cpu().float()
        sums = torch.zeros(self.starts[-1], subwords.shape[1]).index_add_(0, word_of, subwords)
        words = list(chain.from_iterable(cell.words for cell in cells))
        counts = Counter(words)
        repeats = torch.tensor([float(counts[word]) for word in words])
        is_mark = torch.tensor([flag for cell in cells for flag in cell.encoding.punctuation])
        # Remove the mean vector, which mostly encodes the language.
        vectors, shares = normalize(sums), repeats.rsqrt()
        self.vectors = normalize(vectors - shares @ vectors / (shares.sum() + _FEW_WORDS))
        rarity = ((len(cells) + 1) / repeats).log1p()
        weights = rarity / rarity.max() * torch.where(is_mark, _PUNCTUATION_WEIGHT, 1)
        self.weights = weights.numpy()
        cell_of = torch.repeat_interleave(torch.tensor(self.starts).diff())
        pooled = torch.zeros(len(cells), sums.shape[1])
        self.meanings = normalize(pooled.index_add_(0, cell_of, self.vectors * weights[:, None]))
        self.usual_length = (len(word_of) + 10) / (len(cells) + 1)

    def words_of(self, cell: int) -> slice:
        return slice(self.starts[cell], self.starts[cell + 1])


class _ColumnView:
    """Computes one side's features, against the other."""

    def __init__(self, own: _Column, other: _Column, cosines: Floats) -> None:
        self._own = own
        probed = own.vectors @ other.vectors[:: -(-len(other.vectors) // _PROBES)].T
        self._word_ranks = _standardiser(probed.numpy(), _FEW_WORDS)
        self._cell_ranks = _standardiser(cosines, _FEW_CELLS)
        self.familiarity = np.quantile(probed.amax(1).numpy(), (0.5, 0.9))
        """How well the encoder knows the languages. It holds even if no row is paired rightly."""

    def features(self, cell: int, cosine: float, table: Floats) -> list[float]:
        """`table` has the cosines of the cell's words, by rows, with those of its partner."""
        part, partners = self._own.words_of(cell), table.argmax(1)
        best, weights = table.max(1), self._own.weights[part]
        mean, spread = self._word_ranks[:, part]
        rank = (best - mean) / spread
        strong = np.maximum(best - _WEAK_LINK, 0)
        mutual = strong * (table.argmax(0)[partners] == np.arange(len(table)))
        places = np.linspace(0, 1, len(table)) - partners / max(table.shape[1] - 1, 1)
        evidence = [
            strong,
            np.maximum(best - _STRONG_LINK, 0),
            np.maximum(rank - 3, 0) / 10,
            np.maximum(rank - 5, 0) / 10,
            mutual,
            mutual * np.exp(-4 * np.abs(places)),
        ]
        masses = np.stack([best, rank, *evidence]) @ weights
        mean, spread = self._cell_ranks[:, cell]
        sizes = np.log1p(4 * masses[2:])
        return [*masses / weights.sum(), *sizes, (cosine - mean) / spread, np.log(len(table))]


class CellScorer:
    """Compares the left cells of a window with its right ones. Neither side may be empty."""

    @torch.no_grad()
    def __init__(self, left: Sequence[Cell], right: Sequence[Cell]) -> None:
        self._left, self._right = columns = _Column(left), _Column(right)
        self.cosines: Floats = (self._left.meanings @ self._right.meanings.T).numpy()
        """Left × right cells: a rough score that is cheap enough for every combination."""
        self._views = (
            _ColumnView(*columns, self.cosines),
            _ColumnView(*columns[::-1], self.cosines.T),
        )

    @torch.no_grad()
    def log_odds(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        """Returns how much likelier each pair's features are for a translation than for a stray."""
        if not pairs:
            return []
        features = self.features(pairs)
        odds = _shipped()(features)[:, 0]
        is_plain = features[:, _WORSE_MATCH] > _PLAIN_MATCH
        return torch.where(is_plain, odds.clamp(min=_PLAIN_ODDS), odds).tolist()

    def features(self, pairs: Sequence[tuple[int, int]]) -> Tensor:
        """Returns pairs × features. All are the same if the sides are swapped."""
        words = min(self._left.starts[-1], self._right.starts[-1])
        familiarity = (self._views[0].familiarity + self._views[1].familiarity) / 2
        shared = [*familiarity, np.log(min(words, _PROBES)), _FEW_WORDS / (_FEW_WORDS + words)]
        return torch.from_numpy(np.array([self._of_pair(*pair) + shared for pair in pairs])).float()

    def _of_pair(self, i: int, j: int) -> list[float]:
        left, right, cosine = self._left, self._right, self.cosines[i, j]
        table = (left.vectors[left.words_of(i)] @ right.vectors[right.words_of(j)].T).numpy()
        sides = (
            self._views[0].features(i, cosine, table),
            self._views[1].features(j, cosine, table.T),
        )
        cells, usual = (
            (left.cells[i], right.cells[j]),
            np.sqrt(left.usual_length / right.usual_length),
        )
        ours, theirs = (len(cell.encoding.word_of) for cell in cells)
        ratio = abs(np.log((ours / usual + 2) / (theirs * usual + 2)))
        texts = [unicodedata.normalize("NFKC", " ".join(cell.words)) for cell in cells]
        numbers = [set(_NUMBER.findall(text)) for text in texts]
        return [
            cosine,
            table.max(),
            *map(min, *sides),
            *map(max, *sides),
            ratio,
            ratio * np.log(table.size + 1),
            bool(numbers[0] & numbers[1]),
            bool(numbers[0] ^ numbers[1]),
            *(test(mark in text for text in texts) for mark in "?!" for test in (all, any)),
        ]


def _standardiser(table: Floats, few: int) -> Floats:
    """Returns the mean and the deviation of each row."""
    count = table.shape[1] + few
    mean = table.sum(1) / count
    squares = np.square(table - mean[:, None]).sum(1)
    return np.stack([mean, np.sqrt((squares + few * _USUAL_SPREAD**2) / count)])


@cache
def _shipped() -> Scorer:
    return Scorer.of(load_file(SHIPPED))
