"""Chooses a Russian word's grammar tags by its sentence: книги is a genitive or a plural.

The analyser lists what the form of the chosen lemma can be, and a small convolutional network
weighs those readings. indexer/training/russian_tagger.py trains it.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from diglot_core.languages.base import CACHED_WORDS, Analysis
from diglot_core.languages.russian.language import Russian, is_known
from diglot_core.model.pairs import Side

SHIPPED = Path(__file__).with_name("russian-tagger.npz")

CASES = "nomn", "gent", "datv", "accs", "ablt", "loct"
TAGS = *CASES, "voct", "sing", "plur", "masc", "femn", "neut", "anim", "inan", "indc", "impr"
"""The network scores each of these, and then how much the analyser's own weight counts."""
MAIN_CASE = {"gen2": "gent", "acc2": "accs", "loc2": "loct"}
BUCKETS = 1 << 15
"""Features are hashed into this many vectors."""
DILATIONS = 1, 1, 2, 4, 1
_INDECLINABLE = 0.1
_LEAST_WEIGHT = 0.001

_Floats = NDArray[np.float32]


class Choice(NamedTuple):
    grammars: list[str]
    tags: _Floats
    """A row for each of them: 1 for each of TAGS that it has, and its weight's logarithm."""


class Word(NamedTuple):
    features: list[int]
    choice: Choice


class Tagger:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._weights = {name: file[name].astype(np.float32) for name in file}
        self._described = lru_cache(CACHED_WORDS)(self._describe)

    def __call__(self, side: Side, language: Russian) -> Side:
        """Lemmas and parts of speech stay as they are."""
        words = [
            self._described(language, word, token.lemma, token.pos, token.grammar)
            for word, token in zip(language.words(side), side.tokens, strict=True)
        ]
        open_ones = [(n, choice) for n, (_, choice) in enumerate(words) if len(choice.grammars) > 1]
        if not open_ones:
            return side
        # One sentence at a time, since rounding in a batch would make a tag depend on other pairs.
        tokens, scores = list(side.tokens), self._scores([vector for vector, _ in words])
        for number, choice in open_ones:
            best = choice.grammars[(choice.tags @ scores[number]).argmax()]
            tokens[number] = replace(tokens[number], grammar=best)
        return Side(side.text, tuple(tokens))

    def _describe(
        self, language: Russian, form: str, lemma: str, pos: str, grammar: str
    ) -> tuple[_Floats, Choice]:
        features, choice = word_of(language, form, lemma, pos, grammar)
        return self._weights["features"][features].sum(axis=0), choice

    def _scores(self, vectors: Sequence[_Floats]) -> _Floats:
        weights, states = self._weights, np.array(vectors) @ self._weights["widening"]
        for step, kernel, bias in zip(
            DILATIONS, weights["kernels"], weights["biases"], strict=True
        ):
            before, own, after = states @ kernel
            own[step:] += before[:-step]
            own[:-step] += after[step:]
            states += np.maximum(own + bias, 0)
        scores: _Floats = states @ weights["output"]
        return scores


@cache
def shipped_tagger() -> Tagger:
    return Tagger(SHIPPED)


def word_of(language: Russian, form: str, lemma: str, pos: str, grammar: str) -> Word:
    """What the network is told of a token, and the readings that it may choose from."""
    readings = _readings(language, form, lemma, pos, grammar)
    weights = {each.grammar: round(each.weight, 2) for each in reversed(readings)}
    tags = [{MAIN_CASE.get(tag, tag) for tag in each.split()} for each in weights]
    endings = sorted({" ".join(sorted(own.intersection(TAGS) - {"anim", "inan"})) for own in tags})
    key = language.fold(form)
    features = {
        f"lemma {language.fold(lemma)}",
        f"kind {pos} {form[:1].isupper()}",
        f"ending {pos} {key[-2:]}",
        f"all {pos} {endings}",
        *(f"reading {each}" for each in endings),
        *(f"tag {tag}" for own in tags for tag in own),
    }
    return Word(sorted(map(bucket, features)), _choice(tuple(sorted(weights.items()))))


def bucket(feature: str) -> int:
    return crc32(feature.encode()) % BUCKETS


def _readings(language: Russian, form: str, lemma: str, pos: str, grammar: str) -> list[Analysis]:
    if not grammar:
        return []
    if pos == "PROPN" and not is_known(form):
        return _cases_of_name(language.fold(form) == language.fold(lemma), grammar)
    kind, key = grammar.split()[0], language.fold(lemma)
    return [
        each
        for each in language.parses(form)
        if language.fold(each.lemma) == key
        and each.grammar.split()[0] == kind
        and (each.pos == pos or kind == "NOUN")
    ]


def _cases_of_name(is_bare: bool, grammar: str) -> list[Analysis]:
    """An unknown name may be in any case, except that a form with an ending is no nominative."""
    rest = [tag for tag in grammar.split() if MAIN_CASE.get(tag, tag) not in (*CASES, "voct")]
    weights = dict.fromkeys(CASES, _INDECLINABLE) | {"nomn": 1.0 if is_bare else 0.0}
    return [Analysis("", "", " ".join([*rest, case]), w) for case, w in weights.items() if w]


@lru_cache(1 << 13)
def _choice(readings: tuple[tuple[str, float], ...]) -> Choice:
    rows = []
    for grammar, weight in readings:
        own = {MAIN_CASE.get(tag, tag) for tag in grammar.split()}
        rows.append([*(tag in own for tag in TAGS), log(max(weight, _LEAST_WEIGHT))])
    return Choice([grammar for grammar, _ in readings], np.array(rows, np.float32))
