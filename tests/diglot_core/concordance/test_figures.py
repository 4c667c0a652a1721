"""Every figure in every view opens exactly that many examples."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import html

from diglot_core.concordance import neighbours
from diglot_core.corpus import Corpus
from diglot_core.index.columns import files, reading
from diglot_core.model.settings import Settings
from diglot_core.search.matching import blocks, hit_set, listing, orders
from portal import create_app
from tests.support import all_hits
from tests.synthetic import publish, random_pairs

SEARCHES = [
    "q=стали",
    "q=дом !-> 茶&genre=talk",
    "q=茶",
    "q=书&place=compounds",
    "q=дом&translation=茶",
    'q=[pos="NOUN"] [pos="NOUN"]&side=ru&document=a&document=b',
]
VIEWS = "frequency?", "collocations?window=2&", "collocations?direction=left&pos=NOUN&", "compare?"
PAGES = [view + q for view in VIEWS for q in SEARCHES]
PAGES += ["words?", "words?side=zh&by=word&pos=NOUN&genre=talk&keywords=true"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("figures")))
    about = {"a": {"genre": "Talk", "year": 1990}, "b": {"genre": "talk", "author": "Ли"}, "c": {}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_SMALL", 0)  # so that each document has a segment
        for seed, (title, details) in enumerate(about.items()):
            publish(corpus, random_pairs(seed, 90 - 35 * seed), title, **details)
            corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module")
def client(corpus):
    return create_app(corpus.settings).test_client()


def table_links(client, page):
    reply = client.get(f"/{page}")
    assert reply.status_code == 200
    return html.fromstring(reply.text).xpath("//table//a[contains(@href, '/search?')]")


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_opens_its_examples(corpus, client, page):
    links = table_links(client, page)
    assert links or "translation=" in page  # too few pairs for some windows
    for link in links:
        beside = link.xpath("ancestor::tr/td[@class='count'][not(contains(., '.'))]")
        is_figure = link.getparent().tag != "th"
        figure = int((link if is_figure else beside[0]).text_content())
        parameters = dict(parse_qsl(urlsplit(link.get("href")).query))
        assert len(all_hits(corpus, **parameters)) == figure, parameters


@pytest.mark.parametrize("choice", ["", "start=3&limit=4", "side=zh&genre=talk&keywords=true"])
def test_a_word_list_is_the_same_when_counted_in_parts(client, monkeypatch, choice):
    at_once = client.get(f"/api/v1/words?{choice}").json
    monkeypatch.setattr(reading, "_PART", 5)
    assert len(at_once["words"]) > 3
    assert client.get(f"/api/v1/words?{choice}").json == at_once


def test_values_that_differ_in_case_are_one_row(client):
    rows = client.get("/api/v1/frequencies?q=дом").json["by"]["genre"]
    assert [(row["name"], row["value"]) for row in rows] == [("Talk", "Talk"), ("", "(none)")]


def test_a_comparison_follows_the_filters(client):
    compared = client.get("/api/v1/comparison?q=дом&by=document&first=a&second=c&genre=talk").json
    assert [column["name"] for column in compared["columns"]] == ["a", "b"]


def test_lines_say_where_they_are_and_the_box_keeps_the_settings(client):
    total = client.get("/api/v1/search?q=дом&genre=talk").json["total"]
    page = html.fromstring(client.get("/search?q=дом&view=lines&genre=talk&limit=5&start=5").text)
    assert f"6–10 of {total}" in page.text_content()
    before, after = (page.find(f".//a[@rel='{way}']").get("href") for way in ("prev", "next"))
    assert ("start" in before, "start=10" in after) == (False, True)
    assert dict(page.forms[0].fields) == {"q": "дом", "view": "lines", "genre": "talk"}


WHOLE_REPLIES = [
    "search?limit=7&",
    "search?sort=left&start=9&limit=5&",
    "search?sort=translation&limit=5&",
    "search?sort=random&seed=3&",
    "search?start=11&limit=6&",
    "search?context=Мы+стали+пить+чай+дома&limit=40&",
    "frequencies?",
    "collocations?",
    "collocations?measure=mi&pos=NOUN&direction=right&",
]
MORE_SEARCHES = [
    "q=дом ~3 стали",
    "q=дом %26 茶",
    "q=д* -> 茶",
    "q=дом !-> слон",
    'q=[pos!="X"] -> [pos="NOUN"]&side=zh',
    'q=<s/> containing [lemma="дом"]',
    "q=д*&match_word=дома",
    "q=д*&document=c",
]


def in_small_blocks(monkeypatch, places):
    monkeypatch.setattr(blocks, "BLOCK_PLACES", places)
    monkeypatch.setattr(blocks, "_SCATTERED_PAIRS", 25)
    monkeypatch.setattr(hit_set, "_MOST_KEPT", 20)
    monkeypatch.setattr(hit_set, "_SHORTLIST", 3)
    monkeypatch.setattr(neighbours, "_MOST_KEPT", 60)
    monkeypatch.setattr(orders, "_BATCH", 9)


@pytest.mark.parametrize("search", SEARCHES + MORE_SEARCHES)
def test_every_view_is_the_same_when_found_in_blocks(client, monkeypatch, search):
    addresses = [f"/api/v1/{view}{search}" for view in WHOLE_REPLIES]
    addresses += [f"/api/v1/export?{way}&{search}" for way in ("", "sample=9", "sort=right")]

    def replies():
        found = [client.get(address) for address in addresses]
        if cursor := found[0].json.get("next"):
            found.append(client.get(f"{addresses[0]}&cursor={cursor}"))
        return [(each.status_code, each.json or each.text) for each in found]

    at_once = replies()
    assert {status for status, _ in at_once} == {400 if "слон" in search else 200}
    for places in 15, 70:
        in_small_blocks(monkeypatch, places)
        assert replies() == at_once


def test_too_many_translations_are_counted_over_all_blocks(client, monkeypatch):
    address = '/api/v1/search?q=[pos="NOUN"]&side=ru'
    monkeypatch.setattr(listing, "MAX_LISTED", len(client.get(address).json["translations"]) - 1)
    at_once = client.get(address).json
    in_small_blocks(monkeypatch, 15)
    assert (client.get(address).json, at_once["translations"]) == (at_once, [])
