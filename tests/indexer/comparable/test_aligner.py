from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diglot_core.languages import languages
from diglot_core.model.pairs import Metadata
from indexer.comparable import ComparableAligner
from indexer.comparable.aligner import MinedPair
from indexer.comparable.classifier import PairClassifier, select_pairs
from indexer.comparable.features import CandidateFeatures, candidate_features
from indexer.comparable.terms import UserDictionary
from indexer.comparable.text import ComparableText
from indexer.sentences import presplit
from indexer.sources import ComparableSource
from tests.indexer.comparable.support import ROWS, lines
from tests.support import SAMPLE


def pairer(left, right, entries=(), langs=("ru", "zh")):
    files = tuple([text] if isinstance(text, str) else text for text in (left, right))
    return ComparableAligner(
        ComparableSource(Metadata("test"), langs, files, entries), presplit=True
    )


@pytest.fixture
def pairs(encoders):
    def find(*texts, **options):
        compared = pairer(*texts, **options)
        beads = compared.beads(compared.pairs(encoders))
        return {
            tuple(side.text for side in bead.sides): bead.confidence
            for bead in beads
            if bead.left and bead.right
        }

    return find


def rows(*runs):
    return {tuple(ROWS[number]) for run in runs for number in run}


def test_articles_in_another_order_are_found_among_others(pairs):
    first, second = range(20), range(20, 40)
    found = pairs(lines(0, first, range(40, 60), second), lines(1, second, range(60, 100), first))
    assert found.keys() == rows(first, second)
    assert all(0.55 < confidence <= 1 for confidence in found.values())


def test_shuffled_sentences_are_found(pairs):
    found = pairs(lines(0, range(60)), lines(1, Random(1).sample(range(20, 100), 80)))
    assert len(found.keys() & rows(range(20, 60))) >= max(37, 0.95 * len(found))


def test_the_order_of_the_texts_does_not_matter(pairs):
    russian, chinese = lines(0, range(30)), lines(1, range(15, 50))
    mirrored = pairs(chinese, russian, langs=("zh", "ru"))
    assert {key[::-1]: value for key, value in mirrored.items()} == pytest.approx(
        pairs(russian, chinese), abs=0.01
    )


def test_unrelated_texts_give_no_pairs(pairs):
    story = (SAMPLE / "lighthouse.zh.txt").read_text("utf-8").replace("。", "。\n")
    notice = "This text is in the public domain.\n"
    assert pairs(lines(0, range(100)) + notice, story + notice) == {}


def test_in_large_texts_lone_look_alikes_are_dropped_and_one_article_is_kept():
    random = np.random.default_rng(0)
    lone = np.stack([random.choice(np.arange(100, 100_000), 500, replace=False) for _ in "lr"], 1)
    places = np.vstack([np.arange(10)[:, None] + (5, 40), lone])
    evidence = CandidateFeatures(
        places[..., None] + (0, 1), (100_000, 100_000), {}, np.arange(len(places))
    )
    assert select_pairs(evidence, np.full(len(places), 0.99)).tolist() == list(range(10))


def test_one_article_is_found_however_much_else_there_is(encoders):
    pair = languages(("ru", "zh"))
    left, right = (
        ComparableText([presplit(lines(side, range(10)))], pair[side]) for side in (0, 1)
    )
    evidence = candidate_features((left, right), encoders, UserDictionary((), pair))
    assert len(PairClassifier.read().choose(replace(evidence, sizes=(100_000, 100_000)))[0]) == 10


JOINED = "Вечером мы долго гуляли по старому парку, а потом бабушка испекла пирог с яблоками."
HALVES = "傍晚我们在老公园里散步了很久。", "后来奶奶烤了一个苹果馅饼。"


def test_a_sentence_translated_as_two_is_one_pair_unless_files_part_them(pairs):
    russian = f"{lines(0, range(10))}{JOINED}\n{lines(0, range(10, 20))}"
    chinese = [f"{lines(1, range(10))}{HALVES[0]}\n", f"{HALVES[1]}\n{lines(1, range(10, 20))}"]
    assert (JOINED, "".join(HALVES)) in pairs(russian, "".join(chinese))
    assert (JOINED, "".join(HALVES)) not in pairs(russian, chinese)


def test_a_repeated_sentence_goes_with_the_copy_among_its_neighbours(encoders):
    compared = pairer(lines(0, range(11)), lines(1, [5], range(50, 70), range(11)))
    assert ((5, 6), (26, 27)) in [pair[:2] for pair in compared.pairs(encoders)]


@pytest.mark.parametrize("text", ["", "\n\n", "* * *\n", "слово " * 3000])
def test_a_text_with_nothing_to_pair(pairs, text):
    assert pairs(text, lines(1, range(3))) == {}


def test_one_sentence_a_side(pairs):
    assert pairs(lines(0, [0]), lines(1, [0])).keys() == rows([0])
    assert pairs(lines(0, [0]), lines(1, [1])) == {}


def test_a_dictionary_raises_the_confidence_of_the_pair_that_it_explains(pairs):
    odd = "Сосед купил на базаре шмурдяк и глокую куздру.", "邻居带回了米酒和山羊。"
    texts = [f"{lines(side, range(5))}{odd[side]}\n{lines(side, range(5, 9))}" for side in (0, 1)]
    entries = [("шмурдяк", "米酒 (口语); 劣酒"), ("куздра", "山羊"), ("сосед", "鄰居")]
    assert pairs(*texts, entries=entries)[odd] > pairs(*texts).get(odd, 0.5)


@given(st.data())
def test_every_sentence_is_in_exactly_one_bead(data):
    paired = data.draw(st.lists(st.integers(0, 5), unique=True).map(sorted))
    partners = data.draw(st.permutations(range(7)))
    found = [
        MinedPair((i, i + 1), (2 * j, 2 * j + data.draw(st.integers(1, 2))), 0.9)
        for i, j in zip(paired, partners, strict=False)
    ]
    beads = list(pairer(lines(0, range(6)), lines(1, range(14))).beads(found))
    assert [number for bead in beads for number in bead.left] == list(range(6))
    assert sorted(number for bead in beads for number in bead.right) == list(range(14))
    assert sum(bool(bead.left and bead.right) for bead in beads) == len(found)
