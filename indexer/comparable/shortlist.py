"""Shortlists candidate pairs by their sentence vectors, with the features that those give."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress, product

import numpy as np

from diglot_core.model.pairs import MAX_TOKENS, SIDES, primary
from indexer.comparable.encoders import CachedEncoders
from indexer.comparable.search import Nearest, cosines, nearest
from indexer.comparable.text import ComparableText, Texts
from indexer.sentences.arrays import Flags, Floats, Ints

_MOST_IN_PAIR = 5
_CROWD = 4
"""How many neighbours are averaged to estimate a sentence's similarity by chance."""
_BACKGROUND = 0.25
"""The cosine of a chance neighbour, for a text that is too short to have any."""
_LEAST_MARGIN, _CLEAR_MARGIN = 0.03, 0.15
_NEARBY = 4
_COPIES = 16
_UNSEEN = 20
"""Added to a text's size, to shrink the centroid of a short text towards zero."""
_SUM_SLACK, _SLACK = 0.01, 0.01
"""How far a pair's cosine may fall as it takes in a sentence: as estimated, and as encoded."""


@dataclass(frozen=True)
class Shortlist:
    runs: Ints
    """Candidates × sides × (start, stop), as places."""
    cosine: Floats
    centred: Floats
    """The cosine after subtracting each text's centroid."""
    rival: Floats
    """Candidates × sides: the cosine of the best other partner that a sentence of it has."""
    crowd: Floats
    """Candidates × sides: the mean cosine of the next few partners."""
    gain: Floats
    """How much its last sentence added to the cosine. It is 0 for one against one."""
    outgrown: Floats
    """The most that one more sentence would add."""

    @property
    def is_clear(self) -> Flags:
        return self.leads_by(_CLEAR_MARGIN)

    def leads_by(self, margin: float) -> Flags:
        """Whether the sides are mutual nearest neighbours, and beat `crowd` by this margin."""
        leads: Flags = self.cosine > np.maximum(self.rival.max(1), self.crowd.mean(1) + margin)
        return leads


class _TextVectors:
    """A text's vectors. Copies of a sentence share one, so that they are not rivals."""

    near: Nearest
    to_centres: Floats
    """Vectors × sides: the product with each text's centre."""

    def __init__(self, text: ComparableText, encoders: CachedEncoders) -> None:
        self.text = text
        places = defaultdict(list)
        for place, sentence in enumerate(text.texts):
            places[sentence].append(place)
        self.places = list(places.values())
        numbers = {sentence: number for number, sentence in enumerate(places)}
        self.number_at: Ints = np.array([numbers[sentence] for sentence in text.texts])
        self.vectors = encoders.vectors(f"Reading {text.language.tag}", list(places))
        self.centre = self.vectors.sum(0, dtype=np.float32) / (len(places) + _UNSEEN)

    def others(self, run: Ints, other: "_TextVectors", other_run: Ints) -> tuple[Floats, Floats]:
        """Returns `rival` and `crowd` for each run, leaving out its own partners."""
        own, partners = self.number_at[_places(run)], other.number_at[_places(other_run)]
        is_partner = (self.near.numbers[own][..., None] == partners[:, None, None]).any(-1)
        found = np.where(is_partner, 0, self.near.cosines[own])
        found = np.pad(found, ((0, 0), (0, 0), (0, _CROWD)))
        best = np.sort(found.clip(_BACKGROUND))[..., -_CROWD:]
        return best[..., -1].max(1), best.mean(-1).max(1)

    def summed(self, start: int, stop: int) -> Floats:
        """Estimates the vector of several sentences without encoding them together."""
        weights = np.sqrt([len(text) for text in self.text.texts[start:stop]], dtype=np.float32)
        total: Floats = weights @ self.vectors[self.number_at[start:stop]].astype(np.float32)
        return total / np.linalg.norm(total)


_Spaces = tuple[_TextVectors, _TextVectors]


def shortlist(texts: Texts, encoders: CachedEncoders) -> Shortlist:
    spaces = left, right = _TextVectors(texts[0], encoders), _TextVectors(texts[1], encoders)
    with encoders.progress("Searching", len(left.vectors), "sentences") as advance:
        left.near, right.near = nearest(left.vectors, right.vectors, encoders.hardware, advance)
    for space in spaces:
        space.to_centres = np.einsum("vw,cw->vc", space.vectors, [left.centre, right.centre])
    seeds = _seeds(spaces)
    return _with_features(spaces, *_extended(seeds, spaces, encoders))


def _seeds(spaces: _Spaces) -> Shortlist:
    """Returns 1:1 candidates: each sentence's best partner, and near ones beside a clear pair."""
    left, right = spaces
    found = []
    for side, space in enumerate(spaces):
        rows = np.indices(space.near.numbers.shape)[0]
        found.append(np.stack([rows, space.near.numbers][:: -1 if side else 1], -1).reshape(-1, 2))
    pairs = np.unique(np.concatenate(found), axis=0)
    cosine = cosines(left.vectors, right.vectors, pairs[:, 0], pairs[:, 1])
    usual = [space.near.cosines[:, :_CROWD].mean(1) for space in spaces]
    lead = cosine - (usual[0][pairs[:, 0]] + usual[1][pairs[:, 1]]) / 2
    is_best = np.zeros(len(pairs), bool)
    for side in SIDES:
        order = np.lexsort((-lead, pairs[:, side]))
        is_best[order[np.unique(pairs[order, side], return_index=True)[1]]] = True

    def with_features(places: Ints) -> Shortlist:
        numbers = left.number_at[places[:, 0]], right.number_at[places[:, 1]]
        cosine = cosines(left.vectors, right.vectors, *numbers)
        zeros = np.zeros(len(places))
        return _with_features(spaces, places[..., None] + (0, 1), cosine, zeros, zeros)

    copies = [
        place for i, j in pairs[is_best] for place in _copies(left.places[i], right.places[j])
    ]
    best = with_features(np.array(copies))
    kept = best.runs[best.cosine - best.crowd.mean(1) > _LEAST_MARGIN, :, 0]
    beside = _beside(best.runs[best.is_clear, :, 0], pairs, spaces)
    places = np.unique(np.concatenate([kept, beside]), axis=0)
    if primary(left.text.language.tag) != primary(right.text.language.tag):
        # A licence or an address that stands in both texts was not translated.
        places = places[[left.text.texts[i] != right.text.texts[j] for i, j in places]]
    return with_features(places)


def _copies(rows: list[int], columns: list[int]) -> list[tuple[int, int]]:
    few = len(rows) * len(columns) <= _COPIES
    return list(product(rows, columns) if few else zip(rows, columns, strict=False))


def _beside(clear: Ints, near: Ints, spaces: _Spaces) -> Ints:
    """Returns the `near` pairs that are next to a clear one and share no sentence with any."""
    left, right = spaces
    is_free = [~np.isin(np.arange(len(spaces[side].text)), clear[:, side]) for side in SIDES]
    width = len(right.places)
    near_keys = near[:, 0] * width + near[:, 1]
    found = []
    for down, across, sign in product(range(1, _NEARBY + 1), range(1, _NEARBY + 1), (1, -1)):
        places = clear + sign * np.array([down, across])
        places = places[((places >= 0) & (places < (len(left.text), len(right.text)))).all(1)]
        places = places[is_free[0][places[:, 0]] & is_free[1][places[:, 1]]]
        keys = left.number_at[places[:, 0]] * width + right.number_at[places[:, 1]]
        found.append(places[near_keys[near_keys.searchsorted(keys) % len(near_keys)] == keys])
    return np.concatenate(found)


_Key = tuple[int, int, int, int]


def _extended(
    seeds: Shortlist, spaces: _Spaces, encoders: CachedEncoders
) -> tuple[Ints, Floats, Floats, Floats]:
    """Extends candidates by a neighbouring sentence, for as long as the cosine does not fall."""
    cosine: dict[_Key, float] = {
        (a, b, c, d): value
        for ((a, b), (c, d)), value in zip(seeds.runs.tolist(), seeds.cosine.tolist(), strict=True)
    }
    gain: dict[_Key, float] = {}
    outgrown: dict[_Key, float] = {}
    newest = list(compress(cosine, seeds.leads_by(_LEAST_MARGIN * 2)))
    taken = [set(seeds.runs[seeds.is_clear, side, 0].tolist()) for side in SIDES]
    for _ in range(_MOST_IN_PAIR - 2):
        steps = [step for key in newest for step in _steps(key, spaces, taken)]
        wider = list(dict.fromkeys(key for _, key in steps))
        found = dict(zip(wider, _encoded(wider, spaces, encoders), strict=True))
        for old, key in steps:
            change = found[key] - cosine[old]
            gain[key] = min(gain.get(key, 1), change)
            outgrown[old] = max(outgrown.get(old, -_SLACK), change)
        newest = [key for key in wider if gain[key] > -_SLACK]
        cosine |= {key: found[key] for key in newest}
    keys = sorted(cosine)
    return (
        np.array(keys, np.int64).reshape(-1, 2, 2),
        np.array([cosine[key] for key in keys]),
        np.array([gain.get(key, 0) for key in keys]),
        np.array([outgrown.get(key, -_SLACK) for key in keys]),
    )


def _steps(key: _Key, spaces: _Spaces, taken: list[set[int]]) -> list[tuple[_Key, _Key]]:
    """Returns the extensions by one free sentence that are worth encoding."""

    def guess(key: _Key) -> float:
        return float(spaces[0].summed(*key[:2]) @ spaces[1].summed(*key[2:]))

    a, b, c, d = key
    wider = (a - 1, b, c, d), (a, b + 1, c, d), (a, b, c - 1, d), (a, b, c, d + 1)
    least = guess(key) - _SUM_SLACK
    steps = []
    for end, new in enumerate(wider):
        text, run = spaces[end // 2].text, np.reshape(new, (2, 1, 2))[end // 2]
        is_free = text.follows[key[end]] and min(key[end], new[end]) not in taken[end // 2]
        if is_free and text.word_counts(run)[0] <= MAX_TOKENS and guess(new) > least:
            steps.append((key, new))
    return steps


def _encoded(keys: list[_Key], spaces: _Spaces, encoders: CachedEncoders) -> list[float]:
    found: list[float] = []
    for start in range(0, len(keys), 20_000):
        texts = [
            spaces[side].text.joined(*key[2 * side : 2 * side + 2])
            for key in keys[start : start + 20_000]
            for side in SIDES
        ]
        vectors, rows = encoders.vectors("Joining sentences", texts), np.arange(0, len(texts), 2)
        found += cosines(vectors, vectors, rows, rows + 1).tolist()
    return found


def _with_features(
    spaces: _Spaces, runs: Ints, cosine: Floats, gain: Floats, outgrown: Floats
) -> Shortlist:
    sides = [spaces[n].others(runs[:, n], spaces[1 - n], runs[:, 1 - n]) for n in SIDES]
    rival, crowd = np.transpose(sides, (1, 2, 0))
    return Shortlist(runs, cosine, _centred(spaces, runs, cosine), rival, crowd, gain, outgrown)


def _centred(spaces: _Spaces, runs: Ints, cosine: Floats) -> Floats:
    products, lengths = cosine + spaces[0].centre @ spaces[1].centre, np.ones(len(runs))
    for side, space in enumerate(spaces):
        to_centres = space.to_centres[space.number_at[_places(runs[:, side])]].mean(1)
        products -= to_centres[:, 1 - side]
        lengths *= np.sqrt(1 - 2 * to_centres[:, side] + space.centre @ space.centre)
    centred: Floats = products / lengths
    return centred


def _places(runs: Ints) -> Ints:
    """Returns each run's places, padded with the last."""
    longest = np.diff(runs).max(initial=1)
    return np.minimum(runs[:, :1] + np.arange(longest), runs[:, 1:] - 1)
