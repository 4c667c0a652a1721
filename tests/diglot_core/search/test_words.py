"""Lookups as a student would judge them, on real links."""

import pytest

from diglot_core.corpus import Corpus
from diglot_core.exports.dictionary import definitions
from diglot_core.model.errors import EmptyCorpusError, QueryError
from diglot_core.model.pairs import Tier
from diglot_core.model.settings import Settings
from tests.support import add_rows, all_hits, marked, search

CASES = [
    ("Я \u200b люблю мо\u00adре", "我爱大海"),
    ("Он открыл\r\nокно.", "他打开了窗\r\n户。"),
    ("Он написал два редких знака.", "他写了𪚥和𠔻"),
    ("Ребёнок спит.", "孩子在睡觉。"),
    ("Ребенок плачет.", "孩子在哭。"),
    ("Желаю вам счастья.", "祝您幸福。"),
    ("Нож из стали.", "刀是钢做的。"),
    ("Они стали друзьями.", "他们成为了朋友。"),
    ("Он читает в библиотеке.", "他在图书馆看书"),
    ("Это мои книги.", "这些是我的图书。"),
    ("Мы учим китайский.", "我們學習漢語"),
    ("Она с улыбкой читает классику.", "她笑著讀名著"),
    ("Ёсида любит пить чай.", "𠮷田爱喝茶。"),
    ("Длина стола 120 см.", "桌子长120厘米。"),
    ("Мой дорогой друг!", "我亲爱的朋友！"),
    ("Эта дорога очень длинная.", "这条路很长。"),
    ("В руке у него был ключ.", "他手里有一把钥匙。"),
    ("Мост стоил 300 миллионов долларов.", "这座桥花了3亿美元。"),
    ("Спасибо!", "谢谢！"),
    ("Пришёл полицейский.", "警察来了。"),
    ("Правительство Китая ответило.", "中国政府作出了回应。"),
]


@pytest.fixture(scope="module")
def cases(tmp_path_factory, aligner, search_url):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("cases"), search_url=search_url))
    add_rows(corpus, aligner, CASES)
    return corpus


def sure(results):
    return [translation.text for translation in results.translations if translation.tier == "sure"]


@pytest.mark.parametrize(
    ("q", "match", "translation"),
    [
        ("море", "мо\u00adре", "大海"),
        ("窗户", "窗\r\n户", "окно"),
        ("счастье", "счастья", "幸福"),
        ("сталь", "стали", "钢"),
        ("стать", "стали", "成为"),
        ("学习", "學習", "учим"),
        ("漢語", "漢語", "китайский"),
        ("汉语", "漢語", "китайский"),
        ("茶", "茶", "чай"),
        ("чай", "чай", "茶"),
        ("дорога", "дорога", "路"),
        ("рука", "руке", "手"),
        ("правительство", "Правительство", "政府"),
        ("Китай", "Китая", "中国"),
        ("доллар", "долларов", "美元"),
    ],
)
def test_one_pair_is_found_and_marked_on_both_sides(cases, q, match, translation):
    (hit,) = search(cases, q).hits
    assert (marked(hit.match), marked(hit.translation)) == ([match], [translation])


@pytest.mark.parametrize(
    ("q", "written"), [("笑着", "笑著"), ("名著", "名著"), ("𪚥", "𪚥"), ("𠔻", "𠔻")]
)
def test_chinese_is_shown_as_written(cases, q, written):
    (hit,) = search(cases, q).hits
    assert marked(hit.match) == [written]


def test_no_sure_hit_rests_on_an_unknown_character(cases):
    assert all(hit.tier != Tier.SURE for q in "𪚥𠔻" for hit in search(cases, q).hits)


def test_spelling_does_not_change_the_hits(cases):
    plain, *others = (search(cases, q) for q in ("ребенок", "Ребёнок", "ребё\u0301нок", "ДЕТЕЙ"))
    assert plain.total == 2
    assert plain.headwords == ["ребёнок"]
    assert all(results.hits == plain.hits for results in others)


def test_an_abbreviation_is_not_a_form_of_a_verb(cases):
    assert search(cases, "смотреть").total == 0
    assert search(cases, "см").total == 1


def test_a_match_inside_a_word_comes_after_whole_words(cases):
    results = search(cases, "图书")
    assert [hit.match.text for hit in results.hits] == ["这些是我的图书。", "他在图书馆看书"]
    assert [t.text for t in results.translations] == ["книга"]


def test_a_particle_is_only_attached(cases):
    (hit,) = search(cases, "открыть").hits
    assert (marked(hit.translation), marked(hit.translation, "attached")) == (["打开"], ["了"])


@pytest.mark.parametrize(
    ("q", "senses"),
    [
        ("ключ", {"钥匙", "扳手", "密钥"}),
        ("мир", {"世界", "和平"}),
        ("язык", {"语言", "舌头"}),
        ("打", {"бить", "играть", "печатать"}),
        ("железные дороги", {"铁路"}),
        ("铁路", {"железная дорога"}),
    ],
)
def test_each_sense_is_a_sure_translation(sample, q, senses):
    assert senses <= set(sure(search(sample, q)))


def test_a_name_is_only_a_possible_translation_of_a_pronoun(sample):
    assert sure(search(sample, "她")) == ["она"]
    assert sure(search(sample, "она")) == ["她"]


def test_every_word_of_the_sample_is_found_as_it_is_written(embedded_sample):
    (stored, *_) = embedded_sample.store.documents()
    for pair in list(embedded_sample.store.pairs_of(stored))[::9]:
        for number, side in enumerate(pair.pair.sides):
            for token in (token for token in side.tokens if token.is_word):
                form, asked = side.form(token), {"side": str(number)}
                assert token.lemma in search(embedded_sample, form, **asked).headwords or number
                hits = all_hits(embedded_sample, form, headword=token.lemma, **asked)
                assert pair.id in {hit.id for hit in hits}, side.form(token)


def test_other_language_pairs_work(corpus_of):
    corpus = corpus_of(
        ("The keys are on the table.", "Die Schlüssel liegen auf dem Tisch."),
        ("I lost my key.", "Ich habe meinen Schlüssel verloren."),
        langs=("en", "de"),
    )
    assert [(t.text, t.count) for t in search(corpus, "KEY").translations] == [("Schlüssel", 2)]
    assert search(corpus, "schlüssel").side == "de"


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"q": "?!"}, "no word"),
        ({"q": "я" * 201}, "200"),
        ({"q": "дом", "side": "fr"}, "ru or zh"),
        ({"q": "дом", "cursor": "later"}, "cursor"),
        ({"q": "дом", "limit": "-1"}, "limit"),
        ({"q": ""}, "word or phrase"),
    ],
)
def test_a_bad_search_names_its_cause(embedded_sample, parameters, cause):
    with pytest.raises(QueryError, match=cause):
        search(embedded_sample, **parameters)


def test_a_search_before_any_add_says_what_to_do_and_writes_nothing(tmp_path):
    with pytest.raises(EmptyCorpusError, match="diglot add"):
        search(Corpus(Settings(tmp_path / "new")), "дом")
    assert not (tmp_path / "new").exists()


def test_a_german_noun_stays_apart_from_its_verb_and_keeps_its_capital(corpus_of):
    corpus = corpus_of(
        ("Der Gipfel ist hoch.", "The summit is high."),
        ("Die Feier gipfelte in einem Tanz.", "The party culminated in a dance."),
        langs=("de", "en"),
    )
    assert [search(corpus, q).total for q in ("Gipfel", "gipfel", "gipfeln")] == [1, 1, 1]
    assert search(corpus, "is high").translations[0].text == "ist hoch"
    assert search(corpus, "the summit").translations[0].text == "der Gipfel"


@pytest.mark.parametrize(
    ("q", "pos"), [("谢谢", "X"), ("警察", "X"), ("钥匙", "NOUN"), ("打开", "VERB")]
)
def test_a_part_of_speech_that_the_translations_deny_is_left_out(cases, q, pos):
    assert (search(cases, q).parts_of_speech or ["X"]) == [pos]
    exported = definitions(cases, 1, cases.store.documents())
    assert {each.pos for each in exported if each.headword == q} == {pos}
