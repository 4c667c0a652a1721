"""How well each example of a word, and each of its translations, fits a sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corpus.context.vectors import Vectors, has_vector, vectors_of
from corpus.languages import Language
from corpus.store import Store
from corpus.types import Side

# Fitted to predict a pair's translation from the other pairs of a corpus.
_EVIDENCE = np.array([6.0, 3.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0], np.float32)
"""In the order of `evidence`."""
_POOLING, _FREQUENCY, _CUE = 1.0, 0.8, 3.0
_NEAR = 0.25
"""Words less alike than this have nothing to do with each other."""
_REACH = 12
"""How many words on each side count."""


class Use(NamedTuple):
    """A word in a sentence."""

    words: list[str]
    closeness: list[float]
    """For each of the sentence's other words, 1 if it is adjacent and less further off."""
    exact: tuple[str, str, str, str] | None
    """The word's form and grammar, and the lemmas before and after it."""

    @classmethod
    def of(cls, side: Side, tokens: range | None, language: Language) -> "Use":
        """With no tokens, the sentence only gives the subject."""
        words, closeness, fold = [], [], language.fold
        for number, token in enumerate(side.tokens):
            gap = max(tokens.start - number, number + 1 - tokens.stop) if tokens else 3
            if 0 < gap <= _REACH and has_vector(token):
                words.append(fold(token.lemma))
                closeness.append(gap**-0.5)
        if not tokens:
            return cls(words, closeness, None)
        first, last = side.tokens[tokens.start], side.tokens[tokens.stop - 1]
        before = fold(side.tokens[tokens.start - 1].lemma) if tokens.start else ""
        after = fold(side.tokens[tokens.stop].lemma) if tokens.stop < len(side.tokens) else ""
        return cls(
            words, closeness, (fold(side.text[first.start : last.end]), first.pos, before, after)
        )


class Fit(NamedTuple):
    examples: list[float]
    translations: dict[str, float]


def fit(
    store: Store,
    languages: tuple[Language, Language],
    context: Use,
    examples: Sequence[tuple[Use, str]],
    counts: Mapping[str, int],
) -> Fit:
    """Each example comes with its folded translation, and `counts` has all the translations."""
    uses = [use for use, _ in examples]
    words = list(dict.fromkeys(word for use in (context, *uses) for word in use.words))
    vectors = dict(zip(words, vectors_of(store, languages[0], words), strict=True))
    scores = evidence(context, uses, vectors) @ _EVIDENCE
    by_translation = defaultdict(list)
    for (_, translation), score in zip(examples, scores, strict=True):
        by_translation[translation].append(score)
    keys = list(by_translation)
    cues = cue(context, vectors, vectors_of(store, languages[1], keys))
    translations = {
        key: float(
            _POOLING * (np.logaddexp.reduce(found) - np.log(len(found)))
            + _FREQUENCY * np.log(counts[key])
            + _CUE * its_cue
        )
        for (key, found), its_cue in zip(by_translation.items(), cues, strict=True)
    }
    examples_fit = [
        s + translations[key] for s, (_, key) in zip(scores.tolist(), examples, strict=True)
    ]
    return Fit(examples_fit, translations)


def evidence(context: Use, uses: Sequence[Use], vectors: Mapping[str, Vectors]) -> Vectors:
    """A row for each use: how much of its surroundings it has in common with the context."""
    rows = np.zeros((len(uses), len(_EVIDENCE)), np.float32)
    for number, use in enumerate(uses):
        if context.exact and use.exact:
            same = [ours == theirs for ours, theirs in zip(context.exact, use.exact, strict=True)]
            rows[number, 4:] = same
    worded = [number for number, use in enumerate(uses) if use.words]
    if not worded or not context.words:
        return rows
    ours = np.stack([vectors[word] for word in context.words])
    theirs = np.stack([vectors[word] for use in uses for word in use.words])
    our_weights = np.array(context.closeness, np.float32)
    their_weights = np.array([near for use in uses for near in use.closeness], np.float32)
    starts = np.cumsum([0, *(len(uses[number].words) for number in worded[:-1])])
    cosines = theirs @ ours.T
    likeness = ((cosines - _NEAR) / (1 - _NEAR)).clip(0)
    best = np.maximum.reduceat(likeness * their_weights[:, None], starts)
    subjects = np.add.reduceat(theirs * their_weights[:, None], starts)
    subject = our_weights @ ours
    lengths = (np.linalg.norm(subjects, axis=1) * np.linalg.norm(subject)).clip(1e-9)
    rows[worded, 0] = subjects @ subject / lengths
    rows[worded, 1] = best @ our_weights / our_weights.sum()
    rows[worded, 2] = (best * our_weights).max(axis=1)
    rows[worded, 3] = np.maximum.reduceat(cosines, starts) @ our_weights / our_weights.sum()
    return rows


def cue(context: Use, vectors: Mapping[str, Vectors], translations: Vectors) -> Vectors:
    """How near each translation itself is to the context's subject: 泉水 to water and rocks."""
    if not context.words:
        return np.zeros(len(translations), np.float32)
    ours = np.stack([vectors[word] for word in context.words])
    subject = np.array(context.closeness, np.float32) @ ours
    return np.asarray(translations @ subject / max(np.linalg.norm(subject), 1e-9))
