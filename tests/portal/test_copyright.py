"""What visitors get of documents that are `excerpts` or `members`, on every route."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest
from lxml import html

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.model.roles import AccountRole
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Account
from tests.editors import PAIRS, add_accounts, linked, sign_in
from tests.simplified import add_retold, simplified_corpus
from tests.synthetic import publish

SIZE = 600
SENTENCE = re.compile(r"дом номер (\d+)|房子 ?第 ?(\d+)", re.IGNORECASE)
SECRET = re.compile("тайн|机密|Рукопись|Скрытов")
BOOK = [
    linked(f"Старый дом номер {n} стоит.", f"旧 房子 第 {n} 站着。", (0, 0), (1, 1), (3, 3))
    for n in range(SIZE)
]
MANUSCRIPT = [
    linked(f"Старый дом хранит тайну {n}.", f"旧 房屋 有 机密 {n}。", (0, 0), (1, 1), (3, 3))
    for n in range(8)
] + [linked("Тайна и дом.", "")]
QUERIES = (
    "дом", "та", "д*м", "房子", "jimi", "ьайна", "Старый дом номер 7 стоит.", "Старый дом хранит",
    "[]{5}", '[]{4} [word="77"]',
)  # fmt: skip
_addresses = (f"192.0.{n // 250}.{n % 250}" for n in count(500))


def filled(settings, *, with_manuscript=True):
    corpus = Corpus(settings)
    publish(corpus, PAIRS, "Open", access="open")
    publish(corpus, BOOK, "Book")
    if with_manuscript:
        publish(corpus, MANUSCRIPT, "Рукопись", access="members", translator="Скрытов")
    corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    made = filled(Settings(tmp_path_factory.mktemp("copyright")))
    add_accounts(made, Account("reader", AccountRole.READER), Account("guest", AccountRole.GUEST))
    return made


def from_afar(client):
    client.environ_base["REMOTE_ADDR"] = next(_addresses)
    return client


def text_of(reply):
    if reply.mimetype == "text/html":
        return html.fromstring(reply.text).text_content() + reply.text
    if not zipfile.is_zipfile(io.BytesIO(reply.data)):
        return reply.data.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(reply.data)) as archive:
        packed = b"".join(map(archive.read, archive.namelist()))
    return re.sub("<.*?>", "", packed.decode(errors="replace"))


def sentences_in(reply):
    return {int(ru or zh) for ru, zh in SENTENCE.findall(text_of(reply))}


def pair_ids(corpus, title):
    return [each.id for each in corpus.store.pairs_of(corpus.store.document(title))]


def replies(client, rule, corpus):
    """Asks one route for each document and query, with the options of every route."""
    for title in "Book", "Рукопись":
        document, pair = corpus.store.document(title).id, pair_ids(corpus, title)[5]
        parts = {"pair_id": pair, "document_id": document, "source_code": "ru", "target_code": "zh"}
        parts["text"] = "Старый дом номер 9 стоит." if title == "Book" else "Старый дом хранит 5."
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda m, p=parts: p.get(m[1], "1"), rule.rule)
        if "GET" not in rule.methods:
            file = io.BytesIO(parts["text"].encode()), "text.txt"
            yield client.post(path, data={"file": file})
            continue
        variants = [{"document": document, "side": "ru"}, {"pair": pair}, {"limit": 1000}]
        variants += [{"q": "дом", "document": document, "around": 3, "limit": 3}]
        variants += [{"q": "дом", "sample": 9, "format": each} for each in ("xlsx", "tmx")]
        variants += [{"q": q} for q in QUERIES if title == "Book"]
        for variant in variants:
            yield client.get(path, query_string=variant)


def recorded(corpus):
    positions = {pair_id: n for n, pair_id in enumerate(pair_ids(corpus, "Book"))}
    with closing(sqlite3.connect(corpus.settings.folder / "visits.sqlite")) as log, log:
        return {positions[pair] for (pair,) in log.execute("DELETE FROM shown RETURNING pair")}


def test_no_route_shows_a_visitor_more_than_it_counts_or_anything_for_members(client_of, corpus):
    visitor, quoting = from_afar(client_of(corpus)), set()
    of_home_page = sentences_in(visitor.get("/")) | sentences_in(visitor.get("/search?q=стоит"))
    for rule in visitor.application.url_map.iter_rules():
        seen = set()
        for reply in replies(from_afar(visitor), rule, corpus):
            assert not SECRET.search(text_of(reply)), reply.request.url
            assert len(sentences_in(reply)) <= 100, reply.request.url
            seen |= sentences_in(reply)
        # A page repeats the sentences 7 and 9, which were typed, and the home page's never change.
        assert seen - {7, 9} - of_home_page <= recorded(corpus), rule.rule
        quoting |= {rule.rule} if seen else set()
    assert quoting >= {"/search", "/api/v1/export", "/pair/<pair_id>", "/frequency", "/prepare"}


def test_a_member_gets_everything(client_of, corpus):
    member = from_afar(client_of(corpus))
    sign_in(member, "reader")
    for path in "/", "/search?q=дом", "/api/v1/suggestions?q=та", "/words", "/notes?q=дом":
        assert SECRET.search(member.get(path).text), path
    assert len(sentences_in(member.get("/api/v1/export?q=дом"))) == SIZE
    assert len(sentences_in(member.get("/api/v1/dictionary"))) > SIZE / 2
    assert member.get(f"/read/{corpus.store.document('Book').id}?page=3").status_code == 200
    program = from_afar(client_of(corpus))
    for name, status in ("reader", 200), ("guest", 403):
        token = {"Authorization": f"Bearer {corpus.accounts.new_token(name)}"}
        assert program.get("/api/v1/book?document=Book", headers=token).status_code == status
    script = member.get("/tmserver/ru/zh/unit/Старый дом хранит тайну 1.?jsoncallback=f")
    assert (script.status_code, SECRET.search(script.text)) == (200, None)


@pytest.mark.parametrize("engine", [None, "server_url"])
def test_visitors_counts_are_those_of_a_corpus_without_the_members_documents(
    client_of, tmp_path, request, engine
):
    search_url = engine and request.getfixturevalue(engine)
    whole, plain = (
        from_afar(client_of(filled(Settings(tmp_path / name, search_url), with_manuscript=has)))
        for name, has in (("whole", True), ("plain", False))
    )
    paths = ["corpus", "about", "catalogue", "words", "terms?side=ru", "dictionary?format=tsv"]
    for view in "search", "suggestions", "corrections", "frequencies", "collocations", "notes":
        paths += [f"{view}?q={q}&limit=3" for q in ("дом", "д*м", "房屋", "тайна", "старый дом")]
    for path in paths:
        assert whole.get(f"/api/v1/{path}").text == plain.get(f"/api/v1/{path}").text, path


def test_a_pair_opens_with_two_around_it_and_no_way_on(client_of, corpus):
    visitor, ids = from_afar(client_of(corpus)), pair_ids(corpus, "Book")
    for path in f"/pair/{ids[50]}", f"/api/v1/reading?pair={ids[50]}":
        reply = visitor.get(path)
        assert sentences_in(reply) == {48, 49, 50, 51, 52}
        assert [each for each in ids if each in reply.text] == [ids[50]]
    assert sentences_in(visitor.get("/search?q=300&around=3")) == {298, 299, 300, 301, 302}
    book, free = (corpus.store.document(title).id for title in ("Book", "Open"))
    assert visitor.get(f"/read/{book}").status_code == 403
    assert "Мой" in visitor.get(f"/read/{free}").text
    assert visitor.get("/api/v1/export?q=дом").status_code == 403
    assert visitor.get("/api/v1/export?q=дом&document=Open").text.count("Open") == 5


@pytest.mark.parametrize(
    "way", ["start={start}&limit=10", "sort=random&seed={}", "cursor={cursor}"]
)
def test_paging_stops_at_a_fifth_of_the_book_and_lookups_go_on(client_of, corpus, way):
    address, seen, cursor = {"REMOTE_ADDR": next(_addresses)}, set(), ""
    workers = client_of(corpus), client_of(corpus)
    for page in range(60):
        path = f"/api/v1/search?q=стоит&{way.format(page, start=10 * page, cursor=cursor)}"
        reply = workers[page % 2].get(path, environ_overrides=address)
        if reply.status_code != 200:
            break
        seen, cursor = seen | sentences_in(reply), reply.json["next"]
    assert (reply.status_code, int(reply.headers["Retry-After"]) > 0) == (429, True)
    assert SIZE / 6 <= len(seen) <= SIZE / 5 + 20  # and the first page
    assert workers[0].get("/search?q=555", environ_overrides=address).status_code == 200
    assert from_afar(workers[0]).get(path).status_code == 200
    refusal = workers[1].get("/search?q=стоит&limit=500", environ_overrides=address)
    (way_out,) = html.fromstring(refusal.text).xpath("//main//a[@class='button']/@href")
    assert workers[1].get(way_out, environ_overrides=address).status_code == 200


@pytest.mark.parametrize(
    ("request_", "is_owner"),
    [
        ({}, True),
        ({"base_url": "http://[::1]:8000", "environ_overrides": {"REMOTE_ADDR": "::1"}}, True),
        ({"environ_overrides": {"REMOTE_ADDR": "192.0.2.1"}}, False),
        ({"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}}, False),
        ({"base_url": "http://dictionary.test"}, False),
        ({"base_url": "http://localhost/diglot"}, False),
        ({"headers": {"X-Forwarded-For": "127.0.0.1"}}, False),
        ({"headers": {"Forwarded": "for=127.0.0.1"}}, False),
        ({"headers": {"X-Real-IP": "192.0.2.1"}}, False),
        ({"headers": {"Via": "1.1 cache"}}, False),
    ],
)
def test_only_a_direct_request_at_the_machine_is_the_owners(client_of, small, request_, is_owner):
    reply = client_of(small).get("/api/v1/book?document=pairs", **request_)
    assert reply.status_code == (200 if is_owner else 403)


def test_with_accounts_or_a_known_proxy_nobody_is_the_owner(client_of, small):
    behind = Corpus(replace(small.settings, proxies=1))
    assert client_of(behind).get("/api/v1/book?document=pairs").status_code == 403
    add_accounts(small, Account("reader", AccountRole.READER))
    assert client_of(small).get("/api/v1/book?document=pairs").status_code == 403


def set_access(corpus, title, access):
    Diglot(corpus.settings.folder).describe(title, access=access)


def test_a_change_of_access_holds_at_once_and_through_a_restore(client_of, small, tmp_path):
    visitor, diglot = from_afar(client_of(small)), Diglot(small.settings.folder)
    for access, total, status in ("members", 0, 404), ("excerpts", 5, 403), ("open", 5, 200):
        set_access(small, "pairs", access)
        assert visitor.get("/api/v1/search?q=дом").json["total"] == total
        assert visitor.get("/api/v1/book?document=pairs").status_code == status
    diglot.backup(tmp_path / "backup")
    set_access(small, "pairs", "members")
    assert diglot.restore(tmp_path / "backup", force=True).access.documents_kept_closed == ["pairs"]
    assert visitor.get("/api/v1/search?q=дом").json["total"] == 0
    assert visitor.get("/").status_code == 200


def test_the_list_of_substitutions_obeys_too(client_of, tmp_path):
    corpus = simplified_corpus(Settings(tmp_path))
    add_retold(corpus, [("Он хранит тайну.", "Он хранит секрет.", 0.9)])
    visitor, owner = from_afar(client_of(corpus)), client_of(corpus)
    assert "тайна" in visitor.get("/api/v1/wordlist").text
    set_access(corpus, "Он хранит тайну.", "members")
    for path in "/wordlist", "/api/v1/wordlist", "/api/v1/wordlist/export":
        assert ("тайн" in owner.get(path).text, "тайн" in visitor.get(path).text) == (True, False)
    exported = visitor.get("/api/v1/wordlist/export").text
    assert ("глядеть" in exported, "окно" in exported) == (True, False)
