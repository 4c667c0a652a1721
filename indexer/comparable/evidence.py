"""All that is known of each candidate pair by itself."""

from dataclasses import dataclass

import numpy as np

from diglot_core.model.pairs import SIDES
from indexer.comparable.clues import anchor_clues, length_clues
from indexer.comparable.models import Models
from indexer.comparable.shortlist import Shortlist, shortlist
from indexer.comparable.terms import Dictionary, dictionary_clues
from indexer.comparable.text import Texts, wording
from indexer.sentences.arrays import Floats, Ints


@dataclass(frozen=True)
class Evidence:
    runs: Ints
    """Candidates × sides × (the first place, the place after the last)."""
    sizes: tuple[int, int]
    """How many places each text has."""
    kinds: dict[str, Floats]
    """For each kind of evidence, a row for each candidate. Neither side is special in any."""
    wording: Ints
    """A number for each candidate, which those with the same two texts share."""


def gather(texts: Texts, models: Models, dictionary: Dictionary) -> Evidence | None:
    """None if no two sentences are alike at all."""
    if not all(texts) or not len((found := shortlist(texts, models)).runs):
        return None
    kinds = {
        "vectors": _vector_clues(found),
        "length": length_clues(texts, found),
        "anchors": anchor_clues(texts, found.runs),
        "dictionary": dictionary_clues(texts, found, dictionary),
        "word links": _link_clues(texts, found.runs, models),
    }
    return Evidence(found.runs, (len(texts[0]), len(texts[1])), kinds, _numbered(texts, found.runs))


def _numbered(texts: Texts, runs: Ints) -> Ints:
    numbers: dict[tuple[str, str], int] = {}
    pairs = (wording(texts, each) for each in runs.tolist())
    return np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs])


def _vector_clues(found: Shortlist) -> Floats:
    leads = (np.sort(found.cosine[:, None] - others) for others in (found.rival, found.crowd))
    extra = np.diff(found.runs)[..., 0] - 1
    shape = extra.any(1), extra.all(1), extra.sum(1)
    return np.column_stack(
        [found.cosine, found.centred, *leads, found.gain, found.outgrown, *shape]
    )


def _link_clues(texts: Texts, runs: Ints, models: Models) -> Floats:
    left, right = (texts[side].words for side in SIDES)
    mass = models.link_mass([(left[a:b], right[c:d]) for (a, b), (c, d) in runs.tolist()])
    shares = np.sort(mass[..., 0])
    return np.column_stack([shares, (mass[..., 0] - mass[..., 1]).max(1)])
