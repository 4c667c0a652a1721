"""How well each example of a word, and each of its translations, fits a sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diglot_core.dictionary.context.uses import WordUse
from diglot_core.dictionary.context.vectors import Vectors, unit, vectors_of
from diglot_core.languages import Language
from diglot_core.store import Store

# Fitted to predict a pair's translation from the other pairs of a corpus.
_EXAMPLE_WEIGHTS = np.array([7.4, 2.5, 1.3, 1.1, 3.3, 2.0], np.float32)
_TRANSLATION_WEIGHTS = np.array([0.85, 10.0, 3.0, 16.0], np.float32)
_POOLING = 0.45
_SYNONYMS = 0.2
"""Translations that are on average no further apart than this are one sense."""


class ContextEvidence(NamedTuple):
    examples: Vectors
    """A row for each example: how close its topic is to the context's, and their shared traits."""
    translations: Vectors
    """A row for each translation: its frequency, and three measures of closeness to the context."""


class ContextFit(NamedTuple):
    examples: list[float]
    translations: dict[str, float]


def fit(
    store: Store,
    languages: tuple[Language, Language],
    context: WordUse,
    examples: Sequence[tuple[WordUse, str]],
    counts: Mapping[str, int],
) -> ContextFit:
    """Scores examples, each with its folded translation. `counts` has pairs by translation."""
    uses, keys = [use for use, _ in examples], list(dict.fromkeys(key for _, key in examples))
    owners = np.array([keys.index(key) for _, key in examples])
    words = list(dict.fromkeys(word for use in (context, *uses) for word in use.words))
    vectors = dict(zip(words, vectors_of(store, languages[0], words), strict=True))
    meanings, sizes = vectors_of(store, languages[1], keys), [counts[key] for key in keys]
    found = evidence(context, uses, owners, vectors, meanings, sizes)
    scores = found.examples @ _EXAMPLE_WEIGHTS
    pooled = np.log(np.bincount(owners, np.exp(scores)) / np.bincount(owners))
    totals = found.translations @ _TRANSLATION_WEIGHTS + _POOLING * pooled
    return ContextFit(
        (scores + totals[owners]).tolist(), dict(zip(keys, totals.tolist(), strict=True))
    )


def evidence(
    context: WordUse,
    uses: Sequence[WordUse],
    owners: NDArray[np.intp],
    vectors: Mapping[str, Vectors],
    meanings: Vectors,
    sizes: Sequence[int],
) -> ContextEvidence:
    """Computes the features. `owners` gives each use's translation, by its row in `meanings`."""
    nothing = np.zeros(meanings.shape[1], np.float32)

    def topic_of(use: WordUse) -> Vectors:
        rows = [vectors[word] for word in use.words]
        return np.asarray(np.dot(use.closeness, rows), np.float32) if rows else nothing

    topic, topics = unit(topic_of(context)), unit(np.stack([*map(topic_of, uses)]))
    usual_topics = np.zeros_like(meanings)
    np.add.at(usual_topics, owners, topics)
    words = np.stack([nothing, *(vectors[word] for word in context.words)])
    nearness = unit(usual_topics) @ topic, meanings @ topic, (meanings @ words.T).max(axis=1)
    # Between synonyms, frequency decides. The topic counts more as the senses differ.
    spread = max(0.0, _spread(meanings, np.array(sizes)) - _SYNONYMS)
    return ContextEvidence(
        np.column_stack([topics @ topic, [context.shared_traits(use) for use in uses]]),
        np.column_stack([np.log(sizes), *(spread * near for near in nearness)]),
    )


def _spread(meanings: Vectors, sizes: NDArray[np.intp]) -> float:
    """The mean distance between two different translations, weighted by their frequency."""
    weights = np.outer(sizes**2.0, sizes**2.0) * (1.0 - np.eye(len(sizes)))
    return (
        float(1 - (weights * (meanings @ meanings.T)).sum() / weights.sum()) if weights.any() else 0
    )
