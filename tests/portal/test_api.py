import shutil
import socket
import time

import msgspec
import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.errors import InputError
from diglot_core.model.settings import Settings
from portal.server import serve
from tests.support import add_rows, search

ODD = [
    "<b>",
    '"',
    "*",
    "(",
    "OR",
    "%",
    "\0",
    " ",
    "→",
    "а→б",
    "a1",
    "\u0301",
    "я" * 201,
    "я" * 2000,
]


def test_the_api_says_what_lookup_says(client, embedded_sample):
    reply = client.get("/api/v1/search?q=ключи")
    assert reply.data == msgspec.json.encode(search(embedded_sample, "ключи"))
    assert "unsafe" not in reply.headers["Content-Security-Policy"]


def test_every_route_is_documented(client):
    routes = {r.rule for r in client.application.url_map.iter_rules() if r.rule.startswith("/api")}
    paths = client.get("/api/v1/openapi.json").json["paths"]
    assert {path.replace("{", "<").replace("}", ">") for path in paths} == routes


@pytest.mark.parametrize("text", ODD, ids=range(len(ODD)))
def test_odd_input_is_answered_or_refused(client, text):
    api = ["search", "suggestions", "corrections", "back-translations", "sentences"]
    for path in ["/search", "/sentence", *(f"/api/v1/{name}" for name in api)]:
        for name in "q", "side", "headword", "translation", "context", "cursor", "limit":
            parameters = {"q": "лук", name: text}
            reply = client.get(path, query_string=parameters, follow_redirects=True)
            assert reply.status_code in (200, 400)
            assert reply.is_json == path.startswith("/api")


def test_wrong_addresses_and_methods_get_json(client):
    for reply, status in (client.get("/api/v1/none"), 404), (client.post("/api/v1/search"), 405):
        assert (reply.status_code, list(reply.json)) == (status, ["message"])


def test_an_empty_corpus_fills_without_a_restart(client_of, tmp_path, aligner):
    corpus = Corpus(Settings(tmp_path / "new"))
    client = client_of(corpus)
    assert "diglot add" in client.get("/").text
    assert client.get("/api/v1/search?q=чай").status_code == 503
    assert not corpus.settings.folder.exists()
    add_rows(corpus, aligner, [("Я пью чай.", "我喝茶。")])
    assert client.get("/api/v1/search?q=чай").json["total"] == 1


def test_a_missing_index_is_rebuilt(client_of, sample_copy):
    shutil.rmtree(sample_copy.settings.folder / "index")
    client, deadline = client_of(sample_copy), time.monotonic() + 30
    while (reply := client.get("/api/v1/search?q=ключ")).status_code == 503:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert reply.json["total"]


def test_a_taken_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serve(Settings(tmp_path), *taken.getsockname(), 1)


def test_the_openapi_document_gives_roles_parameters_and_media_types(client):
    paths = client.get("/api/v1/openapi.json").json["paths"]
    policy, export = paths["/api/v1/policy"]["post"], paths["/api/v1/export"]["get"]
    assert (policy["x-role"], policy["operationId"]) == ("admin", "accounts_policy")
    assert "x-role" not in export
    assert [each["name"] for each in export["parameters"] if each["required"]] == ["q"]
    assert set(export["responses"]) == {"200", "4XX", "429", "503"}
    assert any(kind.startswith("text/csv") for kind in export["responses"]["200"]["content"])
