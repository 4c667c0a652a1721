"""The words that the indexer stores, as a reader finds them. The sentences are model-written."""

import pytest

from diglot_core.corpus import Corpus
from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.model.settings import Settings
from diglot_core.store.edits.entries import Verdict
from indexer.pipeline import Pipeline
from tests.editors import FIRST, entry, linked, lost_in, stored_pairs
from tests.support import add_rows, search
from tests.synthetic import publish

ROWS = [
    ("Роза пришла домой.", "罗莎回家了。"),
    ("В саду растёт роза.", "花园里长着玫瑰。"),
    ("Он прочитал стих.", "他读了一首诗。"),
    ("Шум наконец стих.", "吵闹声终于静下来。"),
    ("Маргарите было холодно.", "玛格丽特很冷。"),
    ("Шариков молчал.", "沙里克夫沉默着。"),
    ("Мы ждали Азазеллу.", "我们在等阿扎泽拉。"),
    ("Пол был мокрый.", "地板是湿的。"),
    ("Он подошёл к окну.", "他走到窗前。"),
    ("Княжна улыбнулась.", "公爵小姐笑了。"),
    ("Кот спит на диване.", "猫在长沙发睡觉。"),
    ("Прасковья Федоровна вошла.", "普拉斯科维娅费道罗夫娜进来了。"),
    ("Вы правы.", "你们是对的。"),
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, aligner):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("real-words")))
    add_rows(corpus, aligner, ROWS)
    return corpus


@pytest.mark.parametrize(
    ("q", "headword", "translation"),
    [
        ("роза", "роза", "玫瑰"),
        ("Роза", "Роза", "罗莎"),
        ("стих", "стих", "诗"),
        ("маргарита", "Маргарита", "玛格丽特"),
        ("沙里克夫", "沙里克夫", "Шариков"),
        ("阿扎泽拉", "阿扎泽拉", "Азазелла"),
        ("费道罗夫娜", "费道罗夫娜", "Фёдоровна"),
        ("пол", "пол", "地板"),
        ("подойти", "подойти", "走到"),
        ("княжна", "княжна", "公爵小姐"),
        ("диван", "диван", "长沙发"),
        ("沙发", "沙发", "диван"),
        ("вы", "вы", "你们"),
    ],
)
def test_an_entry_lists_one_whole_word(corpus, q, headword, translation):
    found = search(corpus, q)
    assert (found.entry, [each.text for each in found.translations]) == (headword, [translation])


def test_a_name_is_one_tap_from_the_common_word(corpus):
    assert search(corpus, "роза").headwords == ["роза", "Роза"]
    name = search(corpus, "роза", headword="Роза")
    assert (name.total, name.parts_of_speech) == (1, ["PROPN"])


def test_french_words_are_whole_and_follow_their_translation(corpus_of):
    corpus = corpus_of(
        ("Der Sommer war heiß.", "L'été était chaud."),
        ("Er ist heute krank gewesen.", "Il a été malade aujourd'hui."),
        langs=("de", "fr"),
    )
    listed = [set(entry(corpus, q)) for q in ("Sommer", "heute", "été")]
    assert listed == [{"été"}, {"aujourd'hui"}, {"Sommer"}]


def test_realign_mends_stored_words_and_lists_the_verdicts_that_lost_theirs(tmp_path, aligner):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, [linked("Пол был мокрый.", "地板是湿的。", (0, 2), (2, 2))])
    corpus.index.catch_up()
    ids = [each.id for each in stored_pairs(corpus)]
    for word, translation, seen in ("мокрый", "湿", 0), ("мокрый", "潮湿", 1), ("пол", "湿", 0):
        EntryEditor(corpus, FIRST, "ru", word).rule(translation, Verdict.POSSIBLE, "", seen)
    assert len(list(Pipeline(corpus, aligner).realign())) == 1
    corpus.index.catch_up()
    assert [each.id for each in stored_pairs(corpus)] == ids
    assert entry(corpus, "мокрый") == {"湿": ("possible", 1), "潮湿": ("possible", 0)}
    assert entry(corpus, "пол")["地板"][1] == 1
    assert lost_in(corpus) == ["verdict"]
    history.close(corpus, FIRST.name, 3)
    assert lost_in(corpus) == []
