from random import Random

import numpy as np

from diglot_core.languages import languages
from indexer.comparable import CachedEncoders
from indexer.comparable.terms import UserDictionary
from indexer.training.comparable import fit
from indexer.training.comparable_examples import RECIPES, example, mix
from tests.indexer.comparable.support import ROWS


def test_a_judge_trained_on_mixed_texts_finds_the_pairs_of_new_ones(aligner):
    encoders, pair = CachedEncoders(aligner), languages(("ru", "zh"))
    rows = [([left], [right]) for left, right in ROWS[:100]]

    def lesson(first, recipe):
        articles = [rows[start : start + 10] for start in range(first, first + 50, 10)]
        mixed = mix(articles, RECIPES[recipe], pair, Random(0))
        return example("sample", recipe, *mixed, encoders, UserDictionary((), pair))

    model = fit([lesson(0, recipe) for recipe in ("articles", "sparse", "shuffled", "no pairs")])
    new = lesson(50, "articles")
    is_right = new.is_right[model.choose(new.evidence)[0]]
    assert np.sum(is_right) >= 0.8 * max(new.pairs, len(is_right))
