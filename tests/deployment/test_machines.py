"""Processes that share nothing but the servers, as on separate machines."""

import json
import time
from dataclasses import replace

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf
from diglot_core.model.settings import Settings
from indexer.words.weights import SHIPPED, Weights
from tests.deployment.processes import environment_of, eventually, finish, portal, start
from tests.editors import FIRST, add_accounts, linked, seen, small_corpus, stored_pairs
from tests.support import SAMPLE, search
from tests.synthetic import publish


def retrained(path):
    weights = Weights.read(SHIPPED)
    next(iter(weights.classifier.values())).mul_(1.01)
    weights.write(path)
    return weights.digest


def test_two_portals_and_two_indexers(tmp_path, new_database, server_url, run):
    shared = Settings(tmp_path / "first", server_url, database_url=new_database())
    machines = [replace(shared, folder=tmp_path / name) for name in "abcd"]
    corpus = small_corpus(shared)
    add_accounts(corpus, FIRST)
    digest = retrained(tmp_path / "trained.safetensors")
    assert "its own model" in run(shared, "model", tmp_path / "trained.safetensors")
    lines = (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines(keepends=True)
    for indexer, own in ("a", lines[1:21]), ("b", lines[21:41]):
        (tmp_path / f"texts-{indexer}").mkdir()
        (tmp_path / f"texts-{indexer}/both.tsv").write_text("".join(lines[41:61]), "utf-8")
        (tmp_path / f"texts-{indexer}/own-{indexer}.tsv").write_text("".join(own), "utf-8")

    with portal(machines[2]) as one, portal(machines[3]) as other:
        assert one.sign_in(FIRST.name) == 200
        other.opener, other.headers = one.opener, one.headers  # one browser
        pair_id, edits = stored_pairs(corpus)[0].id, 0
        indexers = [start(m, "add", tmp_path / f"texts-{m.folder.name}") for m in machines[:2]]
        while edits < 2 or any(indexer.poll() is None for indexer in indexers):
            edits += 1
            writer, reader = (one, other) if edits % 2 else (other, one)
            sent = {"seen": [seen(corpus, pair_id)], "texts": [[f"Дом {edits}000.", "房子。"]]}
            assert writer.post("pairs/sentences", pairs=[pair_id], **sent)[1]["edit"] == edits
            eventually(lambda: reader.total(f"{edits}000") == 1)  # noqa: B023
            time.sleep(1)
        assert "".join(finish(indexer) for indexer in indexers).count("Added") == 3

        models = [each.model for each in corpus.store.documents() if each.model != "seeded"]
        assert [digest in model for model in models] == [True] * 3
        assert corpus.engine.search(EngineRequest(AllOf())).total == 6 + 3 * 20
        answer = one.get("/api/v1/search", q="的")
        assert answer[1]["total"] > 5
        corpus.index.rebuild()
        assert other.get("/api/v1/search", q="的") == answer

        tries = [each.sign_in(FIRST.name, "wrong") for each in [one, other] * 3]
        assert tries == [401] * 5 + [429]
    assert one.output == other.output == ""


def test_each_machine_may_keep_an_embedded_index(tmp_path, new_database):
    one = small_corpus(Settings(tmp_path / "one", database_url=new_database()))
    other = Corpus(replace(one.settings, folder=tmp_path / "other"))
    with one.store.database.lock("index"):
        other.index.catch_up(wait=False)
        publish(one, [linked("Слон.", "象。")], "more")
        other.index.catch_up(wait=False)
    one.index.catch_up()
    assert search(other, "слон").total == 1
    assert search(one, "дом") == search(other, "дом")


def test_a_running_indexer_takes_up_a_new_model(tmp_path, database_url, run, monkeypatch):
    settings = Settings(tmp_path / "corpus", database_url=database_url)
    for name, value in environment_of(settings).items():
        monkeypatch.setenv(name, value)
    running = Diglot()
    shipped = running.pipeline
    assert running.pipeline is shipped
    assert "not a model" in run(settings, "model", SAMPLE / "everyday.tsv", fails=True)
    run(settings, "model", SHIPPED)
    assert running.model
    assert running.pipeline is not shipped
    assert "the shipped model" in run(settings, "model", "--shipped")
    assert running.model is None


def test_the_request_log_and_whose_word_is_taken_for_the_client(small):
    add_accounts(small, FIRST)
    path = f"pairs/{stored_pairs(small)[0].id}/reports"
    typed = 'дом"\n\x1b[2J\x9b\u2028'
    with portal(small.settings, DIGLOT_REQUEST_LOG="-", DIGLOT_PROXIES="1") as visitor:
        visitor.sign_in(FIRST.name, "hush hush hush")
        visitor.get("/search", q=typed, password="hush")
        visitor.get("/static/icon.svg")
        statuses = []
        for number, client in enumerate(["192.0.2.1"] * 11 + ["192.0.2.2"]):
            visitor.headers["X-Forwarded-For"] = f"198.51.100.{number}, {client}"
            statuses.append(visitor.post(path)[0])
    assert statuses == [200] * 10 + [429, 200]
    lines = visitor.output.splitlines()
    logged = {(line["path"], line["status"]): line for line in map(json.loads, lines)}
    assert [line.isprintable() for line in lines] == [True] * 16
    assert {"q": typed} in [line["query"] for line in logged.values()]
    assert logged[f"/api/v1/{path}", 429]["client"] == "192.0.2.1"
    assert "hush" not in visitor.output

    with portal(small.settings, DIGLOT_REQUEST_LOG="-") as visitor:
        visitor.headers["X-Forwarded-For"] = "192.0.2.1"
        visitor.get("/healthz")
    assert json.loads(visitor.output)["client"] == "127.0.0.1"
