"""Several corpora in one portal, and claiming a portal."""

import os
import re
import shutil
import stat
from dataclasses import replace
from html import unescape

import psycopg
import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.errors import InputError
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Account, Accounts
from diglot_core.store.policy import set_policy
from portal import create_app
from portal.accounts.claiming import claim_path
from portal.library import create_library
from portal.site import site_of
from tests.editors import PAIRS, PASSWORD, add_accounts, linked, sign_in, small_corpus, with_token
from tests.simplified import simplified_corpus
from tests.synthetic import publish

AFAR = {"REMOTE_ADDR": "192.0.2.1"}


@pytest.fixture
def folder(tmp_path):
    """A public corpus with an editor, a private one with a reader, and one of simple Russian."""
    add_accounts(small_corpus(Settings(tmp_path / "houses")), Account("anna", AccountRole.EDITOR))
    closed = Corpus(Settings(tmp_path / "closed"))
    publish(closed, [linked("Дом хранит тайну.", "房屋 有 机密。", (0, 0), (2, 2))])
    closed.index.catch_up()
    add_accounts(closed, Account("boris", AccountRole.READER))
    set_policy(closed.store.database, private=True)
    simplified_corpus(Settings(tmp_path / "простой"))
    return tmp_path


def opened(folder):
    app = create_library(Settings(folder))
    app.testing = app.extensions["corpora"].testing = True
    return app


def client_as(app, name=None):
    client = app.test_client()
    client.environ_base |= AFAR
    if name:
        assert sign_in(client, name).status_code == 200
    return client


def claimed(app, name="owner", **changes):
    client, path = app.test_client(), claim_path(site_of(app).settings)
    form = {"key": path.partition("=")[2], "name": name, "password": PASSWORD, "again": PASSWORD}
    return client, client.post("/claim", data=form | changes)


def totals(client, q):
    found = client.get("/api/v1/search", query_string={"q": q}).json["results"]
    return {each["corpus"]["name"]: each["total"] for each in found}


def test_one_query_goes_to_the_corpora_of_its_language_and_each_count_opens(folder):
    client = client_as(opened(folder), "boris")
    assert totals(client, "дом") == {"houses": 5, "closed": 1, "простой": 0}
    assert totals(client, "房屋") == totals(client, "fangwu") == {"houses": 2, "closed": 1}
    assert totals(client, "Berg") == {}
    assert totals(client, '[lemma="дом"') == dict.fromkeys(("houses", "closed", "простой"))
    links = re.findall(
        r'href="(/\w+/search[^"]+)".*?count">(\d+)', client.get("/search?q=дом").text, re.S
    )
    assert len(links) > 4
    for link, count in links:
        assert client.get(unescape(link).replace("/search", "/api/v1/search")).json["total"] == int(
            count
        )


def test_every_link_of_a_corpus_stays_under_its_name(folder):
    client = client_as(opened(folder), "anna")
    assert client.get("/houses").location.endswith("/houses/")
    for path in "", "search?q=дом", "help", "tools", "edit/", "edit/queue":
        page = client.get(f"/houses/{path}")
        links = set(re.findall(r'(?:href|action|src)="(/[^"]*)"', page.text))
        assert (
            page.status_code,
            {x for x in links if not x.startswith(("/houses/", "/static/"))},
        ) == (
            200,
            {"/"},
        )
    assert client.get("/простой/wordlist").status_code == 200
    assert client.get("/houses/api/v1/openapi.json").json["servers"] == [{"url": "/houses"}]


@pytest.mark.parametrize("name", [None, "anna"])
def test_to_others_a_private_corpus_is_as_one_that_does_not_exist(folder, name):
    app = opened(folder)
    client = client_as(app, name)
    for rule in app.extensions["corpora"].url_map.iter_rules():
        path, method = re.sub("<.+?>", "x", rule.rule), min(rule.methods - {"HEAD", "OPTIONS"})
        private, absent = (
            client.open(f"/{c}{path}?q=дом", method=method) for c in ("closed", "absent")
        )
        assert private.status_code == absent.status_code in (401, 404)
        without_token = re.compile('name="writing" content=".*?"')
        assert without_token.sub("", private.text).replace("closed", "absent") == without_token.sub(
            "", absent.text
        )
    for path in "/", "/api/v1/corpora", "/search?q=дом", "/api/v1/suggestions?q=та":
        assert not re.search("closed|тайна", client.get(path).text)
        assert re.search("closed|тайна", client_as(app, "boris").get(path).text)
    token = Corpus(Settings(folder / "closed")).accounts.new_token("boris")
    assert (
        client_as(app).get("/closed/tmserver/languages/", auth=("token", token)).status_code == 200
    )


def test_one_sign_in_has_a_role_in_each_corpus(folder):
    app = opened(folder)
    anna, (owner, _) = client_as(app, "anna"), claimed(app)
    paths = "/houses/edit/", "/простой/edit/", "/closed/edit/", "/accounts", "/new"
    assert [anna.get(path).status_code for path in paths] == [200, 403, 404, 403, 403]
    assert {owner.get(path).status_code for path in paths} == {200}
    promotion = {"name": "anna", "role": "admin", "seen": "guest"}
    assert with_token(owner).post("/closed/api/v1/accounts/role", json=promotion).json["changed"]
    assert [anna.get(path).status_code for path in paths] == [200, 403, 200, 403, 403]
    # A corpus's admin cannot take over an account that has roles elsewhere.
    takeover = {"name": "owner", "password": PASSWORD + "!", "role": "guest"}
    for path in "password", "removal", "role":
        assert anna.post(f"/closed/api/v1/accounts/{path}", json=takeover).status_code in (400, 403)
    assert owner.get("/accounts").status_code == 200
    Corpus(Settings(folder / "houses")).accounts.remove("anna")  # as `diglot user remove` does
    assert [anna.get(path).status_code for path in paths] == [403, 403, 200, 403, 403]
    assert owner.post("/api/v1/accounts/removal", json={"name": "anna"}).status_code == 200
    owner.post("/api/v1/accounts", json={"name": "anna", "password": PASSWORD, "role": "guest"})
    assert client_as(opened(folder), "anna").get("/closed/").status_code == 404


@pytest.mark.parametrize(("password", "status"), [(PASSWORD, 200), ("another person's", 403)])
def test_two_accounts_of_one_name_are_joined_only_by_their_password(folder, password, status):
    Accounts(Corpus(Settings(folder / "простой")).store.database).add("anna", "editor", password)
    assert client_as(opened(folder), "anna").get("/простой/edit/").status_code == status


def test_corpora_come_and_go_while_it_runs(folder):
    app = opened(folder)
    anna, (owner, _) = client_as(app, "anna"), claimed(app)
    form = {
        "name": "Poems ",
        "private": "on",
        "csrf_token": with_token(owner).environ_base["HTTP_X_CSRFTOKEN"],
    }
    assert owner.post("/new", data=form).location.startswith("/poems/")
    assert (owner.get("/poems/").status_code, anna.get("/poems/").status_code) == (200, 404)
    for name in "poems", "static", "../up", "", ".diglot-library":
        assert owner.post("/new", data=form | {"name": name}).status_code == 400
    assert owner.get("/.diglot-library/").status_code == 404
    shutil.copytree(folder / "houses", folder / "copy")
    assert (totals(anna, "дом")["copy"], anna.get("/copy/edit/").status_code) == (5, 403)
    shutil.rmtree(folder / "copy")
    assert "copy" not in totals(anna, "дом")
    (folder / "broken").mkdir()
    (folder / "broken" / "store.sqlite").write_text("not a store" * 100)
    assert (
        anna.get("/broken/").status_code,
        opened(folder).test_client().get("/").status_code,
    ) == (503, 200)


def test_what_cannot_be_a_library_is_refused(folder, new_database):
    with pytest.raises(InputError, match="is one corpus"):
        create_library(Settings(folder / "houses"))
    taken = small_corpus(Settings(folder / "one", database_url=new_database())).settings
    with pytest.raises(InputError, match="database holds one corpus"):
        create_library(replace(taken, folder=folder))
    assert Corpus(taken).store.langs()


def test_two_machines_share_a_library_in_postgresql(tmp_path, new_database):
    server = new_database()
    here, there = (create_library(Settings(tmp_path / name, database_url=server)) for name in "ab")
    owner, _ = claimed(here)
    site_of(here).library.create("closed", "Тайны", "owner", private=True)
    for name, pairs in ("houses", PAIRS), ("closed", PAIRS[:2]):
        publish(Corpus(site_of(here).library.settings_of(name)), pairs)
        Corpus(site_of(there).library.settings_of(name)).index.catch_up()
    assert not Corpus(site_of(here).library.settings_of("mistyped")).store.documents()
    assert totals(client_as(there, "owner"), "дом") == {"houses": 5, "closed": 2}
    assert totals(client_as(there), "дом") == {"houses": 5}
    assert re.findall(r'<h2><a href="/(\w+)/', owner.get("/").text) == ["closed", "houses"]
    assert list(tmp_path.rglob("store.sqlite")) == []
    name = server.rpartition("/")[2]
    with psycopg.connect(os.environ["DIGLOT_TEST_DATABASE_URL"], autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
    for path in "/", "/houses/search?q=дом", "/houses/api/v1/search?q=дом", "/healthz":
        reply = owner.get(path)
        assert (reply.status_code, reply.is_json) == (503, "/api" in path or "health" in path)


@pytest.mark.parametrize("create", [create_app, create_library])
def test_only_the_key_in_the_folder_claims_an_empty_portal_and_only_once(tmp_path, create):
    app = create(Settings(tmp_path / "new"))
    path = claim_path(site_of(app).settings)
    (file,) = tmp_path.rglob("claim-key")
    assert (path, stat.S_IMODE(file.stat().st_mode)) == (f"claim?key={file.read_text()}", 0o600)
    for page in "/", "/claim":
        assert file.read_text() not in app.test_client().get(page).text
    assert 'href="/claim"' in app.test_client().get("/").text
    for wrong in {"key": ""}, {"key": "ключ"}, {"again": "x"}, {"name": "a b"}:
        assert claimed(app, **wrong)[1].status_code == 400
    owner, reply = claimed(app)
    assert (reply.status_code, owner.get("/accounts").status_code) == (303, 200)
    again = {"key": path.partition("=")[2], "name": "x", "password": PASSWORD, "again": PASSWORD}
    assert app.test_client().post("/claim", data=again).status_code == 404
    assert claim_path(site_of(app).settings) is None


def test_passwords_are_changed_and_reset_in_the_browser(client_of, small):
    add_accounts(small, Account("admin", AccountRole.ADMIN), Account("anna", AccountRole.GUEST))
    admin, anna, elsewhere = (client_of(small) for _ in range(3))
    for client, name in (admin, "admin"), (anna, "anna"), (elsewhere, "anna"):
        sign_in(client, name)
    change = {"old": "wrong", "new": PASSWORD + "2"}
    assert anna.post("/api/v1/session/password", json=change).status_code == 403
    assert anna.post("/api/v1/session/password", json=change | {"old": PASSWORD}).status_code == 200
    assert (anna.get("/password").status_code, elsewhere.get("/password").status_code) == (200, 302)
    admin.post("/api/v1/accounts/password", json={"name": "anna", "password": PASSWORD + "3"})
    assert anna.get("/password").status_code == 302
    assert sign_in(anna, "anna", PASSWORD + "3").status_code == 200
    assert admin.post("/api/v1/accounts/removal", json={"name": "admin"}).status_code == 403
