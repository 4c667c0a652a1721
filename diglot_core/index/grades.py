"""The grades from 0 to 127 that order a word's examples: best first, or easiest first."""

import numpy as np

from diglot_core.index.columns.arrays import Array, narrowed
from diglot_core.index.columns.chunks import as_token
from diglot_core.index.columns.packing import whole
from diglot_core.index.columns.reading import ColumnSegment
from diglot_core.index.engines.base import GRADE_SHIFT
from diglot_core.languages import Languages
from diglot_core.levels import Levels
from diglot_core.levels.difficulty import MAX_EFFORTS
from diglot_core.model.pairs import DOUBTFUL_PAIR, SIDES

EASE = "ease0", "ease1"
"""The columns that put a side's easier sentences first. The engines do not have them."""
_READABLE_WORDS = 5, 18
_DOUBTFUL = 64
DOUBTFUL_RANK = _DOUBTFUL << GRADE_SHIFT
"""Pairs that may be wrongly paired rank from here on."""


def penalties(words: Array, linked: Array, confidence: Array) -> Array:
    """How poor an example each pair makes. Takes each side's words, and those with a link."""
    coverage = (linked / np.maximum(words, 1)).min(axis=0)
    length, (shortest, longest) = np.maximum(words.sum(axis=0) / 2, 1), _READABLE_WORDS
    awkwardness = np.log2(np.maximum(shortest / length, length / longest)).clip(min=0)
    penalty = 2 * awkwardness + 6 * (0.8 - coverage).clip(min=0) + 4 * (1 - confidence)
    grades: Array = np.rint(penalty).astype(np.int64).clip(max=_DOUBTFUL - 1)
    return np.where(confidence < DOUBTFUL_PAIR, grades + _DOUBTFUL, grades)


def graded(segment: ColumnSegment, levels: Levels, languages: Languages) -> dict[str, Array]:
    """The EASE columns: doubtful pairs last, then by difficulty, then by penalty."""
    penalty, columns = whole(segment.arrays["pair.rank"]).astype(np.int64), {}
    for side in SIDES:
        difficulty = np.zeros(segment.pairs, np.int64)
        if grader := levels.grader(languages[side]):
            types = segment.strings(f"type{side}")[1:]
            efforts = np.array([0, *(grader.effort(*as_token(each)) for each in types)])
            pair, of_token = (whole(segment.arrays[f"token{side}.{n}"]) for n in ("pair", "type"))
            sums = np.bincount(pair, efforts[of_token], segment.pairs)
            difficulty = np.searchsorted(MAX_EFFORTS, sums)
        ease = (penalty & _DOUBTFUL) + 8 * difficulty + np.minimum(penalty % _DOUBTFUL, 7)
        columns[f"pair.{EASE[side]}"] = narrowed(ease)
    return columns
