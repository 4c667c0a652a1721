"""Real servers, frozen and stopped under a real portal."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store.imports import drafting
from tests.deployment.processes import eventually, portal
from tests.editors import FIRST, PAIRS, add_accounts, seen, small_corpus, stored_pairs
from tests.support import search

LIMIT = 3


def assert_refused_in_time(visitor, saying):
    """Three times as many visitors as the portal has threads."""
    paths = ["/search", "/api/v1/search", "/healthz"] * 4
    start = time.monotonic()
    with ThreadPoolExecutor(len(paths)) as pool:
        replies = list(pool.map(lambda path: visitor.get(path, q="дом"), paths))
    assert time.monotonic() - start < 2 * LIMIT
    assert {(status, saying in str(body)) for status, body in replies} == {(503, True)}


def correct(visitor, corpus, number, russian):
    pair_id = stored_pairs(corpus)[number].id
    sent = {"pairs": [pair_id], "seen": [seen(corpus, pair_id)], "texts": [[russian, "房子。"]]}
    return visitor.post("pairs/sentences", **sent)[0]


def test_work_goes_on_without_the_search_server(own_search, tmp_path, run, loaded_model, caplog):
    url = f"http://reader:hush@127.0.0.1:{own_search.port}"
    settings = Settings(tmp_path / "corpus", search_url=url)
    eventually(lambda: Corpus(settings).engine.checkpoint() is None)
    corpus = small_corpus(settings)
    add_accounts(corpus, FIRST)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.tsv").write_text("Слон идёт домой.\t大象回家。\n", "utf-8")
    (tmp_path / "texts/b.tsv").write_text("Слон пьёт воду.\t大象喝水。\n", "utf-8")
    with portal(settings, DIGLOT_TIMEOUT=str(LIMIT)) as visitor:
        eventually(lambda: visitor.total("дом") == 5)
        assert visitor.sign_in(FIRST.name) == 200
        with own_search.frozen():
            assert_refused_in_time(visitor, "search server does not answer")
            assert correct(visitor, corpus, 0, "Новый замок.") == 200
        eventually(lambda: visitor.total("замок") == 1)

        own_search.stop()
        assert_refused_in_time(visitor, "search server does not answer")
        assert correct(visitor, corpus, 1, "Старый замок.") == 200
        assert run(settings, "add", tmp_path / "texts").count("Added") == 2
        assert caplog.text.count("stored and will be indexed later") == 1

        own_search.start()
        # Nobody visits the portal meanwhile.
        eventually(lambda: search(corpus, "слон").total == 2)
        assert (visitor.total("замок"), visitor.total("слон")) == (2, 2)
        assert visitor.get("/healthz") == (200, {"status": "ok"})
    assert "does not answer" in visitor.output
    assert "hush" not in visitor.output + caplog.text
    assert "Traceback" not in visitor.output


def test_the_portal_outlives_its_database(own_database, tmp_path):
    password = (own_database.folder / "password").read_text().strip()
    url = f"postgres://diglot:{password}@127.0.0.1:{own_database.port}/postgres"
    settings = Settings(tmp_path, database_url=url)
    eventually(Corpus(settings).store.id)
    corpus = small_corpus(settings)
    add_accounts(corpus, FIRST)
    with portal(settings, DIGLOT_TIMEOUT=str(LIMIT)) as visitor:
        assert (visitor.sign_in(FIRST.name), visitor.total("дом")) == (200, 5)
        with own_database.frozen():
            assert_refused_in_time(visitor, "database does not answer")
        eventually(lambda: visitor.total("дом") == 5)

        with drafting(corpus.store.database, "content", "model") as cut_off:
            own_database.stop()
            assert_refused_in_time(visitor, "database does not answer")
            assert visitor.post("session/end")[0] == 503
            own_database.start()
            eventually(lambda: visitor.total("дом") == 5)
            # Its lock went with the restart, so another indexer may take the document over.
            with drafting(corpus.store.database, "content", "model") as other:
                other.stage(PAIRS[:1], (1, 1))
            with pytest.raises(UnavailableError, match="Run the command again"):
                cut_off.stage(PAIRS[:2], (2, 2))
        assert correct(visitor, corpus, 0, "Новый замок.") == 200
        eventually(lambda: visitor.total("замок") == 1)
    assert password not in visitor.output
    assert "Traceback" not in visitor.output
