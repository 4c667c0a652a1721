"""Both engines give the same hits, order, counts and highlights, and those are the right ones."""

from urllib.parse import quote

import pytest
import regex
import urllib3

from diglot_core.corpus import Corpus
from diglot_core.languages import language
from diglot_core.model.pairs import Link, Tier
from diglot_core.model.settings import Settings
from diglot_core.store.backups.backups import Backups
from diglot_core.store.imports import remove
from portal import create_app
from tests.editors import stored_pairs
from tests.support import all_hits, marked, on_engine, search
from tests.synthetic import pair_of, publish, random_pairs

WORDS = ["дом", "дома", "ключами", "стали", "сталь", "ребенок", "и", "слон"]
CHINESE = ["茶", "喝茶", "书", "图书", "圖書館", "的", "𠮷", "馆", "书馆", "孩子的", "茶，", "象"]
PHRASES = ["в доме", "и мир", "ключи стали", "в дом и"]
QUERIES = WORDS + CHINESE + PHRASES
REQUESTS = [
    *(
        f"search?q={quote(q)}&limit=50"
        for q in (
            *("=ключи", "lemma:стать", "кни*", "*ом", "图*", "в * доме", "ключ ~3 дом", "tushu"),
            *("дом & 茶", "дом -> 茶|书", "дом !-> 茶", "дом -> ?", "кни* ~2 и & 书 !-> 的"),
            *('[lemma="дом"] []{0,2} [pos="NOUN"]', '[tag="gent"] within zh: [lemma="茶"]'),
        )
    ),
    "search?q=стали&headword=сталь",
    "search?q=дом&context=Ребёнок в доме",
    "search?q=дом&sort=left&around=1",
    "search?q=茶&sort=right&pinyin=true",
    "search?q=дом&translator=Ли&year=1901..",
    "suggestions?q=к",
    "suggestions?q=图",
    "suggestions?q=tu",
    "corrections?q=клбч",
    "back-translations?q=дом",
    "sentences?q=Ребёнок в доме.",
    "frequencies?q=дом",
    "frequencies?q=дом ~2 и",
    "collocations?q=дом",
    "comparison?q=дом&by=translator&first=Ли&second=汝龙",
    "export?q=茶&format=csv",
    "export?q=дом&format=tmx",
    "corpus",
]


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("seeded")))
    for seed, translator in enumerate(["Ли", "汝龙", "Ли"]):
        about = {"translator": translator, "year": 1900 + seed}
        publish(corpus, random_pairs(seed, 120), f"document {seed}", **about)
        corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module")
def seeded(embedded, search_url):
    return on_engine(embedded, search_url)


@pytest.fixture(scope="module")
def server(embedded, official_url, tmp_path_factory):
    """A copy on three shards, where each count is a sum."""
    folder, file = tmp_path_factory.mktemp("sharded"), tmp_path_factory.mktemp("backup") / "file"
    corpus = Corpus(Settings(folder, official_url, search_shards=3))
    Backups(embedded.settings, embedded.store.database).write(file)
    Backups(corpus.settings, corpus.store.database).restore(file)
    corpus.index.catch_up()
    found = urllib3.request("GET", f"{official_url}/diglot-{corpus.store.id()}/_count").json()
    assert found["_shards"]["successful"] == 3
    return corpus


@pytest.fixture(scope="module")
def clients(embedded, server):
    return [create_app(corpus.settings).test_client() for corpus in (embedded, server)]


@pytest.mark.parametrize("target", REQUESTS)
def test_every_kind_of_request_gets_the_same_answer(clients, target):
    ours, theirs = (client.get(f"/api/v1/{target}") for client in clients)
    assert ours.status_code == theirs.status_code == 200
    assert ours.data == theirs.data
    assert regex.search(r"\p{Cyrillic}|\p{Han}|document 1", ours.text)
    assert not ours.is_json or ours.json.get("total", 1)


@pytest.mark.parametrize("q", QUERIES)
def test_engines_agree(embedded, server, q):
    first = search(embedded, q, limit=7)
    assert search(server, q, limit=7) == first
    assert all_hits(server, q, limit=25) == all_hits(embedded, q)
    for translation in first.translations[:3]:
        narrowed = {"translation": translation.text}
        assert search(server, q, **narrowed) == search(embedded, q, **narrowed)


@pytest.mark.parametrize("q", ["ключ", "мир", "стали", "в честь", "打", "图书", "学习", "世界"])
def test_engines_agree_on_real_links(embedded_sample, sample, q):
    results = search(sample, q, limit=100)
    assert results.total > 3
    assert results == search(embedded_sample, q, limit=100)


@pytest.mark.parametrize("headword", ["дом", "ключ", "сталь", "стать", "ребёнок", "и"])
def test_a_headword_finds_exactly_the_pairs_with_its_forms(seeded, headword):
    expected = {
        stored.id: [(t.start, t.end) for t in stored.pair.sides[0].tokens if t.lemma == headword]
        for stored in stored_pairs(seeded)
    }
    hits = all_hits(seeded, headword, headword=headword)
    assert hits
    assert {hit.id: hit.match.spans for hit in hits} == {k: v for k, v in expected.items() if v}


@pytest.mark.parametrize("q", CHINESE)
def test_chinese_is_found_however_it_was_segmented(seeded, q):
    fold, wanted = language("zh").fold, language("zh").fold(q.rstrip("，"))
    expected = {s.id for s in stored_pairs(seeded) if wanted in fold(s.pair.sides[1].text)}
    hits = all_hits(seeded, q)
    assert {hit.id for hit in hits} == expected
    assert all({fold(word) for word in marked(hit.match)} == {wanted} for hit in hits)


def test_a_phrase_finds_its_words_in_a_row_in_any_form(seeded):
    in_a_row = regex.compile(r"\bв книг")
    expected = {s.id for s in stored_pairs(seeded) if in_a_row.search(s.pair.sides[0].text)}
    assert expected
    assert {hit.id for hit in all_hits(seeded, "в книгах")} == expected


@pytest.mark.parametrize("q", QUERIES)
def test_pages_hold_each_hit_once_with_sure_ones_first(seeded, q):
    results, hits = search(seeded, q), all_hits(seeded, q, limit=17)
    assert results.exact
    assert len({hit.id for hit in hits}) == len(hits) == results.total
    for ordered in hits, results.translations:
        tiers = [list(Tier).index(item.tier) for item in ordered]
        assert tiers == sorted(tiers)
    assert all(bool(hit.translation.spans) == (hit.tier != Tier.UNLINKED) for hit in hits)


@pytest.mark.parametrize("q", ["дома", "стали", "茶", "图书", "в доме", "孩子的"])
def test_every_count_opens_exactly_that_many_examples(seeded, q):
    translations = search(seeded, q).translations
    assert translations
    for translation in translations:
        narrowed = search(seeded, q, translation=translation.text, limit=1000)
        assert narrowed.total == len(narrowed.hits) == translation.count
        assert narrowed.translations == translations


def test_whole_words_come_before_pieces_and_repeats_come_last(tmp_path, search_url):
    corpus = Corpus(Settings(tmp_path, search_url=search_url))
    whole, inside = pair_of("Книги.", "图书。"), pair_of("Библиотека.", "图书馆。")
    publish(corpus, [inside, whole], "first")
    second = publish(corpus, [whole], "second")
    corpus.index.catch_up()
    assert [hit.match.text for hit in all_hits(corpus, "图书")] == ["图书。", "图书馆。", "图书。"]

    remove(corpus.store.database, corpus.store.document("first").id)
    publish(corpus, [inside], "third")
    corpus.index.catch_up()
    hits = all_hits(corpus, "图书")
    assert [hit.match.text for hit in hits] == ["图书。", "图书馆。"]
    assert hits[0].document.id == second
    assert [(form.text, form.count) for form in search(corpus, "книга").forms] == [("книги", 1)]


def test_counts_and_pages_go_past_ten_thousand(tmp_path, search_url):
    corpus = Corpus(Settings(tmp_path, search_url=search_url))
    link = Link(0, 0, 0.99, 0.95)
    publish(corpus, [pair_of(f"Дом {n}", f"房子{n}", link) for n in range(10_050)])
    corpus.index.catch_up()
    results = search(corpus, "дом")
    assert (results.total, results.exact, results.translations[0].count) == (10_050, True, 10_050)
    assert len({hit.match.text for hit in all_hits(corpus, "дом")}) == 10_050


@pytest.mark.parametrize(
    "q", ["<b>дом</b>", '"дом"', "дом OR мир", "дом%", "a.b\\", "3.5", "д" * 150]
)
def test_a_query_is_only_text(seeded, embedded, q):
    assert search(seeded, q) == search(embedded, q)
