"""Adding and managing texts in Chromium, and what the pages say in between."""

import re
from base64 import b64encode
from datetime import timedelta
from urllib.parse import urljoin

import pytest
from lxml import html
from msgspec.structs import replace
from playwright.sync_api import expect

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from diglot_core.model.uploads import CHUNK_BYTES, JobProgress
from diglot_core.store import uploads
from tests.editors import FIRST, PASSWORD, add_accounts, sign_in, texts_of
from tests.portal.accessibility import assert_accessible
from tests.uploading import ROWS, go_on, send, tsv, upload_of

DROP = """(page, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  page.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def editor(client_of, small):
    add_accounts(small, FIRST)
    sign_in(client := client_of(small), FIRST.name)
    return client


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).click()


def test_an_editor_fills_an_empty_corpus_on_a_phone(tmp_path, serving, open_page, work):
    corpus = Corpus(Settings(tmp_path / "corpus"))
    add_accounts(corpus, FIRST)
    rows = [*ROWS[:8], ["Верблюд идёт по пустыне.", ROWS[200][1]], *ROWS[8:16]]
    # The notes make the file two chunks long, and leave it unclear which columns to read.
    table = tsv([*row, "Да, " * (CHUNK_BYTES // 70), "Нет"] for row in rows).decode()
    with serving(corpus.settings.folder) as url:
        page = open_page(base_url=url, viewport={"width": 390, "height": 800})

        def wait_for(state):
            work(corpus)
            expect(page.locator("#state")).to_have_text(state, timeout=20_000)
            assert_accessible(page)

        page.goto("/edit/add")
        page.get_by_label("Name").fill(FIRST.name)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        expect(page.get_by_text("Up to 500 MB")).to_be_visible()
        page.locator("body").evaluate(DROP, ["pairs.tsv", table])
        assert_accessible(page)
        press(page, "Upload")
        wait_for("This did not work")
        expect(page.get_by_role("alert")).to_contain_text("choose them with “Columns”.")
        page.locator("[name=columns]").fill("1, 2")
        press(page, "Read again")
        wait_for("Waiting for its details")
        expect(page.locator(".understood")).to_contain_text(ROWS[0][1])
        page.get_by_label("Title").fill("<i>Пустыня</i>")
        press(page, "Align the texts")
        wait_for("A draft, not yet published")
        expect(page.locator(".figures dd")).to_have_text(["17", "1", "0"])

        page.get_by_role("link", name="Correct", exact=True).click()
        page.locator("#here textarea").last.fill("骆驼在沙漠里走。")
        press(page, "Save", page.locator("#here"))
        page.get_by_role("link", name="Back to the draft").click()
        expect(page.locator(".figures dd")).to_have_text(["17", "0", "0"])
        page.get_by_label("The whole text").check()
        press(page, "Publish")
        found = page.request.get("/api/v1/search", params={"q": "骆驼"}).json()
        assert [hit["document"]["title"] for hit in found["hits"]] == ["<i>Пустыня</i>"]
        assert corpus.store.documents()[0].access == "open"

        page.get_by_role("link", name="About the text").click()
        page.get_by_label("Title").fill("Верблюд")
        press(page, "Save")
        assert_accessible(page)
        page.locator("summary", has_text="Remove from the corpus").click()
        press(page, "Remove from the corpus")
        assert texts_of(corpus) == []
        press(page, "Bring back")
        assert texts_of(corpus)[8] == (rows[8][0], "骆驼在沙漠里走。")
        page.goto("/edit/document-history")
        actions = [
            "Brought back",
            "Removed from the corpus",
            "Details changed",
            "Added to the corpus",
        ]
        expect(page.locator(".rows b")).to_have_text(actions)
        page.goto("/edit/documents?find=верб")
        expect(page.locator(".rows a")).to_have_text(["Верблюд"])


def test_the_page_gives_the_time_left_or_says_that_no_worker_runs(editor, small):
    upload = upload_of(small, send(small, {"a.tsv": tsv(ROWS[:3])}))
    with small.store.database.writing() as connection:
        earlier = upload.changed - timedelta(minutes=1)
        uploads.save(connection, replace(upload, changed=earlier, progress=JobProgress(1, 4, 600)))
    assert "No worker is running" in editor.get(f"/edit/uploads/{upload.id}").text
    with small.store.database.lock(uploads.WORKER_LOCK):
        shown = editor.get(f"/edit/uploads/{upload.id}/progress?lang=ru").text
    assert re.search(r"25%\s+· Осталось: примерно 10 минут", shown)


@pytest.mark.parametrize(
    ("content", "russian"),
    [
        (
            "de\tfr\nDas ist ein Haus.\tC'est une maison.\n",
            "a.tsv: языки здесь — de и fr, а языки корпуса — ru и zh.",
        ),
        ("Дом\nСад\n", "a.tsv: здесь один столбец."),
    ],
)
def test_a_refusal_is_in_the_editors_language(editor, small, work, content, russian):
    files = [{"name": "a.tsv", "size": len(content.encode())}]
    path = f"/api/v1/uploads/{editor.post('/api/v1/uploads', json={'files': files}).json['id']}"
    chunk = {"file": 0, "number": 0, "content": b64encode(content.encode()).decode()}
    editor.post(f"{path}/chunks", json=chunk)
    editor.post(f"{path}/read", json={})
    work(small)
    error = editor.get(f"{path}?lang=ru").json["error"]
    assert error.startswith(russian)
    assert "--" not in error


def test_long_lists_go_on_over_pages(editor, small, work, monkeypatch):
    for name in "curation.listing.PAGE", "store.document_history.PAGE":
        monkeypatch.setattr(f"diglot_core.{name}", 1)
    monkeypatch.setattr("portal.editing.upload_pages._LISTED", 1)

    def pages(path):
        found = []
        while path:
            page = html.fromstring(editor.get(path).text)
            found += [" ".join(each.text_content().split()) for each in page.find_class("grow")]
            onward = page.xpath("//*[@class='pages']/a[.='Further' or contains(@href, 'before=')]")
            path = onward and urljoin(path, onward[0].get("href"))
        return " ".join(found)

    rows = [
        *ROWS[:8],
        ["Верблюд идёт по пустыне.", ROWS[200][1]],
        *ROWS[8:16],
        ["Кит плывёт в холодном океане.", ROWS[300][1]],
        *ROWS[16:24],
    ]
    upload_id = send(small, {"one.tsv": tsv(rows), "two.tsv": tsv(ROWS[30:32])})
    work(small)
    go_on(small, upload_id)
    work(small)
    report = f"/edit/uploads/{upload_id}"
    assert re.fullmatch("one .* two .*", pages(report))
    draft = re.search(rf"{report}/drafts/\d+", editor.get(report).text)[0]
    assert re.search("Верблюд.*Кит", pages(draft))
    go_on(small, upload_id)
    work(small)
    assert re.search("one.*pairs.*two", pages("/edit/documents"))
    assert re.search("two.*one.*pairs", pages("/edit/document-history"))
    for title in "one", "two":
        editor.post(f"/api/v1/documents/{small.store.document(title).id}/remove", json={})
    assert re.search("two.*one", pages("/edit/removed"))


def test_a_change_of_details_shows_at_once(editor, client_of, small):
    visitor, its_id = client_of(small), small.store.document("pairs").id
    for path in "/", "/search?q=дом", "/advanced":
        visitor.get(path)
    editor.post(f"/api/v1/documents/{its_id}/details", json={"details": {"title": "Усадьба"}})
    assert all("Усадьба" in visitor.get(path).text for path in ("/", "/search?q=дом", "/advanced"))
    editor.post(f"/api/v1/documents/{its_id}/details", json={"details": {"access": "members"}})
    assert visitor.get("/api/v1/search?q=дом").json["total"] == 0
