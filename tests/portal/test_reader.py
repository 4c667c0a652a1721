"""Reading a book in Chromium, on a phone, and the preferences that every page obeys."""

import pytest
from lxml import html
from playwright.sync_api import expect

from diglot_core.model.tags import LinkTag, WordTag, tags_for
from tests.portal.accessibility import assert_accessible

PHONE = {"width": 320, "height": 568}


def test_a_student_reads_on_a_phone(open_page):
    page = open_page(viewport=PHONE)
    page.goto("/read/lighthouse")
    pair = page.locator(".pair", has_text="Ключ от башни")
    word = pair.locator("[data-at]", has_text="Ключ")
    word.click()
    sheet = page.locator(".side-panel")
    expect(sheet.locator("h1")).to_have_text("ключ")
    expect(sheet.locator(".sense[aria-current]")).to_contain_text("钥匙")
    assert 0 < word.bounding_box()["y"] < sheet.bounding_box()["y"] - 20
    assert_accessible(page)
    page.keyboard.press("Escape")

    page.get_by_text("Display").click()
    page.get_by_role("link", name="Russian only").click()
    expect(pair.locator("[lang=zh]")).to_be_hidden()
    expect(word).to_be_in_viewport()
    pair.locator(".reveal").click()
    expect(page.locator(".hits [lang=zh]:visible")).to_have_count(1)
    expect(pair.locator("[lang=zh]")).to_contain_text("钥匙")
    assert_accessible(page)

    page.get_by_role("link", name="Read on").click()
    later = page.locator(".hit").nth(6)
    later.evaluate("hit => hit.scrollIntoView()")
    text = later.locator("p").first.text_content()
    page.goto("/search?q=маяк")
    page.locator("cite a").first.click()  # a hit's context moves no bookmark
    expect(page.locator("#here")).to_be_in_viewport()
    page.goto("/read/lighthouse")
    expect(page.locator(".hit", has_text=text)).to_be_in_viewport()


def test_going_back_keeps_the_last_theme(open_page):
    page = open_page()
    page.goto("/help")
    for name in "Dark", "Light":
        page.get_by_role("link", name=name).click()
        expect(page.locator("html")).to_have_attribute("data-theme", name.lower())
        page.wait_for_load_state()
    page.go_back()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    page.goto("/starred")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
def test_the_header_is_whole_and_low_on_a_phone(open_page, lang):
    page = open_page(viewport=PHONE, locale=lang)
    page.goto("/search?q=ключ")
    assert page.locator(".masthead").bounding_box()["height"] < 85
    assert page.locator(".brand").bounding_box()["height"] <= 32
    assert page.locator(".masthead nav").evaluate("nav => nav.scrollWidth <= nav.clientWidth")


def test_fifteen_lines_fit_a_laptop(open_page):
    page = open_page(viewport={"width": 1366, "height": 650})
    page.goto("/search?q=ключ&view=lines")
    expect(page.locator(".line").nth(14)).to_be_in_viewport(ratio=1)


def test_preferences_reach_a_hits_neighbours(client_of, corpus_of):
    client = client_of(corpus_of(("Мы учимся.", "我们学习。"), ("Волосы длинные.", "頭髮很長。")))

    def chinese(query):
        page = html.fromstring(client.get(f"/search?q=волосы&around=1&{query}").text)
        return [each.text_content() for each in page.xpath("//*[@class='hits']//p[@lang='zh']")]

    assert chinese("script=traditional") == chinese("") == ["我們學習。", "頭髮很長。"]
    assert ">頭髮</b>" in client.get("/search?q=волосы").text
    assert chinese("script=simplified") == ["我们学习。", "头发很长。"]
    assert chinese("script=written") == ["我们学习。", "頭髮很長。"]
    assert "xué" in chinese("pinyin=1")[0]


def test_a_corpus_offers_only_what_suits_its_languages(client_of, corpus_of):
    nouns = ("Berg", "sommet"), ("Hund", "chien"), ("Garten", "jardin"), ("Wald", "bois")
    verbs = ("schläft", "dort"), ("wartet", "attend"), ("singt", "chante"), ("bleibt", "reste")
    rows = [
        (f"Der {de} {does} nicht, aber er ist hier.", f"Le {fr} ne {fait} pas, mais il est ici.")
        for (de, fr), (does, fait) in zip(nouns, verbs, strict=True)
    ]
    client = client_of(corpus_of(*rows, langs=("de", "fr")))
    words = {word["text"] for word in client.get("/api/v1/corpus").json["words"]}
    assert words
    assert not words & {"der", "nicht", "aber", "er", "sein", "le", "pas", "mais", "il", "être"}
    page = html.fromstring(client.get("/help").text)
    assert not [each for each in ("pos=", "NOUN", "inyin") if each in page.text_content()]
    assert "de-clause" in tags_for(LinkTag, ("ru", "zh"))
    assert not [tag for tag in tags_for([*LinkTag, *WordTag], ("de", "fr")) if "de-" in tag]
