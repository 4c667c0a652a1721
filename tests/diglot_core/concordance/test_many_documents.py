"""More documents than a server's request or a page can name, at a small scale."""

from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import html

from diglot_core.corpus import Corpus
from diglot_core.index.engines import elastic_bodies
from diglot_core.model.settings import Settings
from portal import create_app
from portal.pages import concordance
from tests.editors import linked
from tests.support import all_hits, on_engine, search
from tests.synthetic import publish

NUMBERS = range(36)
GENRES = "news", "letter", "news"


def year_of(number):
    return 1900 + number % 12 * (number % 2 + 1)


def has_word(number):
    return number % 4 > 0


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("many")))
    for n in NUMBERS:
        russian, chinese = ("Дом", "楼" if n % 2 else "家") if has_word(n) else ("Чай", "茶")
        pair = linked(f"{russian} {n}.", f"{chinese}{n}。", (0, 0))
        publish(corpus, [pair], f"text {n}", genre=GENRES[n % 3], year=year_of(n))
    corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module", params=["embedded", "server"])
def corpus(request, embedded):
    url = request.getfixturevalue("server_url") if request.param == "server" else None
    return on_engine(embedded, url)


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(elastic_bodies, "_MAX_TERMS", 5)
    monkeypatch.setattr(concordance, "MOST_LISTED", 25)


def page(corpus, address):
    return html.fromstring(create_app(corpus.settings).test_client().get(address).text)


def test_a_filter_keeps_all_its_documents(corpus):
    wanted = [n for n in NUMBERS if has_word(n) and GENRES[n % 3] == "news"]
    results = search(corpus, "дом", genre="news", limit=100)
    assert {hit.document.title for hit in results.hits} == {f"text {n}" for n in wanted}
    assert {t.text: t.count for t in results.translations} == Counter(
        "楼" if n % 2 else "家" for n in wanted
    )
    assert [(form.text, form.count) for form in results.forms] == [("дом", len(wanted))]


def test_frequencies_count_every_document(corpus):
    by = create_app(corpus.settings).test_client().get("/api/v1/frequencies?q=дом").json["by"]
    counts = {row["name"]: row["count"] for row in by["document"]}
    assert counts == {f"text {n}": has_word(n) for n in NUMBERS}


def test_each_bar_of_the_chart_opens_its_examples(corpus):
    bars = page(corpus, "/frequency?q=дом&genre=news").xpath("//figure//li/a")
    years = sorted({year_of(n) for n in NUMBERS if GENRES[n % 3] == "news"})
    assert [int(bar.findtext("span")) for bar in bars] == years
    for bar, year, before in zip(bars, years, years[:1] + years, strict=False):
        own = [n for n in NUMBERS if year_of(n) == year and GENRES[n % 3] == "news"]
        count = sum(map(has_word, own))
        assert len(all_hits(corpus, **dict(parse_qsl(urlsplit(bar.get("href")).query)))) == count
        assert bar.get("aria-label").endswith(f"Examples: {count}.")
        assert float(bar.find("svg/rect").get("height")[:-1]) == round(100 * count / len(own), 1)
        assert (bar.getparent().get("class") == "after-gap") == (year > before + 1)


def test_one_year_or_no_hit_makes_no_chart(embedded):
    for query in "дом&year=1902", "слон":
        assert not page(embedded, f"/frequency?q={query}").xpath("//figure")


def test_pages_list_only_so_many_documents(embedded):
    everything = page(embedded, "/frequency?q=дом&all=1")
    assert len(everything.xpath("//a[starts-with(., 'text ')]")) == 25
    assert "1–25 of 36" in everything.text_content()
    compared = page(embedded, "/compare?q=дом&by=document&second=text 8")
    assert len(compared.xpath("//select[@name='first']/option")) == 25
    assert compared.xpath("//select[@name='second']/option[@selected]/text()") == ["text 8 (0)"]
