"""A rebuild that keeps failing leaves nothing behind, and is tried less and less often."""

import json
import shutil
import time
from types import SimpleNamespace

import pytest
import urllib3

from diglot_core.corpus import Corpus
from diglot_core.index import backoff
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from tests.deployment.processes import eventually, finish, portal, start
from tests.deployment.proxy import Proxy
from tests.editors import PAIRS, linked, small_corpus
from tests.support import search
from tests.synthetic import publish


@pytest.fixture
def full_server(server_url):
    """Makes each new index, and then refuses to write to it. `tries` has when each was made."""
    with Proxy(server_url) as proxy:
        proxy.tries = []

        def block(reply):
            if b"shards_acknowledged" in reply:
                proxy.tries.append(time.monotonic())
                url = f"{server_url}/{json.loads(reply)['index']}/_settings"
                urllib3.request("PUT", url, json={"index.blocks.write": True})

        proxy.on_reply = block
        yield proxy


def indices(server_url, corpus):
    return set(urllib3.request("GET", f"{server_url}/diglot-{corpus.store.id()}-*/_alias").json())


@pytest.mark.parametrize("pairs", [6, 501], ids=["in a worker", "in a child process"])
def test_the_workers_of_a_portal_pause_together(full_server, server_url, tmp_path, pairs):
    corpus = Corpus(Settings(tmp_path, full_server.url))
    publish(corpus, [linked(f"Слон {n}.", f"象{n}。", (0, 0)) for n in range(pairs)])
    with portal(corpus.settings, DIGLOT_WORKERS="3") as visitor:
        eventually(lambda: (last := corpus.index.backoff.last()) and last.pause == 8)
        first, second = full_server.tries
        assert second - first >= backoff.FIRST_SECONDS
        assert indices(server_url, corpus) == set()
        for path in "/healthz", "/api/v1/search":
            status, body = visitor.get(path, q="слон")
            assert (status, "cluster_block" in body["message"]) == (503, True)
        full_server.on_reply = lambda _: None
        eventually(lambda: visitor.total("слон") == pairs)
        eventually(lambda: corpus.index.backoff.last() is None)
    assert len(indices(server_url, corpus)) == 1
    assert "Traceback" not in visitor.output


def test_pauses_double_up_to_a_limit_and_hold_no_command_up(full_server, tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(backoff, "time", SimpleNamespace(time=lambda: clock.now))
    workers = [Corpus(Settings(tmp_path, full_server.url)) for _ in range(2)]
    publish(workers[0], PAIRS)
    for number, pause in enumerate([4, 8, 16, 32, 64, 128, 256, 300, 300], start=1):
        with pytest.raises(UnavailableError, match="cluster_block"):
            workers[number % 2].index.catch_up(wait=False)
        clock.now += pause - 1
        for worker in workers:
            worker.index.catch_up(wait=False)
        assert len(full_server.tries) == number
        clock.now += 1
    clock.now -= 1
    full_server.on_reply = lambda _: None
    workers[0].index.catch_up()
    assert (search(workers[1], "дом").total, workers[1].index.backoff.last()) == (5, None)


def test_a_server_loses_leftovers_first_and_keeps_the_live_index(server_url, tmp_path):
    corpus = small_corpus(Settings(tmp_path, server_url))
    live, left = indices(server_url, corpus), f"diglot-{corpus.store.id()}-killed"
    urllib3.request("PUT", f"{server_url}/{left}")

    def entries():
        assert left not in indices(server_url, corpus)
        raise KeyboardInterrupt
        yield

    with pytest.raises(KeyboardInterrupt):
        corpus.engine.rebuild(entries(), "", low_memory=True)
    assert (indices(server_url, corpus), search(corpus, "дом").total) == (live, 5)


def test_a_folder_loses_leftovers_first_and_keeps_the_live_index(small):
    folder = small.settings.folder / "index"
    before = set(folder.iterdir())
    (live,) = (path for path in before if path.is_dir())
    left = shutil.copytree(live, folder / ("0" * 32))
    (folder / ".current.draft").touch()

    def entries():
        assert not left.exists()
        raise KeyboardInterrupt
        yield

    with pytest.raises(KeyboardInterrupt):
        small.engine.rebuild(entries(), "", low_memory=True)
    assert (set(folder.iterdir()), search(small, "дом").total) == (before, 5)


def test_a_full_disk_is_named_and_leaves_no_index(small):
    before = set((small.settings.folder / "index").iterdir())
    failing = start(small.settings, "reindex", under=["prlimit", "--fsize=2000"])
    output, _ = failing.communicate()
    assert (failing.returncode, "free space" in output, "Traceback" in output) == (1, True, False)
    assert set((small.settings.folder / "index").iterdir()) == before
    assert "Indexed 6 pairs" in finish(start(small.settings, "reindex"))


@pytest.mark.parametrize("meta", [{"checkpoint": "junk"}, {"other": 1}])
def test_a_servers_index_with_junk_for_a_checkpoint_is_rebuilt(server_url, tmp_path, meta):
    corpus = small_corpus(Settings(tmp_path, server_url))
    (old,) = indices(server_url, corpus)
    urllib3.request("PUT", f"{server_url}/{old}/_mapping", json={"_meta": meta})
    corpus.index.catch_up()
    assert old not in indices(server_url, corpus)
    assert search(corpus, "дом").total == 5
