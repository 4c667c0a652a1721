"""Joins Tibetan syllables into words, by two linear classifiers over the syllables nearby.

One says whether a word ends after a syllable, and the other whether its last letters are a
particle. indexer/words/tibetan_training.py trains them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from diglot_core.languages.base import CACHED_WORDS
from diglot_core.languages.tibetan.script import TSHEG, without_particle

WEIGHTS = Path(__file__).with_name("tibetan-words.npz")
LONGEST_WORD = 4
"""In syllables."""


class SegmentedWord(NamedTuple):
    syllables: range
    lemma: str
    particle: str
    """The particle that is written into its last syllable, if any."""


def segment(syllables: Sequence[str]) -> Iterator[SegmentedWord]:
    """Groups the normalised syllables of one run into words."""
    ends = [_score(features) for features in end_features(syllables)]
    start = 0
    while start < len(syllables):
        reach = range(start, min(start + LONGEST_WORD, len(syllables)))
        last = next((n for n in reach if n == len(ends) or ends[n] > 0), None)
        end = 1 + (max(reach, key=ends.__getitem__) if last is None else last)
        following = syllables[end] if end < len(syllables) else ""
        yield SegmentedWord(range(start, end), *_lemma(tuple(syllables[start:end]), following))
        start = end


def end_features(syllables: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The features of each gap between syllables, which is between b and c in a b c d."""
    written = ["", *syllables, ""]
    stems = [without_particle(syllable)[0] for syllable in written]
    for n in range(1, len(syllables)):
        (a, b, c, d), (_, b_stem, c_stem, d_stem) = written[n - 1 : n + 3], stems[n - 1 : n + 3]
        yield (
            f"a {a}", f"b {b}", f"c {c}", f"d {d}", f"b+ {without_particle(b)[1]}",
            f"ab {a} {b_stem}", f"bc {b} {c}", f"bc- {b} {c_stem}", f"cd {c} {d_stem}",
            f"abc {a} {b} {c_stem}", f"bcd {b} {c} {d_stem}",
        )  # fmt: skip


def particle_features(word: Sequence[str], following: str) -> tuple[str, ...]:
    stem, particle = without_particle(word[-1])
    head, is_alone = TSHEG.join(word[:-1]), len(word) == 1
    return (
        f"particle {particle} {is_alone}",
        f"last {word[-1]} {is_alone}",
        f"stem {head} {stem}",
        f"word {head} {word[-1]}",
        f"next {particle} {following}",
    )


def feature_key(feature: str) -> int:
    return crc32(feature.encode())


@lru_cache(CACHED_WORDS)
def _lemma(word: tuple[str, ...], following: str) -> tuple[str, str]:
    stem, particle = without_particle(word[-1])
    if particle and _score(particle_features(word, following)) > 0:
        return TSHEG.join((*word[:-1], stem)), particle
    return TSHEG.join(word), ""


def _score(features: Iterable[str]) -> int:
    weights = _weights()
    return sum(weights.get(feature_key(feature), 0) for feature in features)


@cache
def _weights() -> dict[int, int]:
    with np.load(WEIGHTS) as file:
        return dict(zip(file["keys"].tolist(), file["weights"].tolist(), strict=True))
