import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diglot_core.concordance.form import QueryForm
from diglot_core.corpus import Corpus
from diglot_core.model.errors import QueryError
from diglot_core.model.settings import Settings
from diglot_core.query import parse_query
from diglot_core.query.tree import QuerySyntaxError
from diglot_core.search.matching import budget
from tests.support import search
from tests.synthetic import pair_of, publish

PIECES = [
    *'[]()"|&!*?+.\\~= ', "[word=", '[lemma="', '"]', '[pos="NOUN"]', "[]", "{0,2}", "{", "->",
    "дом", "茶", " within ", " ~ ", " & ", "lemma:", "\0", "(?", "？", "zh:",
]  # fmt: skip


@pytest.mark.parametrize(
    "q",
    ['"дом"', "дом, мир", "(дом)", "[дом]", "Где ключ?", "AT&T", "a=b", "好~", "дом OR мир", "5%"],
)
def test_ordinary_text_is_text(q):
    assert parse_query(q, "simple").is_plain


@pytest.mark.parametrize(
    ("mode", "pointed"),
    [
        ("simple", "▶*"),
        ("simple", "дом &▶"),
        ("simple", "▶-> 家"),
        ("simple", "дом ->▶"),
        ("simple", "дом -> 家 ▶-> 茶"),
        ("simple", "дом ~▶99 мир"),
        ("simple", "дом ▶а*б*в*г*д*е"),
        ("simple", '[lemma="дом"▶'),
        ("simple", "[lemma=▶дом]"),
        ("cql", "▶дом"),
        ("cql", '1:"а" [] & 1.lemma = ▶2.lemma'),
        ("cql", '(meet "а" "б" ▶3 -3)'),
        ("simple", 'дом ~2 [▶lema="дом"]'),
        ("cql", "▶[]"),
        ("cql", '▶[pos="NOUN"]?'),
        ("cql", "[]▶{0,999}"),
        ("cql", '"а" ([]{0,20})▶{0,20}'),
        ("cql", '[lemma=▶"дом]'),
        ("cql", '[▶lema="дом"]'),
        ("cql", '[pos="▶NOUM"]'),
        ("cql", '[word="до(м▶"]'),
        ("cql", '[word="(а▶{999}){999}"]'),
        ("cql", '[word="а▶(?R)"]'),
    ],
)
def test_an_error_points_at_its_place(mode, pointed):
    with pytest.raises(QuerySyntaxError) as raised:
        parse_query(pointed.replace("▶", ""), mode)
    assert raised.value.position == pointed.index("▶")
    assert str(raised.value).endswith(pointed)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["simple", "cql"]))
def test_any_query_is_answered_or_explained(embedded, pieces, mode):
    for q in "".join(pieces), f'[word="{"".join(pieces)}"]':
        with suppress(QueryError):
            search(embedded, q, mode=mode, limit=1, document="first")


def test_a_pathological_pattern_is_stopped(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, [pair_of("а" * 80 + "б", "啊")])
    corpus.index.catch_up()
    start = time.process_time()
    with pytest.raises(QueryError, match="too costly"):
        search(corpus, '[word="(а|аа|.)+(а|.)+\\1[^б]"]')
    assert time.process_time() - start < budget.MAX_SECONDS


def test_a_query_with_too_many_places_is_refused_whole(embedded, monkeypatch):
    monkeypatch.setattr(budget, "MAX_PLACES", 5)
    with pytest.raises(QueryError, match="too many places"):
        search(embedded, "дом*")


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("ключ ！-> 茶", "ключ !-> 茶"),
        ("ключ ! -> 茶", "ключ !-> 茶"),
        ("ключ ＆ 茶", "ключ & 茶"),
        ("ключ&茶", "ключ & 茶"),
        ("ключ~3 дом", "ключ ~3 дом"),
        ("ключ !-> 茶, 的、家", "ключ !-> 茶|的|家"),
        ('"клю.*"', "клю*"),
        ("клю.*", "клю*"),
        ('"茶|家"', '[word="茶|家"]'),
        ("чай|мир", '[lemma="чай|мир"]'),
        ("=孩子的", "孩子的"),
    ],
)
def test_a_slip_is_understood(embedded, slip, meant):
    found = [{hit.id for hit in search(embedded, q, limit=1000).hits} for q in (slip, meant)]
    assert found[0] == found[1] != set()


@pytest.mark.parametrize(
    ("q", "message"), [("ключ !-> 猫", "not among the translations"), ('[tag="genitive"]', "gent")]
)
def test_a_slip_is_pointed_out(embedded, q, message):
    with pytest.raises(QueryError, match=message):
        search(embedded, q)


@pytest.mark.parametrize("q", ['[pos="NOUN"] -> "茶"', '[pos="NOUN"] within zh: [pos="NOUN"]'])
def test_the_other_parts_tell_the_side(embedded, q):
    assert search(embedded, q).side == "ru"


def test_a_slow_scan_is_stopped(embedded, monkeypatch):
    monkeypatch.setattr(budget, "MAX_SECONDS", -1)
    with pytest.raises(QueryError, match="was stopped"):
        search(embedded, "дом*")


@pytest.mark.parametrize("year", ["soon", "..", "1900..1950..", "2015..2010", "19000"])
def test_a_bad_year_is_explained(embedded, year):
    with pytest.raises(QueryError, match="year"):
        search(embedded, "дом", year=year)


@pytest.mark.parametrize(
    ("filled", "q"),
    [
        ({"word": "в доме", "shape": "exact"}, "=в =доме"),
        ({"word": "говор", "shape": "starts", "near": "тихо", "distance": 2}, "говор* ~2 тихо"),
        ({"word": "ключ", "opposite": "门", "translated": "钥匙"}, "ключ & 门 -> 钥匙"),
        ({"word": "ключ", "link": "not_as", "translated": "钥匙"}, "ключ !-> 钥匙"),
        ({"word": "不可能", "shape": "exact"}, "不可能"),
        ({"word": "ключ", "link": "none"}, "ключ -> ?"),
    ],
)
def test_the_form_writes_the_syntax(filled, q):
    assert QueryForm.parse(filled).query() == q


def test_a_latin_name_is_on_the_side_of_the_word_that_it_is_near(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, [pair_of("NHS не ответила.", "NHS没有回答。"), pair_of("Служба.", "NHS。")])
    corpus.index.catch_up()
    assert [search(corpus, q).side for q in ("NHS ~3 не", "NHS ~3 回答")] == ["ru", "zh"]
