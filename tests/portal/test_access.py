import re

import pytest

from diglot_core.editing.pairs import PairEditor
from diglot_core.model.roles import AccountRole
from diglot_core.store.accounts import Account, Accounts
from diglot_core.store.edits.log import EditLog
from diglot_core.store.policy import read_policy, set_policy
from tests.editors import FIRST, PAIRS, PASSWORD, add_accounts, sign_in, stored_pairs, with_token
from tests.synthetic import publish

OPEN_TO_ALL = {"/api/v1/session", "/api/v1/pairs/x/reports"}
FORMS = {"/starred/anki", "/prepare", "/tools"}
"""Two POSTs that only read, and the form for API tokens, which test_tools.py covers."""
ADMINS = {
    "/api/v1/policy",
    "/api/v1/about",
    "/api/v1/removed/purge",
    *(f"/api/v1/accounts{end}" for end in ("", "/role", "/password", "/removal")),
}


@pytest.fixture
def staffed(small):
    add_accounts(small, FIRST)
    return small


def routes(client, *, writes):
    return {
        re.sub("<.+?>", "x", rule.rule)
        for rule in client.application.url_map.iter_rules()
        if bool(rule.methods - {"GET", "HEAD", "OPTIONS"}) == writes
        and rule.rule != "/claim"  # its key is its guard
        and not ("POST" in rule.methods and rule.rule in FORMS)
    }


def refused(client, status):
    return {
        path
        for path in routes(client, writes=True) - {"/api/v1/session/end"}
        if client.post(path, json={}).status_code == status
    }


def test_every_write_is_documented_and_refused_to_a_role_too_low(client_of, staffed):
    client = with_token(client_of(staffed))
    documented = client.get("/api/v1/openapi.json").json["paths"]
    writes = {re.sub("{.+?}", "x", path) for path in documented if "post" in documented[path]}
    assert writes == routes(client, writes=True)
    assert client.post("/api/v1/session/end").status_code == 401
    guarded = writes - OPEN_TO_ALL - {"/api/v1/session/end"}
    assert refused(client, 401) == guarded
    sign_in(client, FIRST.name)
    others = guarded - {"/api/v1/session/password"}
    for role, closed in zip(AccountRole, (others, others, ADMINS, ADMINS, set()), strict=True):
        Accounts(staffed.store.database).set_role(FIRST.name, role)
        assert refused(client, 403) == closed
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    assert all("CSRF" in client.post(path, json={}).json["message"] for path in writes)
    with staffed.store.database.reading() as connection:
        assert not EditLog(connection).last_number()


def test_editors_pages_are_closed_to_readers(client_of, staffed):
    add_accounts(staffed, Account("reader", AccountRole.READER))
    client = client_of(staffed)
    pages = [path for path in routes(client, writes=False) if path.startswith(("/edit", "/acc"))]
    assert {client.get(path).status_code for path in pages} == {302}
    sign_in(client, "reader")
    assert {client.get(path).status_code for path in pages} == {403}


def test_a_private_corpus_closes_pages_the_api_and_exports(client_of, staffed):
    client = client_of(staffed)
    set_policy(staffed.store.database, private=True)
    statuses = {path: client.get(path).status_code for path in routes(client, writes=False)}
    answered = {path for path, status in statuses.items() if status not in (302, 401)}
    assert answered == {"/healthz", "/sign-in", "/static/x", "/opensearch.xml"}
    assert {client.post(path).status_code for path in FORMS} == {302}
    assert with_token(client).post("/api/v1/pairs/x/reports", json={}).status_code == 401
    sign_in(client, FIRST.name)
    assert client.get("/api/v1/search?q=дом").json["total"] == 5
    Accounts(staffed.store.database).set_password(FIRST.name, PASSWORD + "!")
    assert client.get("/api/v1/search?q=дом").status_code == 401


def test_settings_and_roles_from_an_older_page_change_only_what_was_changed(client_of, staffed):
    add_accounts(staffed, Account("admin", AccountRole.ADMIN))
    client, database = client_of(staffed), staffed.store.database
    sign_in(client, "admin")
    set_policy(database, private=True)
    Accounts(database).set_role(FIRST.name, AccountRole.READER)
    assert client.post("/api/v1/policy", json={"double_scoring": True}).json["changed"]
    assert client.post("/api/v1/policy", json={"private": False, "seen": 0}).status_code == 409
    as_shown = {"name": FIRST.name, "role": "editor", "seen": "editor"}
    assert not client.post("/api/v1/accounts/role", json=as_shown).json["changed"]
    raised = client.post("/api/v1/accounts/role?lang=ru", json=as_shown | {"role": "reviewer"})
    assert (raised.status_code, raised.json["message"].endswith("Сейчас: Читатель.")) == (409, True)
    assert read_policy(database).private
    assert [account.role for account in Accounts(database).all()] == ["admin", "reader"]


def test_a_hidden_pair_is_on_no_readers_page_even_before_the_index_knows(client_of, staffed):
    client, (first, hidden, *_) = client_of(staffed), stored_pairs(staffed)
    with staffed.store.database.lock("index"):
        PairEditor(staffed, FIRST.name).hide(hidden.id, True)
        paths = [f"/pair/{first.id}", f"/pair/{hidden.id}", f"/report/{hidden.id}"]
        for path in "/search", "/api/v1/search", "/api/v1/export", "/api/v1/collocations":
            paths += [f"{path}?around=2&q={q}" for q in ("дом", "д*м")]
        paths += ["/sentence?q=Старые дом", "/api/v1/matches?q=Старые дом"]
        paths += ["/tmserver/ru/zh/unit/Старые дом"]
        assert [path for path in paths if "Старый" in client.get(path).text] == []


def test_a_corpus_with_no_accounts_shows_no_editing(client_of, small):
    client = client_of(small)
    reply = client.get("/search?q=дом")
    assert not re.search("sign-in|/report|editing", reply.text)
    assert "Set-Cookie" not in reply.headers
    assert client.get("/sign-in").status_code == 404
    assert refused(client, 403) == routes(client, writes=True) - {"/api/v1/session/end"}


def test_cookies_and_limits(client_of, staffed):
    cookie = (
        client_of(staffed).get("/sign-in", base_url="http://dictionary.test").headers["Set-Cookie"]
    )
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
    client = client_of(staffed)
    assert "Set-Cookie" not in client.get("/search?q=дом").headers
    assert 'data-then="/"' in client.get("/sign-in?next=//elsewhere.test").text
    assert [sign_in(client, FIRST.name, "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    path = f"/api/v1/pairs/{stored_pairs(staffed)[0].id}/reports"
    assert [client.post(path, json={}).status_code for _ in range(11)] == [200] * 10 + [429]


@pytest.mark.parametrize("typed", ['<i id="typed">{{ 1 }}', "\0", " ", "→", "\u0301"], ids=range(5))
def test_what_editors_type_stays_text(client_of, staffed, typed):
    client, pair_id = client_of(staffed), stored_pairs(staffed)[0].id
    sign_in(client, FIRST.name)
    pair = client.get(f"/api/v1/pairs/{pair_id}/links").json
    house = {"side": "ru", "headword": "дом", "translation": typed}
    texts = {"pairs": [pair_id], "seen": [pair["version"]], "texts": [[f"дом {typed}", typed]]}
    for path, sent in (
        ("entries/verdict", house | {"verdict": "sure"}),
        ("entries/verdict", house | {"translation": "远", "verdict": "variant", "into": typed}),
        ("entries/note", house | {"usage": typed, "pinyin": typed}),
        ("entries/score", house | {"headword": typed, "score": 2}),
        ("pairs/sentences", texts),
        (f"pairs/{pair_id}/reports", {"comment": typed}),
    ):
        assert client.post(f"/api/v1/{path}", json=sent).status_code in (200, 400)
    dashboard = [f"/edit/{name}" for name in ("", "queue", "progress", "history")]
    for path in "/", "/search?q=дом", *dashboard, f"/edit/links/{pair_id}", f"/edit/text/{pair_id}":
        reply = client.get(path)
        assert (reply.status_code, "<i id" in reply.text) == (200, False)


def test_the_dashboard_lists_links_to_review_and_then_as_having_lost_their_text(client_of, staffed):
    client, stored = client_of(staffed), stored_pairs(staffed)[4]
    sign_in(client, FIRST.name)
    address = f"/api/v1/pairs/{stored.id}/links"
    client.post(address, json={"marks": [], "seen": client.get(address).json["version"]})
    to_review, _, lost = client.get("/edit/").text.partition("Work to be done again")
    assert ("Дом далеко" in to_review, "Дом далеко" in lost) == (True, False)
    publish(staffed, PAIRS[:4], replaces=stored.document.id)
    to_review, _, lost = client.get("/edit/").text.partition("Work to be done again")
    assert ("Дом далеко" in to_review, "Дом далеко" in lost) == (False, True)
