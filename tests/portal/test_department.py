"""From an empty folder to a visitor's lookup, in Chromium, with no command after `serve`."""

import pytest
from playwright.sync_api import expect

from tests.editors import PASSWORD
from tests.portal.accessibility import assert_accessible
from tests.works import STORY, TRANSLATIONS

PHONE = {"width": 390, "height": 800}
GERMAN_FRENCH = (
    "de\tfr\nDer Berg ist hoch.\tLa montagne est haute.\n"
    "Wir sehen den Berg.\tNous voyons la montagne.\n"
)


@pytest.fixture
def with_worker(monkeypatch):
    monkeypatch.delenv("DIGLOT_NO_WORKER")


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def make_corpus(page, title, address, *, private=False):
    page.goto("/")
    press(page, "New corpus", "link")
    page.get_by_label("The corpus’s name").fill(title)
    page.get_by_label("Address").fill(address)
    page.get_by_label("Private").set_checked(private)
    assert_accessible(page)
    press(page, "Make the corpus")


def publish(page, files, **details):
    page.wait_for_load_state()
    page.locator("[type=file]").set_input_files(
        [
            {"name": n, "mimeType": "text/plain", "buffer": text.encode()}
            for n, text in files.items()
        ]
    )
    press(page, "Upload")
    expect(page.locator("#state")).to_have_text("Waiting for its details", timeout=120_000)
    for name, value in details.items():
        page.locator(f"[name={name}]").fill(value)
    press(page, "Align the texts")
    expect(page.locator("#state")).to_have_text("A draft, not yet published", timeout=120_000)
    press(page, "Publish")
    expect(page.locator("#state")).to_have_text("Published", timeout=60_000)


def story_by(translator):
    translation = "".join(TRANSLATIONS[translator]).replace(" ", "")
    return {"story.ru.txt": " ".join(STORY), "story.zh.txt": translation}


@pytest.mark.usefixtures("with_worker")
def test_from_an_empty_folder_to_two_corpora_and_a_visitors_lookup(tmp_path, serving, open_page):
    with serving(tmp_path / "library", "--library") as url:
        owner = open_page(base_url=url, viewport=PHONE)
        owner.goto("/")
        press(owner, "Set up the portal", "link")
        owner.get_by_label("key").fill(next(tmp_path.rglob("claim-key")).read_text())
        owner.get_by_label("Name").fill("owner")
        for field in owner.get_by_label("password").all():
            field.fill(PASSWORD)
        assert_accessible(owner)
        press(owner, "Make the account")

        make_corpus(owner, "Рассказы", "stories")
        publish(owner, story_by("Анна"), title="Рыбак", translator="Анна")
        press(owner, "Add another translation", "link")
        publish(owner, story_by("Борис"), translator="Борис")
        make_corpus(owner, "Berge", "alps", private=True)
        publish(owner, {"berge.tsv": GERMAN_FRENCH})
        owner.goto("/search?q=Berg")
        expect(owner.locator(".corpora li")).to_contain_text(["Berge"])
        expect(owner.locator(".glosses")).to_contain_text("montagne")

        visitor = open_page(base_url=url, viewport=PHONE)
        visitor.goto("/")
        expect(visitor.locator(".corpora h2")).to_have_text(["Рассказы"])
        assert_accessible(visitor)
        visitor.get_by_role("combobox").fill("клю")
        with visitor.expect_navigation():
            visitor.get_by_role("option", name="ключ").click()
        expect(visitor.locator(".corpora li > .count")).to_have_text("2 examples")
        assert_accessible(visitor)
        press(visitor, "Рассказы", "link")
        first = visitor.locator(".examples .hit").first
        expect(first.locator("[lang=zh] mark")).to_have_text(["钥匙", "钥匙"])
        for translator in "Анна", "Борис":
            expect(first).to_contain_text(translator)
        with visitor.expect_navigation():
            first.locator("cite a").last.click()
        expect(visitor.locator("main")).to_contain_text("only in excerpts")
        expect(visitor.locator("main")).not_to_contain_text(STORY[0])
        assert_accessible(visitor)
        owner.goto(visitor.url)
        expect(owner.locator("main")).to_contain_text(STORY[0])
