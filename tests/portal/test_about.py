"""A corpus's name, About page and catalogue."""

import re

import pytest
from lxml import html
from playwright.sync_api import expect

from diglot_core.corpus import Corpus
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.about import read_about, read_title
from diglot_core.store.accounts import Account
from diglot_core.store.backups.backups import Backups
from diglot_core.store.policy import set_policy
from tests.editors import PASSWORD, add_accounts, sign_in
from tests.synthetic import pair_of, publish

ADMINS = [Account(name, AccountRole.ADMIN) for name in ("anna", "boris")]
WRITTEN = {
    "name": "Корпус <b>ДВФУ</b>",
    "description": "Проза и новости.",
    "text": "Собран <script>студентами</script>.\n\nСм. https://example.org/a?b=1&c=2.",
}


@pytest.fixture
def corpus(tmp_path):
    corpus = Corpus(Settings(tmp_path / "corpus"))
    details = [
        {"genre": "Prose", "year": 1898, "translator": "汝龙", "licence": "CC BY 4.0"},
        {"genre": "prose", "year": 1898, "author": "Толстой", "access": "open"},
        {"genre": "news"},
        {"genre": "letters", "year": 2001, "translator": "Тайный", "access": "members"},
    ]
    for size, about in enumerate(details, start=1):
        pairs = [pair_of(f"Дом {size}{n}.", "新 房子。") for n in range(size)]
        publish(corpus, pairs, f"Ёлка {size}", **about)
    corpus.index.catch_up()
    add_accounts(corpus, *ADMINS)
    return corpus


@pytest.fixture
def admins(client_of, corpus):
    clients = [client_of(corpus) for _ in ADMINS]
    for client, admin in zip(clients, ADMINS, strict=True):
        sign_in(client, admin.name)
    return clients


def page_of(client, path):
    return html.fromstring(client.get(path).text)


def test_an_admin_names_the_corpus_and_text_stays_text(client_of, corpus, admins, tmp_path):
    assert admins[0].post("/api/v1/about", json=WRITTEN).json["changed"]
    visitor = client_of(corpus)
    page = page_of(visitor, "/about")
    assert page.findtext(".//title") == "About the corpus · Корпус <b>ДВФУ</b>"
    assert page.find_class("brand")[0].text_content() == WRITTEN["name"]
    paragraphs = page.find_class("written")
    assert [each.text_content() for each in paragraphs] == WRITTEN["text"].split("\n\n")
    assert paragraphs[1].xpath("a/@href") == ["https://example.org/a?b=1&c=2"]
    cited = page.find(".//blockquote").text_content()
    assert cited.startswith(f"{WRITTEN['name']} (Russian – Chinese). http://")
    assert WRITTEN["description"] in visitor.get("/").text
    assert "студентами" in admins[0].get("/edit/history").text

    Backups(corpus.settings, corpus.store.database).write(tmp_path / "backup")
    copy = Corpus(Settings(tmp_path / "copy"))
    Backups(copy.settings, copy.store.database).restore(tmp_path / "backup")
    assert read_title(copy.store.database) == (WRITTEN["name"], WRITTEN["description"])
    assert read_about(copy.store.database)[0].text == WRITTEN["text"]

    set_policy(corpus.store.database, private=True)
    assert "ДВФУ" not in visitor.get("/sign-in").text


def test_no_admins_typing_is_lost(admins):
    anna, boris = admins
    seen = anna.post("/api/v1/about", json=WRITTEN).json["edit"]
    opened = WRITTEN | {"seen": seen}
    anna.post("/api/v1/about", json=opened | {"text": "Анна. " + WRITTEN["text"]})
    assert boris.post("/api/v1/about", json=opened | {"name": "Корпус"}).status_code == 200

    refusal = boris.post("/api/v1/about", json=opened | {"text": WRITTEN["text"] + " Борис."})
    assert refusal.status_code == 409
    again = refusal.json["fields"] | {"seen": refusal.json["seen"]}
    assert boris.post("/api/v1/about", json=again).json["changed"]
    assert not boris.post("/api/v1/about", json=again).json["changed"]
    about = anna.get("/api/v1/about").json["about"]
    assert (about["name"], about["text"]) == ("Корпус", f"Анна. {WRITTEN['text']} Борис.")
    assert "100" in anna.post("/api/v1/about", json={"name": "я" * 101}).json["message"]


def test_each_share_opens_its_documents_and_visitors_see_no_members_text(client_of, corpus, admins):
    visitor = client_of(corpus)
    visitor.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    for client, documents, pairs in (visitor, 3, 6), (admins[0], 4, 10):
        size = client.get("/api/v1/about").json["size"]
        assert (size["documents"], size["pairs"]) == (documents, pairs)
        assert size["words"] == {"ru": 2 * pairs, "zh": 2 * pairs}
        for name, shares in size["by"].items():
            assert sum(share["documents"] for share in shares) == documents
            for share in shares:
                found = client.get("/api/v1/catalogue", query_string={name: share["value"]}).json
                assert (found["total"], found["pairs"]) == (share["documents"], share["pairs"])
    assert [share["documents"] for share in size["by"]["genre"]] == [1, 2, 1]
    for path in "/about", "/catalogue":
        assert "Тайный" in admins[0].get(path).text
        assert "Тайный" not in visitor.get(path).text


def test_the_catalogue_is_searched_and_paged(client_of, corpus, admins):
    def titles(query):
        return page_of(admins[0], f"/catalogue?{query}").xpath("//cite/a/text()")

    assert titles("words=елка толст") == ["Ёлка 2"]
    assert titles("words=cc by") == ["Ёлка 1"]
    assert titles("genre=prose&words=汝") == ["Ёлка 1"]
    (following,) = page_of(admins[0], "/catalogue?limit=3").xpath("//a[@rel='next']/@href")
    assert titles(following[1:]) == ["Ёлка 4"]
    assert titles("start=9") == []
    publish(corpus, [pair_of("Чай.", "茶。")], "Азбука")
    assert titles("limit=1") == ["Азбука"]


def test_an_empty_corpus_has_an_about_page(client_of, tmp_path):
    client = client_of(Corpus(Settings(tmp_path / "none")))
    assert [client.get(path).status_code for path in ("/about", "/catalogue")] == [200, 200]
    assert not (tmp_path / "none").exists()


def test_a_name_typed_in_the_browser_goes_into_a_copied_reference(serving, corpus, open_page):
    with serving(corpus.settings.folder) as url:
        page = open_page(base_url=url, permissions=["clipboard-read", "clipboard-write"])
        page.goto("/about/edit")
        page.get_by_label("Name").fill("anna")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("The corpus’s name").fill("Корпус {date} & Co.")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("h1")).to_have_text("Корпус {date} & Co.")
        page.goto("/search?q=дом&translator=汝龙&lang=ru")
        page.locator(".copy").click()
        expect(page.locator(".copy")).to_have_text("Скопировано")
        reference = page.evaluate("navigator.clipboard.readText()").split("\n")[-1]
    named = re.escape(f"— Ёлка 1, пер. 汝龙, 1898. Корпус {{date}} & Co. {url}/pair/")
    assert re.fullmatch(rf"{named}\w+#here \(дата обращения: \d+ \w+ 20\d\d\sг\.\)", reference)


def test_a_form_sent_before_its_script_has_loaded_waits_for_it(serving, corpus, open_page):
    with serving(corpus.settings.folder) as url:
        page, held = open_page(base_url=url), []
        page.route("**/js/editing/main.js", lambda route: held.append(route), times=1)
        page.goto("/about/edit", wait_until="commit")
        page.get_by_label("Name").fill("anna")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        held[0].continue_()
        expect(page.get_by_label("The corpus’s name")).to_be_visible()
        page.wait_for_load_state("networkidle")
