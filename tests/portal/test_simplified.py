"""A student in a corpus of one language, in Chromium."""

import html
import re

import pytest
from playwright.sync_api import expect

from diglot_core.levels import Level, LevelList, level_list_store
from diglot_core.model.settings import Settings
from tests.portal.accessibility import assert_accessible
from tests.simplified import SIMPLE, simplified_corpus


@pytest.fixture(scope="module")
def simplified(tmp_path_factory):
    corpus = simplified_corpus(Settings(tmp_path_factory.mktemp("simplified")))
    words = {"смотреть": Level(1, "A1"), "глядеть": Level(3, "B1")}
    level_list_store(corpus.store.database).put("ru", LevelList("list", words))
    return corpus


@pytest.fixture(scope="module")
def live_url(serving, simplified):
    with serving(simplified.settings.folder) as url:
        yield url


def test_the_chosen_side_stays_chosen(open_page):
    page = open_page()
    page.goto("/")
    side, box = page.get_by_label("Side to search"), page.locator("#q")
    side.select_option(label="Simplified")
    box.fill("смот")
    page.locator("#suggestions li", has_text="глядеть").click()
    expect(page.locator(".replacements")).to_have_text("Stands for:")
    expect(page.locator(".match").first).to_have_attribute("data-side", "Simplified")
    page.get_by_role("link", name="Lines").click()
    expect(side).to_have_value(SIMPLE)
    assert f"side={SIMPLE}" in page.get_by_role("link", name="XLSX").get_attribute("href")
    page.get_by_role("link", name="Examples", exact=True).click()  # a new word keeps the view

    box.fill("взирать")
    box.press("Enter")
    page.get_by_role("link", name="Original, 1 example").click()
    expect(side).to_have_value("ru")
    box.fill("глядели")
    box.press("Enter")
    expect(page.locator(".changes .count")).to_have_text(["1", "2", "1"])
    expect(page.locator(".sense")).to_have_text(["смотре\u0301ть"])
    page.get_by_role("link", name="Dropped").click()
    expect(page.locator(".match")).to_have_text(["Старик молчал и глядел."])


def test_from_the_list_to_its_examples(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_role("link", name="Substitutions", exact=True).click()
    expect(page.locator(".substitutions li").last).to_contain_text("Мы купили <b>хлеб.")
    page.get_by_label("Show").select_option("simpler")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".substitutions li")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 3
    page.get_by_role("link", name="Examples: 2 of 4").click()
    expect(page.locator(".hit")).to_have_count(2)


@pytest.mark.parametrize(
    ("path", "scheme", "width"),
    [
        ("/wordlist?lang=ru", "dark", 340),
        ("/wordlist", "light", 1280),
        ("/search?q=глядеть&lang=ru&easy=1", "light", 340),
        ("/?lang=zh", "dark", 760),
    ],
)
def test_pages_are_accessible_and_fit(open_page, path, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(path)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert_accessible(page)


def test_a_collocation_of_kept_uses_leads_to_its_examples(client_of, simplified):
    ours = client_of(simplified)
    page = ours.get("/collocations?q=на&change=kept").text
    links = re.findall(r'href="(/search[^"]*lemma[^"]*)"', page)
    assert {ours.get(html.unescape(link)).status_code for link in links} == {200}


def test_every_page_opens_and_odd_input_is_answered_or_refused(client_of, simplified, client):
    ours = client_of(simplified)
    for path in "help", "advanced", "sentence", "frequency", "collocations", "compare":
        assert ours.get(f"/{path}?q=глядеть").status_code == 200
    for path in "/wordlist", "/api/v1/wordlist", "/api/v1/wordlist/export", "/search":
        for name in "word", "show", "sort", "start", "limit", "format", "change", "side":
            for text in "<b>", "\0", "-1", "9" * 30, " ", "я" * 201:
                reply = ours.get(path, query_string={"q": "глядеть", name: text})
                assert reply.status_code in (200, 400)
    assert client.get("/wordlist").status_code == 404
    assert "Side to search" not in client.get("/").text
