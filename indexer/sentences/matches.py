"""Finds each word's best match in each nearby sentence of the other text.

Tables are words × slots. A word's slots are the sentences that its own may be paired with.
"""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from indexer.sentences.arrays import Floats, Ints, compiled
from indexer.sentences.window_side import WindowSide, sum_by

_SENTENCES_PER_TILE = 3
_SHARPNESS = 20.0
_NO_MATCH = 0.25
"""A cosine that a word's best match must beat to look like a link."""
_NEIGHBOUR_SPANS = (-1, 0), (1, 2), (-4, 0), (1, 5)
_DIAGONAL_WORDS = 16


@dataclass(frozen=True)
class Matches:
    own: WindowSide
    other: WindowSide
    cosines: Tensor
    """Layers × words × slots; -1 in the slots that a word does not use."""
    partners: Tensor
    """Words × slots: the best-matching word, in the last layer."""

    @cached_property
    def is_slot(self) -> Tensor:
        return torch.arange(self.partners.shape[1]) < self.own.width[self.own.sentence_of, None]

    @cached_property
    def best(self) -> Tensor:
        return self.cosines.amax(2)

    @cached_property
    def spread(self) -> Tensor:
        """The logarithm of the softmax's denominator, with a slot for matching nothing."""
        slots = (_SHARPNESS * self.cosines).logsumexp(2)
        return torch.logaddexp(slots, torch.tensor(_SHARPNESS * _NO_MATCH))

    def links(self, back: "Matches") -> Tensor:
        """Returns the geometric mean of the softmaxes from a word to its partner and back."""
        spreads = self.spread[-1, :, None] + back.spread[-1][self.partners]
        return (_SHARPNESS * self.cosines[-1] - spreads / 2).exp()


def find_matches(left: WindowSide, right: WindowSide) -> tuple[Matches, Matches]:
    ahead, back = _unfilled(left, right), _unfilled(right, left)
    arrays = [
        tuple(part.numpy() for part in (m.cosines, m.partners, m.own.starts, m.own.first))
        for m in (ahead, back)
    ]
    starts, other_starts = left.starts.tolist(), right.starts.tolist()
    first, last = left.first.tolist(), (left.first + left.width).tolist()
    for top in range(0, len(first), _SENTENCES_PER_TILE):
        bottom = min(top + _SENTENCES_PER_TILE, len(first))
        corner = starts[top], other_starts[first[top]]
        rows = left.vectors[:, corner[0] : starts[bottom]]
        columns = right.vectors[:, corner[1] : other_starts[last[bottom - 1]]]
        tile = (rows @ columns.mT).cpu().numpy()
        for sentence in range(top, bottom):
            _keep_best(tile, corner, sentence, last[sentence], *arrays[0], *arrays[1])
    return ahead, back


def word_features(matches: Matches, back: Matches) -> Tensor:
    """Returns features that predict, for each slot, whether it holds the word's translation."""
    own, other, partners = matches.own, matches.other, matches.partners
    cosines, links = matches.cosines, matches.links(back)
    sentence = own.sentence_of[:, None]
    back_slots = (sentence - other.first[other.sentence_of[partners]]).clamp(
        0, back.partners.shape[1] - 1
    )
    back_links = back.links(matches)
    back_around = _around(back_links, other, -3, 0) + _around(back_links, other, 1, 4)
    shares = (_SHARPNESS * cosines - matches.spread[..., None]).exp()
    behind = cosines - matches.best[..., None]
    features = [
        *cosines,
        *behind,
        *shares[:-1],
        *matches.best[..., None],
        links,
        cosines[-1] - back.best[-1][partners],
        cosines[-1] - back.cosines[-1][partners, back_slots],
        back_around[partners, back_slots],
        _neighbour_support(links, partners, own),
        *(_around(table, own, *span) for table in (links, behind[-1]) for span in _NEIGHBOUR_SPANS),
        *(_clause_mean(table, own) for table in (links, behind[-1], behind[0], cosines[-1])),
        own.punctuation[:, None].float(),
        own.subwords[:, None].log(),
        own.clause_of.bincount()[own.clause_of, None].log(),
        other.sizes[other.sentence_of[partners]].log(),
        own.width[sentence].log(),
        own.repeats[:, None].log(),
        torch.full(sentence.shape, own.brevity),
        *_diagonal_support(links, partners, own, other),
    ]
    word, slot = matches.is_slot.nonzero().T
    used = word * partners.shape[1] + slot
    return torch.stack([f.take(word if f.shape[1] == 1 else used) for f in features]).T


def _unfilled(own: WindowSide, other: WindowSide) -> Matches:
    shape = *own.vectors.shape[:2], int(own.width.max())
    return Matches(own, other, torch.full(shape, -1.0), torch.zeros(shape[1:], dtype=torch.long))


def _around(table: Tensor, passage: WindowSide, start: int, stop: int) -> Tensor:
    """The mean over the words at these distances, counting 0 for those outside the sentence."""
    sums = torch.cat([torch.zeros_like(table[:1]), table]).double().cumsum(0)
    bounds = passage.starts[passage.sentence_of], passage.starts[passage.sentence_of + 1]
    low, high = ((torch.arange(len(table)) + shift).clamp(*bounds) for shift in (start, stop))
    return (sums[high] - sums[low]).float() / (stop - start)


def _clause_mean(table: Tensor, passage: WindowSide) -> Tensor:
    clauses = passage.clause_of
    return (sum_by(clauses, table) / clauses.bincount()[:, None])[clauses]


def _neighbour_support(links: Tensor, partners: Tensor, passage: WindowSide) -> Tensor:
    """Sums the links of neighbouring words whose partners are next to this word's partner."""
    support = torch.zeros_like(links)
    for shift in (1, 2, 3):
        together = passage.sentence_of[shift:] == passage.sentence_of[:-shift]
        close = ((partners[shift:] - partners[:-shift]).abs() <= shift + 2) & together[:, None]
        support[shift:] += close * links[:-shift]
        support[:-shift] += close * links[shift:]
    return support


def _diagonal_support(
    links: Tensor, partners: Tensor, own: WindowSide, other: WindowSide
) -> list[Tensor]:
    """Scores how well a match lines up with those of the words before it, and after it."""
    strengths, slots = (links * ~own.punctuation[:, None]).max(1, keepdim=True)
    targets = partners.gather(1, slots).float()
    before, after = torch.zeros_like(links), torch.zeros_like(links)
    for shift in range(1, min(_DIAGONAL_WORDS, len(links))):
        spread = 4 + shift / 2
        for support, here, there, step in (
            (before, slice(shift, None), slice(-shift), shift),
            (after, slice(-shift), slice(shift, None), -shift),
        ):
            off_diagonal = (partners[here] - targets[there] - step).abs()
            support[here] += strengths[there] / (1 + (off_diagonal / spread).square())
    return [before.sqrt(), after.sqrt()]


@compiled
def _keep_best(
    tile: Floats,
    corner: tuple[int, int],
    sentence: int,
    last: int,
    cosines: Floats,
    partners: Ints,
    starts: Ints,
    first: Ints,
    back_cosines: Floats,
    back_partners: Ints,
    back_starts: Ints,
    back_first: Ints,
) -> None:
    for layer in range(len(tile)):
        for word in range(starts[sentence], starts[sentence + 1]):
            for other in range(first[sentence], last):
                slot, back_slot = other - first[sentence], sentence - back_first[other]
                for partner in range(back_starts[other], back_starts[other + 1]):
                    cosine = tile[layer, word - corner[0], partner - corner[1]]
                    if cosine > cosines[layer, word, slot]:
                        cosines[layer, word, slot] = cosine
                        partners[word, slot] = partner
                    if cosine > back_cosines[layer, partner, back_slot]:
                        back_cosines[layer, partner, back_slot] = cosine
                        back_partners[partner, back_slot] = word
