"""Stars, their Anki package, and handouts."""

import json
from io import BytesIO

import docx
import pytest
from lxml import html
from playwright.sync_api import expect

from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.model.settings import Settings
from tests.portal.accessibility import assert_accessible
from tests.portal.anki_import import import_into, imported
from tests.synthetic import pair_of, publish


def page_of(client, path, **query):
    return html.fromstring(client.get(path, query_string=query).text)


def card(client, **query):
    return json.loads(page_of(client, "/search", **query).cssselect(".star")[0].get("data-card"))


def export(client, cards):
    return client.post("/starred/anki", data={"cards": json.dumps(cards)})


def test_anki_imports_the_package_and_keeps_the_learners_notes(client, tmp_path):
    cards = [
        card(client, q="ключ", translation="钥匙"),
        card(client, q="ключ", translation="扳手"),
        card(client, q="钥匙"),
        card(client, q="дорога"),
        {"word": "<i>", "lang": "ru", "gloss": "[sound:a]\x1f", "example": "from an old release"},
    ]
    (package := tmp_path / "diglot.apkg").write_bytes(export(client, cards).data)
    with imported(package, tmp_path) as collection:
        own = collection.new_note(collection.models.by_name("Basic"))
        own.fields = ["ключ", "my own"]
        collection.add_note(own, 1)
        package.write_bytes(export(client, cards).data)
        assert not import_into(collection, package).new
        assert collection.get_note(own.id).fields == ["ключ", "my own"]
        notes = [collection.get_note(each) for each in sorted(collection.find_notes("note:Diglot"))]
        key, spanner, chinese, road, odd = notes
        assert "钥匙 yàoshi" in key["Translation"]
        assert "<b>扳手</b>" in spanner["Example translation"]
        assert "<b>钥匙</b>" in chinese.cards()[0].question()
        assert (chinese["Pronunciation"], road["Pronunciation"]) == ("yàoshi", "доро\u0301га")
        assert "&lt;i&gt;" in odd.cards()[0].question()
        assert odd.cards()[0].answer_av_tags() == []


@pytest.mark.parametrize(
    "cards", [[], [{"lang": "ru"}], "дом", [{"word": "я", "lang": "ru"}] * 2001], ids=len
)
def test_a_bad_export_is_refused(client, cards):
    assert export(client, cards).status_code == 400


def test_a_word_with_no_translation_makes_no_blank_card(client):
    particle = card(client, q="吗")
    assert particle["gloss"]
    assert particle["example"][1] == "吗"
    assert "".join(particle["rendered"]).endswith("?")


def test_no_star_is_lost(open_page):
    page = open_page(viewport={"width": 320, "height": 640})
    for translation in "钥匙", "扳手":
        page.goto(f"/search?q=ключ&translation={translation}")
        page.get_by_role("button", name="Star").click()
    page.goto("/starred")
    expect(page.locator(".cards .gloss")).to_have_text(["扳手 bānshǒu", "钥匙 yàoshi"])
    page.get_by_role("button", name="Remove").first.dblclick()
    page.get_by_role("button", name="Put back").click()
    page.get_by_role("button", name="Remove").first.dblclick()
    page.reload()
    expect(page.locator(".cards .gloss")).to_have_text(["钥匙 yàoshi"])


def test_from_ticks_to_a_handout(open_page):
    page = open_page(viewport={"width": 320, "height": 640})
    for q in "ключ", "чай", "钥匙":
        page.goto(f"/search?q={q}")
        page.get_by_role("checkbox", name="For a handout").first.check()
    page.reload()
    expect(page.get_by_role("checkbox", name="For a handout").first).to_be_checked()
    page.get_by_role("link", name="Handout · 3").click()
    expect(page.locator(".sheet .blank")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert_accessible(page)
    page.get_by_label("Hide: Chinese").check()
    expect(page.locator(".room")).to_have_count(6)
    page.get_by_role("button", name="Remove").first.dblclick()
    page.get_by_label("Heading").fill("Урок 1")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download DOCX").click()
    lines = [each.text for each in docx.Document(download.value.path()).paragraphs]
    task, key = (" ".join(part) for part in (lines[: lines.index("Key")], lines[-2:]))
    assert task.startswith("Урок 1 Translate the sentences. 1.")
    assert [("茶" in text, "钥匙" in text) for text in (task, key)] == [
        (False, False),
        (True, True),
    ]
    page.goto("/handout")
    expect(page.locator(".sheet .note")).to_have_count(2)


def test_a_blank_gives_nothing_away(client_of, corpus_of):
    client = client_of(corpus_of(("Чай\x0c <b>и</b> ещё чай.", "茶和茶。")))
    code = page_of(client, "/search", q="茶").cssselect(".tick input")[0].get("value")
    file = client.get("/handout", query_string={"e": code, "format": "docx", "pinyin": 1}).data
    assert [each.text for each in docx.Document(BytesIO(file)).paragraphs][1:] == [
        "1.\t__________和__________。",
        "__________ hé __________.",
        "Чай <b>и</b> ещё чай.",
        "pairs",
        "Key",
        "1.\t茶, 茶",
        "chá, chá",
    ]
    assert not page_of(client, "/handout", e=code, key=0).cssselect(".key")
    reworded = f"{code[:22]}{int(code[22:26], 16) ^ 1:04x}{code[26:]}"
    page = page_of(client, "/handout", e=[reworded, "junk"])
    assert "after you ticked it: 2." in page.text_content()
    assert client.get("/handout", query_string={"e": [*map(str, range(101))]}).status_code == 400


def test_a_handout_leaves_out_a_hidden_pair(client_of, tmp_path):
    corpus, pair = Corpus(Settings(tmp_path)), pair_of("Дом.", "家。")
    publish(corpus, [pair])
    corpus.index.catch_up()
    client = client_of(corpus)
    code = page_of(client, "/search", q="дом").cssselect(".tick input")[0].get("value")
    assert "家" in page_of(client, "/handout", e=code).text_content()
    PairEditor(corpus, "editor1").hide(code.partition(".")[0], True)
    assert "家" not in page_of(client, "/handout", e=code).text_content()
