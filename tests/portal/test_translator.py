"""A translator, in Chromium and against a real server."""

import csv
import re

from lxml import html
from msgspec.structs import replace
from playwright.sync_api import expect

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.synthetic import pair_of, publish


def test_from_the_form_to_the_reader_and_a_download(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    page.get_by_role("link", name="Detailed").click()
    page.get_by_label("Word or phrase").fill("ключ")
    page.get_by_label("The word is").select_option("not_as")
    page.get_by_label("Translation", exact=True).fill("钥匙")
    page.get_by_role("button", name="Find examples").click()
    expect(page.locator("#q")).to_have_value("ключ !-> 钥匙")
    expect(page.locator(".sense", has_text="扳手").first).to_be_visible()
    assert "钥匙" not in page.locator(".translation mark").all_inner_texts()
    total = int(page.locator("#examples").inner_text().split()[0])

    page.get_by_role("link", name="Lines").click()
    page.get_by_role("link", name="By the words before").click()
    expect(page.locator(".choices [aria-current]")).to_have_text("By the words before")
    page.wait_for_load_state()
    for side in ".match", ".translation":
        boxes = [centre.bounding_box() for centre in page.locator(f"{side} .centre").all()]
        middles = [box["x"] + box["width"] / 2 for box in boxes]
        assert max(middles) - min(middles) < 2
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "diglot-ключ-钥匙.csv"
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == total

    page.locator(".line cite a").first.click()
    expect(page.locator("#here mark").first).to_contain_text("люч")
    expect(page.locator("#here")).to_be_in_viewport()
    page.locator("#here").get_by_role("button", name="Copy").click()
    expect(page.locator("#here .copy")).to_have_text("Copied")
    *sides, reference = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert sides == page.locator("#here .pair p").all_inner_texts()
    cited = r"— (.+)\. Diglot\. (\S+) \(accessed \w+ \d+, 20\d\d\)"
    source, link = re.fullmatch(cited, reference).groups()
    assert source == page.locator("h1").inner_text()
    page.goto(link)
    expect(page.locator("#here .pair p").first).to_have_text(sides[0])


def test_the_examples_in_the_help_find_something(client):
    queries = html.fromstring(client.get("/help").text).xpath("//dt/a/code/text()")
    assert len(queries) == 13
    totals = {q: client.get("/api/v1/search", query_string={"q": q}).json["total"] for q in queries}
    assert not [q for q in queries if not totals[q] and not q.endswith("?")]


def test_a_syntax_error_is_pointed_at(client):
    asked = {"q": '[lemma="дом"] <b>'}
    page = client.get("/search", query_string=asked)
    assert (page.status_code, html.fromstring(page.text).xpath("//mark/text()")) == (400, ["<"])
    for path in "search", "export", "frequencies", "collocations", "comparison":
        reply = client.get(f"/api/v1/{path}", query_string=asked)
        assert (reply.status_code, reply.json["position"]) == (400, 14)
    assert client.get("/pair/gone").status_code == 404


def test_stress_is_shown_on_request_whatever_an_older_release_stored(client_of, tmp_path):
    corpus, pair = Corpus(Settings(tmp_path)), pair_of("Старая рука.", "老手。")
    russian = pair.sides[0]
    tokens = (replace(t, stress=at) for t, at in zip(russian.tokens, (5, 2, 0), strict=True))
    stressed = replace(pair, sides=(replace(russian, tokens=tuple(tokens)), pair.sides[1]))
    publish(corpus, [stressed])
    corpus.index.catch_up()
    client = client_of(corpus)
    assert "Show stress" in client.get("/search?q=рука").text
    assert html.fromstring(client.get("/search?q=рука&stress=1").text).xpath("//mark/text()") == [
        "рука\u0301"
    ]
    match = client.get("/api/v1/search?q=рука&stress=true").json["hits"][0]["match"]
    assert (match["text"], match["spans"], match["stress"]) == ("Старая рука.", [[7, 11]], [3, 11])
