"""Trains the Tibetan segmenter. docs/contributors/training.md names the word lists and the text."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

from diglot_core.languages.tibetan.grammar import PARTS_OF_SPEECH
from diglot_core.languages.tibetan.script import (
    RUN,
    SYLLABLE,
    TSHEG,
    normalise,
    with_particle,
    without_particle,
)
from diglot_core.languages.tibetan.segmenter import (
    end_features,
    feature_key,
    particle_features,
)
from indexer.training.tibetan_unigrams import Syllables, UnigramModel, UnigramSegment

_Example = tuple[Sequence[str], bool]

_COPIES = 60
"""How many copies of the text are made, each with words replaced by others from the lists."""
_REPLACED = 0.75
_ONE_SYLLABLE_SHARE = 0.4
_LEAST_SEEN = 3
_DECAY = 0.05
_STEPS = 150
_STEPS_PER_NAT = 8


def runs_of(text: str) -> list[Syllables]:
    return [tuple(SYLLABLE.findall(run)) for run in RUN.findall(normalise(text))]


def read_lists(paths: Iterable[Path]) -> dict[Syllables, float]:
    """Reads lists of a word a line. A word weighs more for each list that has it."""
    seen: Counter[Syllables] = Counter()
    for path in paths:
        lines = path.read_text("utf-8-sig").splitlines()
        seen.update(list(dict.fromkeys(run for line in lines for run in runs_of(line)[:1])))
    return {word: lists**2 for word, lists in seen.items()}


def train(text: str, listed: dict[Syllables, float]) -> dict[int, int]:
    unigrams = UnigramModel(listed)
    runs = unigrams.segment(runs_of(text))
    return _fit(e for run in _varied(runs, unigrams) for e in _examples(run))


def _varied(
    runs: Sequence[list[UnigramSegment]], unigrams: UnigramModel
) -> Iterator[list[UnigramSegment]]:
    """Yields the text's runs with words replaced from the lists, then each word alone."""
    draw = random.Random(0)
    open_words = [word for word in unigrams.prior if TSHEG.join(word) not in PARTS_OF_SPEECH]
    short, long = ([w for w in open_words if (len(w) > 1) == is_long] for is_long in (False, True))
    # A syllable that many words have is likely to be met alone too.
    uses = Counter(syllable for word in open_words for syllable in word)
    short_odds = list(accumulate(uses[word[0]] for word in short))
    long_odds = list(accumulate(unigrams.prior[word] ** 0.5 for word in long))

    def other(word: UnigramSegment) -> UnigramSegment:
        if TSHEG.join(word.lemma) in PARTS_OF_SPEECH or draw.random() > _REPLACED:
            return word
        if draw.random() < _ONE_SYLLABLE_SHARE:
            (lemma,) = draw.choices(short, cum_weights=short_odds)
            return UnigramSegment(lemma, lemma, "")
        (lemma,) = draw.choices(long, cum_weights=long_odds)
        particle = word.particle or draw.choice(["", "", "", "", "ས", "ར", "འི", "འོ", "འམ"])
        last = with_particle(lemma[-1], particle) if particle else None
        if last and (*lemma[:-1], last) not in unigrams.prior:
            return UnigramSegment((*lemma[:-1], last), lemma, particle)
        return UnigramSegment(lemma, lemma, "")

    for _ in range(_COPIES):
        yield from (list(unigrams.rejoined(map(other, run))) for run in runs)
    # A query is a word by itself.
    alone = {UnigramSegment(word, word, "") for word in unigrams.prior} | {
        w for run in runs for w in run
    }
    yield from ([word] for word in sorted(alone) * _LEAST_SEEN)


def _examples(run: Sequence[UnigramSegment]) -> Iterator[_Example]:
    syllables = [syllable for word in run for syllable in word.written]
    ends = list(accumulate(len(word.written) for word in run))
    for gap, features in enumerate(end_features(syllables), 1):
        yield features, gap in ends
    for word, end in zip(run, ends, strict=True):
        if without_particle(word.written[-1])[1]:
            following = syllables[end] if end < len(syllables) else ""
            yield particle_features(word.written, following), bool(word.particle)


def _fit(examples: Iterable[_Example]) -> dict[int, int]:
    """Fits a logistic regression. The two classifiers share no feature, so one fit does both."""
    keys: list[int] = []
    rows: list[int] = []
    answers: list[bool] = []
    for features, answer in examples:
        keys += map(feature_key, features)
        rows += [len(answers)] * len(features)
        answers.append(answer)
    known, columns, seen = np.unique(keys, return_inverse=True, return_counts=True)
    kept = seen[columns] >= _LEAST_SEEN
    used, columns = np.unique(columns[kept], return_inverse=True)
    column, row = torch.from_numpy(columns), torch.from_numpy(np.array(rows)[kept])
    wanted, weights = torch.tensor(answers).float(), torch.zeros(len(used), requires_grad=True)
    optimiser = torch.optim.Adam([weights], lr=0.3)
    for _ in range(_STEPS):
        scores = torch.zeros(len(answers)).index_add(0, row, weights.index_select(0, column))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(scores, wanted, reduction="sum")
        optimiser.zero_grad()
        torch.autograd.backward(loss + _DECAY * (weights.square().sum() + 4 * weights.abs().sum()))
        optimiser.step()
    rounded = (weights.detach() * _STEPS_PER_NAT).round().clamp(-127, 127).int().tolist()
    return {key: w for key, w in zip(known[used].tolist(), rounded, strict=True) if abs(w) > 1}


def write(weights: dict[int, int], path: Path) -> None:
    keys, values = np.array(list(weights), np.uint32), np.array(list(weights.values()), np.int8)
    with path.open("wb") as file:
        np.savez_compressed(file, keys=keys, weights=values)
