"""Features of candidate pairs from lengths, numbers and names (after Qiu)."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np
import regex

from diglot_core.model.pairs import SIDES
from indexer.comparable.shortlist import Shortlist
from indexer.comparable.text import ComparableText, Texts
from indexer.sentences.arrays import Floats, Ints

_NUMBER = regex.compile(r"\d{1,3}(?:[ ,.]\d{3})+(?!\d)|\d+")
_NAME = regex.compile(r"\p{Lu}[\p{Lu}\p{Ll}]+")

Keys = Sequence[Collection[str]]
"""The keys found in each sentence of a text."""


def length_features(texts: Texts, found: Shortlist) -> Floats:
    """Returns how far the length ratio is from the usual one, and how long the pair is."""
    left, right = (np.log(texts[side].lengths(found.runs[:, side]) + 3) for side in SIDES)
    typical = [np.median([math.log(len(text) + 3) for text in side.texts]) for side in texts]
    usual = np.median([*(left - right)[found.is_clear], typical[0] - typical[1]])
    apart = np.abs(left - right - usual)
    words = sum(np.log(texts[side].word_counts(found.runs[:, side])) for side in SIDES) / 2
    return np.column_stack([apart, apart * words, words])


def anchor_features(texts: Texts, runs: Ints) -> Floats:
    """Returns, for numbers and for names, the weight of those shared and of those not shared."""
    return np.hstack([_agreement(texts, runs, keys) for keys in (numbers, names)])


def numbers(sentence: str) -> set[str]:
    """Returns the numbers in a sentence, whatever their script and thousands separator."""
    found = _NUMBER.findall(unicodedata.normalize("NFKC", sentence))
    digits = ((unicodedata.decimal(sign, None) for sign in number) for number in found)
    return {"".join(str(d) for d in each if d is not None).lstrip("0") for each in digits}


def names(sentence: str) -> set[str]:
    return set(map(str.casefold, _NAME.findall(unicodedata.normalize("NFKC", sentence))))


def keys_in(keys: Keys, start: int, stop: int) -> set[str]:
    return {key for place in keys[start:stop] for key in place}


def _agreement(texts: Texts, runs: Ints, keys_of: Callable[[str], set[str]]) -> Floats:
    """Weighs shared and unshared keys by rarity, ignoring keys that only one text uses."""

    def counted(text: ComparableText) -> tuple[Keys, Counter[str]]:
        keys = [tuple(keys_of(sentence)) for sentence in text.texts]
        return keys, Counter(key for place in keys for key in place)

    (left, in_left), (right, in_right) = map(counted, texts)
    weight = {key: max(in_left[key], in_right[key]) ** -0.5 for key in in_left & in_right}
    rows = []
    for left_run, right_run in runs.tolist():
        ours, theirs = keys_in(left, *left_run), keys_in(right, *right_run)
        groups = ours & theirs, ours ^ theirs
        rows.append([math.fsum(weight.get(key, 0) for key in keys) for keys in groups])
    return np.log1p(rows)
