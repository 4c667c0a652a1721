"""Several translations of one work, on the pages."""

from urllib.parse import urljoin

import pytest
from lxml import html
from playwright.sync_api import expect

from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Account
from tests.editors import add_accounts, sign_in
from tests.works import id_by, story_corpus


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return story_corpus(Settings(tmp_path_factory.mktemp("story")))


def page_of(client, path):
    return html.fromstring(client.get(path).text)


def test_versions_are_named_and_marked_and_not_repeated_on_a_page(client_of, story):
    page = page_of(client_of(story), "/search?q=сосна")
    first, *later = page.xpath("//section[@class='examples']//li[contains(@class, 'hit')]")
    names = [first.find(".//cite").text_content(), *first.xpath("div/div/a[@class='note']/text()")]
    assert sorted(name.split("tr. ")[1] for name in names) == ["Анна", "Борис", "Вера"]
    assert first.xpath(".//p[@lang='zh']/mark//text()") == ["松树"] * 3
    assert [len(hit.xpath(".//details/div[@class='version']")) for hit in later] == [2, 2]


@pytest.mark.parametrize("path", ["/frequency?q=дом", "/words?side=ru&limit=3"])
def test_a_row_opens_as_many_examples_as_it_counts(client_of, story, path):
    client = client_of(story)
    rows = page_of(client, path).xpath("//tbody/tr")
    assert rows
    for row in rows:
        count = row.xpath("td[@class='count']/text()")[-1 if "frequency" in path else 0]
        opened = page_of(client, urljoin(path, row.xpath("th/a/@href")[0]))
        assert opened.get_element_by_id("examples").text_content().split()[0] == count


def test_a_visitor_gets_only_the_translations_that_they_may(client_of, tmp_path):
    corpus = story_corpus(Settings(tmp_path), Борис="excerpts", Вера="members")
    add_accounts(corpus, Account("reader", AccountRole.READER))
    client = client_of(corpus)
    client.environ_base["REMOTE_ADDR"] = "192.0.2.1"

    def shown():
        (hit,) = client.get("/api/v1/search?q=ключ&translator=Анна").json["hits"]
        asked = f"document={id_by(corpus, 'Анна')}&beside={id_by(corpus, 'Борис')}"
        book = client.get(f"/api/v1/book?{asked}").json
        counted = client.get("/api/v1/frequencies?q=ключ").json["overall"]["count"]
        assert counted == client.get("/api/v1/search?q=ключ&once=1").json["total"] == 1
        return [each["document"]["translator"] for each in hit["versions"]], len(book["beside"])

    assert shown() == (["Борис"], 0)
    sign_in(client, "reader")
    assert shown() == (["Борис", "Вера"], 1)


def test_the_reader_has_columns_that_stack_on_a_phone(serving, story, open_page):
    with serving(story.settings.folder) as url:
        page = open_page(base_url=url, viewport={"width": 1280, "height": 800})
        page.goto(f"/read/{id_by(story, 'Анна')}")
        texts = page.locator(".stretch:not(.headings)").first.locator(".beside p")
        boris, vera = (each.bounding_box() for each in texts.all())
        assert boris["y"] == vera["y"]
        texts.first.get_by_text("房屋").click()
        expect(page.locator(".side-panel h1")).to_have_text("房屋")
        page.keyboard.press("Escape")

        page.set_viewport_size({"width": 360, "height": 740})
        boris, vera = (each.bounding_box() for each in texts.all())
        assert boris["x"] == vera["x"]
        expect(page.locator(".beside .translator").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_text("Display").click()
        page.get_by_role("link", name="+ tr. Борис").click()
        expect(texts).to_have_count(1)
        page.wait_for_load_state("networkidle")  # or the server stops while the page loads
