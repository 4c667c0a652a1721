"""How well each sense of a word, each translation and each example fits a sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diglot_core.dictionary.context.uses import WordUse
from diglot_core.dictionary.context.vectors import Vectors, related, topical, unit, vectors_of
from diglot_core.languages import Language
from diglot_core.store import Store

# Fitted on one corpus's sentences against another's entries, and on benchmarks/context.tsv.
_EXAMPLE_WEIGHTS = np.array([10.0, 1.1, 0.55, 0.5, 1.4, 0.85], np.float32)
"""For an example's topic, and then for each of its traits."""
_POOLED, _NEAREST_WORD, _RELATED_WORDS = 0.75, 6.0, 12.0
_FREQUENCY_IF_DISTINCT, _FREQUENCY_IF_ALIKE = 0.35, 1.5
_FREQUENCY_IN_A_SENSE = 1.3
_DISTINCT, _ALIKE = 0.35, 0.65
"""Mean cosines between senses. The more alike they are, the more their frequency decides."""
_WITHIN_A_SENSE = 0.001
"""Scales the differences between a sense's words, so that they stay together."""
_MOST_EXPANDED = 12
"""Senses whose related words are looked up, which takes a pass over the vocabulary."""


class ContextFit(NamedTuple):
    examples: list[float]
    translations: dict[str, float]


def fit(
    store: Store,
    languages: tuple[Language, Language],
    context: WordUse,
    examples: Sequence[tuple[WordUse, str]],
    counts: Mapping[str, int],
    senses: Mapping[str, int],
) -> ContextFit:
    """Scores examples, each with its folded translation. `counts` has pairs by translation.

    A translation that has no number in `senses` is scored as a sense of its own.
    """
    keys = sorted({key for _, key in examples} | set(senses), key=lambda key: (-counts[key], key))
    rows = {key: row for row, key in enumerate(keys)}
    owners = np.array([rows[key] for _, key in examples])
    numbers = [senses.get(key, len(senses) + 1 + row) for key, row in rows.items()]
    groups = np.unique(numbers, return_inverse=True)[1]
    sizes = np.array([max(counts[key], 1) for key in keys], np.float32)
    meanings = vectors_of(store, languages[1], keys)

    uses = [context, *(use for use, _ in examples)]
    words = list(dict.fromkeys(word for use in uses for word in use.words))
    vectors = topical(vectors_of(store, languages[0], words))
    topics = _topics(uses, words, vectors)
    traits = [context.shared_traits(use) for use in uses[1:]]
    scores = np.column_stack([topics[1:] @ topics[0], traits]) @ _EXAMPLE_WEIGHTS
    around = vectors[[words.index(word) for word in context.words]]
    nearest = _NEAREST_WORD * (unit(topical(meanings)) @ around.T).max(axis=1, initial=0)

    sense_sizes, members = np.bincount(groups, sizes), np.eye(groups.max() + 1)[groups].T
    sense_meanings = unit(((members * np.sqrt(sizes)) @ meanings).astype(np.float32))
    of_senses = (
        _frequency_weight(sense_meanings, sense_sizes) * np.log(sense_sizes)
        + _POOLED * _pooled(scores, groups[owners], len(members))
        + (members * nearest).max(axis=1)
        + _RELATED_WORDS * _relatedness(sense_meanings, around, context.closeness)
    )[groups]
    evidence = _POOLED * _pooled(scores, owners, len(keys)) + nearest
    of_words = _FREQUENCY_IN_A_SENSE * np.log(sizes) + evidence
    totals = of_senses + _WITHIN_A_SENSE * of_words
    return ContextFit(
        (scores + 2 * totals[owners]).tolist(), dict(zip(keys, totals.tolist(), strict=True))
    )


def _topics(uses: Sequence[WordUse], words: Sequence[str], vectors: Vectors) -> Vectors:
    """A row for each use: the sum of its words, where the closer ones count more."""
    rows = {word: row for row, word in enumerate(words)}
    sums = [np.dot(use.closeness, vectors[[rows[word] for word in use.words]]) for use in uses]
    return unit(np.array(sums, np.float32))


def _pooled(scores: NDArray[np.float64], owners: NDArray[np.intp], size: int) -> Vectors:
    """A soft maximum of each owner's scores. One with no example gets the lowest score."""
    sums, examples = np.bincount(owners, np.exp(scores), size), np.bincount(owners, None, size)
    return np.asarray(np.log((sums / examples.clip(1)).clip(np.exp(scores.min()))), np.float32)


def _relatedness(meanings: Vectors, around: Vectors, closeness: Sequence[float]) -> Vectors:
    """How close the sentence's words are to words related to each sense: война to перемирие.

    This needs no examples, of which a rare sense has too few.
    """
    found = np.zeros(len(meanings), np.float32)
    if closeness:
        nearest = (related(meanings[:_MOST_EXPANDED]) @ around.T).max(axis=1)
        found[:_MOST_EXPANDED] = np.average(nearest, axis=1, weights=closeness)
    return found


def _frequency_weight(meanings: Vectors, sizes: NDArray[np.intp]) -> float:
    weights = np.outer(sizes**2.0, sizes**2.0) * (1.0 - np.eye(len(sizes)))
    likeness = (weights * (meanings @ meanings.T)).sum() / max(weights.sum(), 1)
    ends = _FREQUENCY_IF_DISTINCT, _FREQUENCY_IF_ALIKE
    return float(np.interp(likeness, (_DISTINCT, _ALIKE), ends))
