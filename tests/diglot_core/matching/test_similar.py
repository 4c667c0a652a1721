"""Similar sentences, on each engine."""

import random

import pytest

from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.matching.scoring import SentenceScorer
from diglot_core.matching.similar import MatchesRequest, find_matches, nearest
from diglot_core.model.settings import Settings
from tests.editors import linked, stored_pairs
from tests.support import marked, on_engine
from tests.synthetic import publish

TRAIN = linked(
    "Поезд опоздал на два часа.", "火车 晚点 了 两 小时。", (0, 0), (1, 1), (3, 3), (4, 4)
)
SHORT = linked("Я не знаю.", "我 不 知道。", (0, 0), (1, 1), (2, 2))
LONGER = [linked(f"Я не знаю, где стоит дом номер {n}.", f"我不知道{n}号。") for n in range(80)]


@pytest.fixture(scope="module")
def memory(tmp_path_factory, search_url):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("memory")))
    publish(corpus, [TRAIN, TRAIN, SHORT, *LONGER])
    return on_engine(corpus, search_url)


def matches(corpus, q):
    return find_matches(corpus, MatchesRequest.parse({"q": q})).matches


@pytest.mark.parametrize(
    ("q", "score", "old", "to_change", "new"),
    [
        ("Поезд опоздал на два часа.", 100, [], [], []),
        ("поезд опоздал на два часа!", 99, [], [], []),
        ("Поезд опоздал на три часа.", 80, ["два"], ["两"], ["три"]),
        ("Поезда опоздали на два часа.", 90,
         ["Поезд", "опоздал"], ["火车", "晚点"], ["Поезда", "опоздали"]),
        ("Поезд снова опоздал на два часа.", 83, [], [], ["снова"]),
        ("Самолёт опоздал на три часа.", 60, ["Поезд", "два"], ["火车", "两"], ["Самолёт", "три"]),
        ("火車晚點了兩小時。", 99, [], [], []),
        ("飞机晚点了两小时。", 75, ["火车"], ["Поезд"], ["飞机"]),
    ],
)  # fmt: skip
def test_the_differences_are_marked_on_both_sides(memory, q, score, old, to_change, new):
    (found,) = matches(memory, q)
    assert (found.score, marked(found.match)) == (score, old)
    assert (marked(found.translation), marked(found.query)) == (to_change, new)


def test_a_short_sentence_is_not_lost_among_longer_ones_with_its_words(memory):
    assert [(m.score, m.translation.text) for m in matches(memory, "Я не знаю.")] == [
        (100, "我 不 知道。")
    ]


@pytest.mark.parametrize("q", ["Самолёт задержался на три часа.", "?!", "qwerty", "дом " * 250])
def test_nothing_under_sixty_is_offered(memory, q):
    assert matches(memory, q) == []


def test_the_engine_finds_what_scoring_every_pair_does(sample):
    chance, pairs = random.Random(1), stored_pairs(sample)
    for side, language in enumerate(sample.languages()):
        sentences = [each.pair.sides[side] for each in pairs if each.pair.is_paired]
        for sentence in chance.sample(sentences, 10):
            words = [sentence.form(token) for token in sentence.tokens]
            words[chance.randrange(len(words))] = ("дом", "书")[side]
            scorer = SentenceScorer(language, (" " * language.spaced).join(words))
            scores = {diff.score for diff in map(scorer.compare, sentences) if diff}
            assert {each.diff.score for each in nearest(sample, side, scorer)} == scores


def test_a_hidden_pair_is_no_match(small):
    (found,) = matches(small, "Старый дом.")
    PairEditor(small, "editor").hide(found.id, True)
    assert matches(small, "Старый дом.") == []
