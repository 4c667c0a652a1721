"""Typed pinyin, characters with several readings, and corrections, on each engine."""

import pytest
from lxml import html

from diglot_core.corpus import Corpus
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Link
from diglot_core.model.schemas import TypedQuery
from diglot_core.model.settings import Settings
from diglot_core.search.corrections import did_you_mean
from portal import create_app
from tests.support import marked, on_engine, search
from tests.synthetic import pair_of, publish

# Model-written. Each ends with a Russian and a Chinese lemma to link.
ROWS = """\
Дорога длинная.|路很长。|длинный|长
Длинный день.|长的一天。|длинный|长
Ночь длинная.|夜太长。|длинный|长
Трава растёт.|草在长。|расти|长
Дерево растёт быстро, а его тень длинная.|树长得快，影子很长。|расти|长
Он ещё спит.|他还在睡。|ещё|还
Я ещё здесь.|我还在这里。|ещё|还
Завтра верну.|明天还。|вернуть|还
Банк закрыт.|银行关门了。|банк|银行
Так можно.|这样也行。|можно|行
Где мой друг?|我的朋友在哪儿？|где|哪儿
Не знаю, спасибо.|不知道，谢谢。|спасибо|谢谢
Учиться хорошо, потому что интересно.|学习很好，因为有趣。|учиться|学习
До свидания, я их жду в зале B.|再见，我在B厅等他们。|ждать|等
Замок открыт.|锁开了。|замок|锁
Замок сломан.|锁坏了。|замок|锁
Замок большой.|城堡很大。|замок|城堡
Замок старый.|城堡很老。|замок|城堡"""


def linked(row):
    *texts, left, right = row.split("|")
    sides = pair_of(*texts).sides
    ends = ([t.lemma for t in s.tokens].index(w) for s, w in zip(sides, (left, right), strict=True))
    return pair_of(*texts, Link(*ends, 0.999, 0.9))


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("readings")))
    publish(corpus, [linked(row) for row in ROWS.splitlines()])
    corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module")
def corpus(embedded, search_url):
    return on_engine(embedded, search_url)


def test_an_entry_is_divided_by_reading(corpus):
    results = search(corpus, "长")
    assert {t.text: t.reading for t in results.translations} == {
        "длинный": "cháng",
        "расти": "zhǎng",
    }
    assert [(each.text, each.count) for each in results.readings] == [("cháng", 4), ("zhǎng", 2)]
    for reading in results.readings:
        assert search(corpus, "长", reading=reading.text).total == reading.count
    growing = search(corpus, "長", reading="zhang3", pinyin=True)
    assert [t.text for t in growing.translations] == ["расти"]
    for hit in growing.hits:
        assert [dict(hit.match.pinyin)[span] for span in hit.match.spans] == ["zhǎng"]
    with pytest.raises(QueryError, match="not one of"):
        search(corpus, "长", reading="duǎn")


def test_typed_pinyin_finds_the_word_in_that_reading(corpus):
    for typed, word, total in (
        ("háng", "行", 1), ("huán", "还", 1), ("zhǎng", "长", 2), ("hai", "还", 2),
        ("nǎr", "哪儿", 1), ("nar3", "哪儿", 1), ("naer", "哪儿", 1), ("buzhidao", "不知道", 1),
        ("xie4xie5", "谢谢", 1), ("xie4xie4", "谢谢", 1), ("xue2/xi2", "学习", 1),
    ):  # fmt: skip
        results = search(corpus, typed)
        assert (results.read_as, results.total) == (word, total), typed
    assert search(corpus, "háng").hits[0].match.text == "银行关门了。"


def test_the_sentence_picks_the_reading(corpus):
    returning = search(corpus, "还", context="我明天还你钱。")
    assert (returning.reading, marked(returning.hits[0].translation)) == ("huán", ["верну"])
    twice = "我还没吃饭，明天还你钱。"
    assert [search(corpus, "还", context=twice, at=at).reading for at in (1, 8)] == ["hái", "huán"]


def test_did_you_mean(corpus):
    for typed, meant in (
        ("pengyuo", "朋友"), ("потомучто", "потому что"), ("досвидания", "до свидания"),
        ("харашо", "хорошо"), ("спосиба", "спасибо"), ("за втра", "завтра"), ("b[", "их"),
    ):  # fmt: skip
        assert did_you_mean(corpus, TypedQuery(typed))[0].text == meant


@pytest.fixture(scope="module")
def texts_on(embedded):
    client = create_app(embedded.settings).test_client()

    def texts(selector, **query):
        page = html.fromstring(client.get("/search", query_string=query).text)
        return [each.text_content().replace("\u0301", "+") for each in page.cssselect(selector)]

    return texts


def test_the_page_shows_readings_and_stress(texts_on):
    senses = "li.reading, .sure .sense b"
    assert texts_on(".head .pinyin", q="长") == ["cháng, zhǎng"]
    assert texts_on(senses, q="长") == ["cháng", "дли+нный", "zhǎng", "расти+"]
    assert texts_on(".head .pinyin", q="zhǎng") == ["zhǎng"]
    assert texts_on("h1, .sense .pinyin", q="расти") == ["расти+", "zhǎng"]
    assert texts_on("h1", q="замок") == ["замок"]
    assert sorted(texts_on("li.reading", q="замок")) == ["за+мок", "замо+к"]
    assert texts_on(".sense b", q="锁") == ["замо+к"]
    assert texts_on(".hit .translation mark", q="城堡", stress=1) == ["За+мок"] * 2
    assert texts_on(".hit rt", q="哪儿", pinyin=1) == ["wǒ", "de", "péngyou", "zài", "nǎr"]


def test_russian_on_english_keys_gets_no_junk_entry(texts_on):
    assert texts_on(".corrections a", q="b[") == ["их"]
    assert texts_on(".corrections a", q="b") == []
