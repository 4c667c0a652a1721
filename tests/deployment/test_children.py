"""No process outlives the command that started it."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.deployment.processes import eventually, portal
from tests.deployment.proxy import Proxy
from tests.editors import linked
from tests.synthetic import publish

SIGNALS = [signal.SIGTERM, signal.SIGKILL]
# Every command makes its helpers this way. This one stops in the middle, with all of them started.
REINDEX = """
import sys, time
from contextlib import contextmanager
from diglot_core.index import updater
from diglot import Diglot

@contextmanager
def progress(*_):
    yield lambda _: (print("indexing", flush=True), time.sleep(600))

updater.PARALLEL_FROM = 1
Diglot(sys.argv[1], progress=progress).reindex()
"""


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return [*children, *(further for child in children for further in descendants(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@contextmanager
def all_ending(pids):
    try:
        yield
        eventually(lambda: not any(map(is_running, pids)), 20)
    finally:
        for pid in filter(is_running, pids):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("sent", SIGNALS)
def test_the_helpers_of_a_killed_command_end(small, sent):
    command = [sys.executable, "-c", REINDEX, small.settings.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline() == b"indexing\n"
        with all_ending(helpers := descendants(process.pid)):
            process.send_signal(sent)
    assert len(helpers) >= 2
    assert small.index.rebuild() == 6
    assert len(list((small.settings.folder / "index").glob("*/meta.json"))) == 1


@pytest.mark.parametrize("sent", SIGNALS)
def test_the_workers_of_a_killed_portal_and_their_indexer_end(server_url, tmp_path, sent):
    loading, released = Event(), Event()

    def hang(reply):
        if b"shards_acknowledged" in reply:
            loading.set()
            released.wait(120)

    with Proxy(server_url) as proxy:
        proxy.on_reply = hang
        corpus = Corpus(Settings(tmp_path, proxy.url))
        publish(corpus, [linked(f"Слон {n}.", f"象{n}。") for n in range(501)])
        with portal(corpus.settings, DIGLOT_WORKERS="2") as visitor:
            assert loading.wait(60)
            with all_ending(children := descendants(visitor.process.pid)):
                visitor.process.send_signal(sent)
        released.set()
    assert len(children) == 3
