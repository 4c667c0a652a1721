"""Two editors and a reviewer in Chromium, and a server that is killed."""

import subprocess
import sys
from contextlib import ExitStack, nullcontext
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Account, Accounts
from diglot_core.store.policy import read_policy, set_policy
from tests.deployment.processes import portal
from tests.editors import (
    FIRST,
    PASSWORD,
    SECOND,
    add_accounts,
    entry,
    id_of,
    links_of,
    reword,
    small_corpus,
    stored_pairs,
    texts_of,
)
from tests.portal.accessibility import assert_accessible
from tests.portal.proxy import behind_https
from tests.support import search

ADMIN = Account("reviewer", AccountRole.ADMIN)
KILLED_ONCE_SAVED = """
import os, signal, sys
from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.index.updater import IndexUpdater
from diglot_core.model.settings import Settings
IndexUpdater.catch_up = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
PairEditor(Corpus(Settings.from_environment(sys.argv[1])), "editor1").hide(sys.argv[2], True)
"""


@pytest.fixture(params=["alone", "on servers, behind https"])
def staffed(request, tmp_path):
    """A corpus, and the address at which three workers serve it."""
    is_alone, settings = request.param == "alone", Settings(tmp_path / "corpus")
    if not is_alone:
        search_url, database = map(request.getfixturevalue, ("server_url", "new_database"))
        settings = replace(settings, search_url=search_url, database_url=database())
    corpus = small_corpus(settings)
    add_accounts(corpus, FIRST, SECOND, ADMIN)
    set_policy(corpus.store.database, double_scoring=True)
    with (
        portal(settings, DIGLOT_WORKERS="3", DIGLOT_PROXIES=str(int(not is_alone))) as served,
        nullcontext(served.url) if is_alone else behind_https(served.url, tmp_path) as url,
    ):
        yield corpus, url


@pytest.fixture
def small(staffed):
    return staffed[0]


@pytest.fixture
def team(staffed, browser):
    """The pages of two editors, a reviewer and a visitor."""
    options = {"base_url": staffed[1], "locale": "en", "ignore_https_errors": True}
    problems = []
    with ExitStack() as closing:
        pages = [closing.enter_context(browser.new_context(**options)).new_page() for _ in range(4)]
        for page in pages:
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda said: "Policy" in said.text and problems.append(said.text))
        for page, account in zip(pages, (FIRST, SECOND, ADMIN), strict=False):
            page.goto("/edit/")
            sign_in(page, account)
            (cookie,) = (each for each in page.context.cookies() if each["name"] == "diglot")
            assert cookie["secure"] == page.url.startswith("https")
        yield pages
    assert not problems


def sign_in(page, account):
    page.get_by_label("Name").fill(account.name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name, exact=True).click()


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def test_from_a_wrong_highlight_to_gold(team, small):
    first, second, reviewer, visitor = team
    pair_id = stored_pairs(small)[4].id
    for page in visitor, first:
        page.goto("/search?q=дом")
    hit = visitor.locator(".hit", has_text="далеко")
    expect(hit.locator("mark")).to_have_text(["Дом", "远"])
    hit.get_by_role("link", name="Report").click()
    visitor.get_by_label("What is wrong?").fill("远 means far")
    press(visitor, "Send")

    hit = first.locator(".hit", has_text="далеко")
    hit.get_by_role("button", name="Quick fix").click()
    for word in "远", "家":
        hit.get_by_role("button", name=word).click()
    first.get_by_text("Edit this entry").click()
    assert_accessible(first)
    press(first, "Sure", hit)
    first.get_by_text("Edit this entry").click()
    row = first.locator("#curate li", has_text="房屋")
    row.get_by_label("Variant of").fill("房子")
    press(first, "Merge", row)
    first.get_by_label("Usage note").fill("家 is a home.")
    press(first, "Save")
    visitor.goto("/search?q=дом")
    expect(visitor.locator(".sense b")).to_have_text(["房子", "家"])
    expect(visitor.locator(".usage")).to_contain_text("家 is a home.")
    expect(visitor.locator(".hit", has_text="далеко").locator("mark")).to_have_text(["Дом", "家"])

    second.goto("/edit/")
    expect(second.locator("main")).to_contain_text("远 means far")
    assert_accessible(second)
    press(second, "Close")
    expect(second.locator("main")).not_to_contain_text("远 means far")
    for page in first, second:
        page.goto(f"/edit/links/{pair_id}")
    second.get_by_role("grid").focus()
    for name in "ArrowDown", "ArrowRight", "ArrowRight", "s", "ArrowLeft", "p", "a":
        second.keyboard.press(name)
    second.get_by_label("Word tag").select_option("complement")
    key(second, "Control+Enter")
    assert links_of(small, pair_id) == [("Дом", "家"), ("далеко", "很"), ("далеко", "远")]
    first.locator("tbody td").last.click()
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_role("alert")).to_contain_text("editor2 changed this")
    assert_accessible(first)

    press(first, "Discard")
    first.get_by_label("Comment").fill("很 is not in the Russian")
    press(first, "Dispute")
    reviewer.goto(f"/edit/links/{pair_id}")
    press(reviewer, "Verify")
    assert reviewer.request.get("/edit/gold.txt").text().endswith("||| 0-0 1p1 1-2\n")

    for page, score in (first, "2"), (second, "0"):
        page.goto("/edit/queue")
        key(page, score)
    assert_accessible(second)
    reviewer.goto("/edit/progress")
    expect(reviewer.locator("main")).to_contain_text("editor1: 2 · editor2: 0")
    assert_accessible(reviewer)
    press(reviewer, "Possible")
    expect(reviewer.get_by_role("button", name="Possible")).to_have_count(0)

    first.goto(f"/pair/{stored_pairs(small)[5].id}")
    with first.expect_navigation():
        first.get_by_role("link", name="Edit the sentences").click()
    row = first.locator("#here")
    row.locator("textarea").first.fill("Я пью чай. Ты спишь.")
    for box, cut in zip(row.locator("textarea").all(), (10, 6), strict=True):
        box.evaluate("(box, at) => { box.focus(); box.setSelectionRange(at, at); }", cut)
    press(first, "Split", row)
    assert texts_of(small)[5:] == [("Я пью чай.", "我 喝 茶。"), ("Ты спишь.", "你 睡觉。")]
    assert_accessible(first)
    press(first, "Merge with the next", row)
    assert texts_of(small)[5:] == [("Я пью чай. Ты спишь.", "我 喝 茶。你 睡觉。")]
    first.goto("/edit/history")
    press(first, "Undo", first.locator(".rows li").first)
    assert len(texts_of(small)) == 7
    assert_accessible(first)
    reviewer.goto("/accounts")
    assert_accessible(reviewer)
    press(reviewer, "Sign out")
    assert reviewer.request.get(f"/api/v1/pairs/{pair_id}/links").status == 401


def test_typed_work_outlives_other_saves_conflicts_and_a_new_sign_in(team, small):
    first, second, _, _ = team
    for page in first, second:
        page.goto(f"/edit/text/{stored_pairs(small)[0].id}")
    rows = second.locator(".sentences > li")
    for number, text in enumerate(["Новый замок.", "Старый замок.", "Дом и сад."]):
        rows.nth(number).locator("textarea").first.fill(text)
    press(first, "Merge with the next", first.locator("#here"))
    press(second, "Save", rows.nth(2))
    moved, merged = rows.nth(0), rows.nth(1)
    expect(moved.locator("textarea").first).to_have_value("Старый замок.")
    expect(merged.locator("textarea").first).to_have_value("Новый замок.")
    for row, result in (
        (moved, "Новый дом. Старый замок."),
        (rows.first, "Новый замок. Старый замок."),
    ):
        row.get_by_role("button", name="Save").click()
        expect(row.get_by_role("alert")).to_contain_text(result)
        assert_accessible(second)
        press(second, "Save", row)
    assert texts_of(small)[:2] == [
        ("Новый замок. Старый замок.", "新 房子。旧 房子。"),
        ("Дом и сад.", "房子 和 房屋。"),
    ]

    second.goto("/search?q=дом")
    second.get_by_text("Edit this entry").click()
    second.get_by_label("Usage note").fill("A building.")
    press(second, "Wrong", second.locator("#curate li", has_text="远"))
    Accounts(small.store.database).sign_out(SECOND.name)
    second.locator("#curate").get_by_role("button", name="Save").click()
    with second.expect_navigation():
        second.get_by_role("alert").get_by_role("link", name="Sign in").click()
    sign_in(second, SECOND)
    press(second, "Save", second.locator("#curate"))
    assert search(small, "дом").usage == "A building."
    press(second, "Save", second.locator("#curate"))
    expect(second.get_by_role("status")).to_contain_text("Nothing changed")

    second.get_by_label("Usage note").fill("A home.")
    second.context.clear_cookies()
    other_tab = second.context.new_page()
    other_tab.goto("/sign-in")
    sign_in(other_tab, SECOND)
    press(second, "Save", second.locator("#curate"))
    assert search(small, "дом").usage == "A home."


def test_an_older_page_undoes_nothing(team, small):
    first, _, admin, visitor = team
    first.goto("/search?q=дом")
    admin.goto("/accounts")
    reword(small, [id_of(small, "Дом далеко.")], ("Наш дом далеко.", "家 很 远。"), editor=SECOND)
    hit = first.locator(".hit", has_text="далеко")
    hit.get_by_role("button", name="Quick fix").click()
    expect(hit.get_by_role("alert")).to_contain_text("Наш дом далеко.")
    press(first, "Hide", first.locator(".hit", has_text="Старый"))
    for path in "/search?q=новый&around=1", f"/pair/{id_of(small, 'Новый дом.')}":
        visitor.goto(path)
        expect(visitor.locator("main")).to_contain_text("Новый")
        expect(visitor.locator("main")).not_to_contain_text("Старый")

    set_policy(small.store.database, private=True)
    admin.get_by_label("Two editors score").uncheck()
    press(admin, "Save", admin.locator("form.stack"))
    policy = read_policy(small.store.database)
    assert (policy.private, policy.double_scoring) == (True, False)
    admin.get_by_label("Private").uncheck()
    press(admin, "Save", admin.locator("form.stack"))
    expect(admin.get_by_role("status")).to_contain_text("now public")
    admin.goto("/edit/history")
    expect(admin.locator(".rows li").nth(2)).to_contain_text("the command line")


def test_an_edit_outlives_a_kill_before_the_index_has_it(tmp_path):
    small = small_corpus(Settings(tmp_path))
    command = [sys.executable, "-c", KILLED_ONCE_SAVED, small.settings.folder]
    assert subprocess.run([*command, stored_pairs(small)[4].id]).returncode == -9
    small.index.catch_up()
    assert (search(small, "дом").total, "远" in entry(small, "дом")) == (4, False)
