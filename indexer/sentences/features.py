"""Sums word matches into features of candidate pairs and of unpaired sentences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from diglot_core.model.pairs import MAX_TOKENS
from indexer.sentences.arrays import Ints
from indexer.sentences.bead import MAX_SENTENCES
from indexer.sentences.marks import COUNTED, ENDINGS, OPENINGS, marks, spelling
from indexer.sentences.matches import Matches

_MOST_BOTH_WAYS = 5
_SHAPES = torch.tensor(
    [
        (m, n)
        for m in range(1, MAX_SENTENCES + 1)
        for n in range(1, MAX_SENTENCES + 1)
        if min(m, n) == 1 or (max(m, n) <= _MOST_BOTH_WAYS and m + n <= 8)
    ]
)
_WORTH_SCORING = 0.15
"""A pair larger than 1:1 is scored only if this share of its words has a match inside it."""
_USUAL_FIT = 0.55
_EDGE_WORDS = 4


class WindowFeatures(NamedTuple):
    candidates: Ints
    """Rows of (left start, right start, left stop, right stop)."""
    pairs: Tensor
    """2 × candidates × features: from the left side's point of view, and from the right's."""
    left: Tensor
    right: Tensor
    """Sentences × features."""


@dataclass(frozen=True)
class _Runs:
    """One side of each candidate."""

    start: Tensor
    stop: Tensor

    @property
    def size(self) -> Tensor:
        return self.stop - self.start

    def where(self, chosen: Tensor) -> "_Runs":
        return _Runs(self.start[chosen], self.stop[chosen])

    def members(self, most: int = MAX_SENTENCES) -> tuple[Tensor, Tensor]:
        """Returns candidates × most: sentence indices padded with the last, and a mask."""
        numbers = self.start[:, None] + torch.arange(most)
        return numbers.minimum(self.stop[:, None] - 1), numbers < self.stop[:, None]

    def total(self, by_sentence: Tensor) -> Tensor:
        sums = torch.cat([torch.zeros_like(by_sentence[:1]), by_sentence]).cumsum(0)
        return sums[self.stop] - sums[self.start]


class _SideFeatures:
    """Computes the features of one side of a window."""

    def __init__(self, matches: Matches, back: Matches, homes: Tensor) -> None:
        """`homes` is words × slots: the probability that a word's translation is in that slot."""
        self.passage = passage = matches.own
        links = matches.links(back)
        links = links * links / (links.sum(1, keepdim=True) + 1e-6) * ~passage.punctuation[:, None]
        self._links, self._homes = passage.sum_by_sentence(links), passage.sum_by_sentence(homes)
        self._matches = matches
        self._table = _run_table(matches, homes, links)
        self._marks = torch.tensor([marks(s.sentence.text) for s in passage.sentences])
        self._spelling = torch.tensor([spelling(s.sentence.text) for s in passage.sentences])
        self.length = passage.sum_by_sentence(passage.subwords)
        self.letters = torch.tensor([float(len(s.sentence.text)) for s in passage.sentences])
        self.placed = (self._homes.sum(1) / passage.sizes).square()
        # In a close translation, a sentence with few links is more suspect than in a free one.
        fit = passage.sum_by_sentence(matches.best[-1]) / passage.sizes
        counted = self.placed * passage.sizes
        usual_fit = (fit @ counted + _USUAL_FIT * 100) / (counted.sum() + 100)
        brevity = torch.full_like(fit, passage.brevity)
        self._fit = torch.stack([fit - usual_fit, usual_fit.expand_as(fit), brevity], dim=1)
        weights = passage.subwords.sqrt()[:, None].to(passage.vectors.device)
        self.meanings = passage.sum_by_sentence(passage.vectors[-1] * weights).cpu()

    def allows(self, runs: _Runs, others: _Runs) -> Tensor:
        passage, last = self.passage, runs.stop - 1
        numbers = torch.tensor([s.number for s in passage.sentences])
        return (
            (passage.first[last] <= others.start)
            & (others.stop <= (passage.first + passage.width)[runs.start])
            & (numbers[last] - numbers[runs.start] < runs.size)
            & (runs.total(passage.sizes) <= MAX_TOKENS)
        )

    def matched_share(self, runs: _Runs, others: _Runs) -> Tensor:
        members, is_real = runs.members()
        shares = self._look_up(self._table[..., 0], members, others)
        words = self.passage.sizes[members] * is_real
        return (shares * words).sum(1) / words.sum(1)

    def pair_features(self, runs: _Runs, others: _Runs) -> Tensor:
        members, is_real = runs.members()
        rows = self._look_up(self._table, members, others)
        words = (self.passage.sizes[members] * is_real)[..., None]
        own_marks = runs.total(self._marks)
        opening = self._marks[runs.start, :OPENINGS]
        ending = self._marks[runs.stop - 1, OPENINGS : OPENINGS + ENDINGS]
        features = [
            opening,
            ending,
            own_marks[:, OPENINGS + ENDINGS :].log1p(),
            own_marks[:, : OPENINGS + ENDINGS] - torch.cat([opening, ending], dim=1),
            one_hot(runs.size.clamp(max=4) - 1, 4),
            runs.size[:, None],
            words.sum(1).log(),
            self.passage.sizes[members].amin(1, keepdim=True).log(),
            (rows * is_real[..., None]).sum(1),
            (rows * words).sum(1) / words.sum(1),
            rows.amin(1),
            self._spelling[members].amin(1),
            self._spelling[members].amax(1),
            self._fit[members].amin(1),
            rows[:, 0, -4:],
            rows[:, -1, -4:],
            *(self._weakest_cut(mass, runs, others) for mass in (self._links, self._homes)),
        ]
        return torch.cat(features, dim=1)

    def alone_features(self) -> Tensor:
        passage = self.passage
        sizes = passage.sizes[:, None]
        features = [
            sizes.log(),
            sizes.sqrt(),
            self.placed[:, None],
            self._homes.amax(1, keepdim=True) / sizes,
            self._links.sum(1, keepdim=True).sqrt(),
            self._links.amax(1, keepdim=True).sqrt(),
            passage.sum_by_sentence(self._matches.best.T) / sizes,
            self._marks[:, : OPENINGS + ENDINGS],
            self._spelling,
            self._fit,
        ]
        return torch.cat(features, dim=1)

    def _look_up(self, table: Tensor, members: Tensor, others: _Runs) -> Tensor:
        slots = others.start[:, None] - self.passage.first[members]
        return table[members, slots, others.size[:, None] - 1]

    def _weakest_cut(self, mass: Tensor, runs: _Runs, others: _Runs) -> Tensor:
        """Returns the least link weight that splitting a candidate into two pairs would cut."""
        can_be_cut = (runs.size > 1) & (others.size > 1)
        members, is_real = runs.where(can_be_cut).members(_MOST_BOTH_WAYS)
        columns, is_column = others.where(can_be_cut).members(_MOST_BOTH_WAYS)
        slots = columns[:, None] - self.passage.first[members][..., None]
        block = mass[members[..., None], slots] * is_real[..., None] * is_column[:, None]
        corner = block.cumsum(1).cumsum(2)
        severed = corner[:, :-1, -1:] + corner[:, -1:, :-1] - 2 * corner[:, :-1, :-1]
        is_cut = is_real[:, 1:, None] & is_column[:, None, 1:]
        weakest = severed.clamp(min=0).masked_fill(~is_cut, torch.inf).amin((1, 2))
        return torch.zeros(len(can_be_cut)).masked_scatter(can_be_cut, weakest.log1p())[:, None]


def window_features(
    matches: tuple[Matches, Matches], homes: tuple[Tensor, Tensor]
) -> WindowFeatures:
    left, right = _SideFeatures(*matches, homes[0]), _SideFeatures(*matches[::-1], homes[1])
    candidates = _candidates(left, right)
    rows, columns = _sides(candidates)
    own = torch.stack([left.pair_features(rows, columns), right.pair_features(columns, rows)])
    compared = OPENINGS + ENDINGS + COUNTED
    differences = (own[0, :, :compared] - own[1, :, :compared]).abs()
    ratios = torch.stack(
        [
            _ratio(rows.total(a), columns.total(b), a @ left.placed, b @ right.placed)
            for a, b in ((left.length, right.length), (left.letters, right.letters))
        ],
        dim=1,
    )
    words = (rows.total(left.passage.sizes) + columns.total(right.passage.sizes))[:, None]
    cosine = _cosines(left.meanings, right.meanings, rows, columns)[:, None]
    shared = [
        differences,
        ratios.abs(),
        ratios.abs() * words.sqrt(),
        ratios.square(),
        cosine,
        cosine * words.sqrt(),
    ]
    views = [torch.cat([own[0], ratios, *shared], 1), torch.cat([own[1], -ratios, *shared], 1)]
    found = np.ascontiguousarray(candidates.numpy())
    return WindowFeatures(found, torch.stack(views), left.alone_features(), right.alone_features())


def _sides(candidates: Tensor) -> tuple[_Runs, _Runs]:
    return _Runs(candidates[:, 0], candidates[:, 2]), _Runs(candidates[:, 1], candidates[:, 3])


def _candidates(left: _SideFeatures, right: _SideFeatures) -> Tensor:
    passage = left.passage
    starts = (torch.arange(int(passage.width.max())) < passage.width[:, None]).nonzero()
    starts[:, 1] += passage.first[starts[:, 0]]
    stops = starts[:, None] + _SHAPES
    found = torch.cat([starts[:, None].expand_as(stops), stops], dim=2).flatten(0, 1)
    found = found[(found[:, 2] <= len(left.length)) & (found[:, 3] <= len(right.length))]
    rows, columns = _sides(found)
    found = found[left.allows(rows, columns) & right.allows(columns, rows)]
    rows, columns = _sides(found)
    matched_share = (left.matched_share(rows, columns) + right.matched_share(columns, rows)) / 2
    return found[(matched_share > _WORTH_SCORING) | (rows.size + columns.size == 2)]


def _run_table(matches: Matches, homes: Tensor, links: Tensor) -> Tensor:
    """Returns sentences × slots × run sizes × features: how a sentence fits each opposite run."""
    passage = matches.own
    total, sizes = passage.sum_by_sentence, passage.sizes[:, None, None]
    inside = _runs(homes).cumsum(2)
    outside = (homes.sum(1)[:, None, None] - inside).clamp(min=0)
    linked = total(_runs(links)).cumsum(2)
    severed = (total(links).sum(1)[:, None, None] - linked).clamp(min=0)
    cover = total(_runs(matches.cosines[-1]).cummax(2).values)
    logs = (inside + 0.01).log()
    place = torch.arange(len(homes)) - passage.starts[passage.sentence_of]
    from_end = passage.sizes[passage.sentence_of] - 1 - place
    edges = [(-distance / _EDGE_WORDS).exp()[:, None, None] for distance in (place, from_end)]
    features = [
        total(inside) / sizes,
        total(logs) / sizes,
        total(logs) / 10,
        total(inside).log1p(),
        total(outside).log1p(),
        (total(outside**3) + 1e-6).sqrt(),
        (linked + 0.1).log(),
        linked / (linked + severed + 0.2),
        severed.log1p(),
        cover / sizes,
        cover / 10,
        *(total(edge * part) / total(edge) for edge in edges for part in (inside, outside)),
    ]
    return torch.stack(features, dim=-1)


def _runs(table: Tensor) -> Tensor:
    return pad(table, (0, MAX_SENTENCES - 1)).unfold(1, MAX_SENTENCES, 1)


def _ratio(left: Tensor, right: Tensor, left_total: Tensor, right_total: Tensor) -> Tensor:
    """Returns the log ratio of lengths, relative to the usual ratio in this window."""
    usual = ((left_total + 1) / (right_total + 1)).sqrt()
    return ((left / usual + 2) / (right * usual + 2)).log()


def _cosines(left: Tensor, right: Tensor, rows: _Runs, columns: _Runs) -> Tensor:
    def products(a: Tensor, b: Tensor, one: _Runs, other: _Runs) -> Tensor:
        sums = pad((a @ b.T).double().cumsum(0).cumsum(1), (1, 0, 1, 0))
        whole = sums[one.stop, other.stop] + sums[one.start, other.start]
        return (whole - sums[one.start, other.stop] - sums[one.stop, other.start]).float()

    squares = products(left, left, rows, rows) * products(right, right, columns, columns)
    return products(left, right, rows, columns) / squares.clamp(min=1e-6).sqrt()
