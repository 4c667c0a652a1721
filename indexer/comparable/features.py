"""Collects the features of each candidate pair that do not depend on other pairs."""

from dataclasses import dataclass

import numpy as np

from diglot_core.model.pairs import SIDES
from indexer.comparable.encoders import CachedEncoders
from indexer.comparable.shortlist import Shortlist, shortlist
from indexer.comparable.surface import anchor_features, length_features
from indexer.comparable.terms import UserDictionary, dictionary_features
from indexer.comparable.text import Texts, wording
from indexer.sentences.arrays import Floats, Ints


@dataclass(frozen=True)
class CandidateFeatures:
    runs: Ints
    """Candidates × sides × (start, stop), as places."""
    sizes: tuple[int, int]
    kinds: dict[str, Floats]
    """For each group of features, a row for each candidate. All are symmetric in the sides."""
    wording: Ints
    """An id for each candidate, shared by those with the same two texts."""


def candidate_features(
    texts: Texts, encoders: CachedEncoders, dictionary: UserDictionary
) -> CandidateFeatures | None:
    """Shortlists candidates and computes their features. Returns None if there are none."""
    if not all(texts) or not len((found := shortlist(texts, encoders)).runs):
        return None
    kinds = {
        "vectors": _vector_features(found),
        "length": length_features(texts, found),
        "anchors": anchor_features(texts, found.runs),
        "dictionary": dictionary_features(texts, found, dictionary),
        "word links": _link_features(texts, found.runs, encoders),
    }
    return CandidateFeatures(
        found.runs, (len(texts[0]), len(texts[1])), kinds, _numbered(texts, found.runs)
    )


def _numbered(texts: Texts, runs: Ints) -> Ints:
    numbers: dict[tuple[str, str], int] = {}
    pairs = (wording(texts, each) for each in runs.tolist())
    return np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs])


def _vector_features(found: Shortlist) -> Floats:
    leads = (np.sort(found.cosine[:, None] - others) for others in (found.rival, found.crowd))
    extra = np.diff(found.runs)[..., 0] - 1
    shape = extra.any(1), extra.all(1), extra.sum(1)
    return np.column_stack(
        [found.cosine, found.centred, *leads, found.gain, found.outgrown, *shape]
    )


def _link_features(texts: Texts, runs: Ints, encoders: CachedEncoders) -> Floats:
    left, right = (texts[side].words for side in SIDES)
    mass = encoders.link_mass([(left[a:b], right[c:d]) for (a, b), (c, d) in runs.tolist()])
    shares = np.sort(mass[..., 0])
    return np.column_stack([shares, (mass[..., 0] - mass[..., 1]).max(1)])
