"""A student, in Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.portal.accessibility import assert_accessible
from tests.portal.anki_import import imported


def test_from_typing_to_anki(open_page, tmp_path):
    page = open_page()
    page.goto("/")
    box = page.get_by_role("combobox")
    box.fill("клю")
    expect(page.get_by_role("option").first).to_contain_text("钥匙")
    box.press("ArrowDown")
    box.press("Enter")
    expect(page.locator("h1")).to_have_text("ключ")

    page.locator(".sense", has_text="扳手").click()
    expect(page.locator(".sense[aria-current]")).to_contain_text("扳手")
    assert set(page.locator(".translation mark").all_inner_texts()) == {"扳手"}
    page.get_by_role("link", name="Swap columns").click()
    expect(page.locator(".pair p").first.locator("mark")).to_have_text("扳手")
    page.wait_for_load_state()
    page.locator(".match mark").first.hover()
    expect(page.locator(".translation .lit", has_text="扳手")).to_have_count(1)
    page.locator(".pair").nth(1).press("ArrowRight")
    expect(page.locator(".pair").nth(1).locator(".match .lit").first).to_be_visible()

    page.get_by_role("button", name="Star").click()
    page.get_by_role("link", name="Starred").click()
    page.wait_for_selector(".cards li")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Anki").click()
    with imported(download.value.path(), tmp_path) as collection:
        (note,) = map(collection.get_note, collection.find_notes(""))
        assert re.sub("<.*?>", "", note["Translation"]) == "扳手 bānshǒu"


def test_a_pasted_sentence_needs_no_script(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_role("searchbox").fill("Механик затянул гайку большим ключом.")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="ключом").click()
    expect(page.locator("h1")).to_have_text("ключ")
    expect(page.locator(".context [aria-current]")).to_have_text("ключом")
    assert "context=" in page.url


@pytest.mark.parametrize(
    ("path", "scheme", "width"),
    [
        ("/", "light", 1280),
        ("/search?q=стали&pinyin=1&lang=ru", "dark", 340),
        ("/search?q=打&context=我们去打篮球。&lang=zh", "light", 1280),
        ("/sentence?q=Где мой ключ?", "dark", 340),
        ("/search?q=ключ&view=lines&document=everyday&lang=ru", "dark", 340),
        ("/search?q=ключ ~ дверь&around=1", "light", 1280),
        ("/frequency?q=ключ&lang=ru", "light", 340),
        ("/collocations?q=ключ&lang=ru", "dark", 340),
        ("/compare?q=ключ&lang=zh", "light", 340),
        ("/read/everyday", "dark", 1280),
        ("/advanced?lang=ru", "light", 340),
        ("/help", "dark", 340),
        ("/tools?lang=ru", "light", 340),
    ],
)
def test_pages_are_accessible_and_fit(open_page, path, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(path)
    page.locator("#q").fill("da")
    page.locator("#suggestions li").first.wait_for()
    assert_accessible(page)
