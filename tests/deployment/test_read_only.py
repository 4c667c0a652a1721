"""A corpus in a folder that its user cannot write to, or cannot read."""

import os
import shutil
import subprocess
import sys

import pytest

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.deployment.processes import eventually, finish, free_port, portal, start
from tests.editors import FIRST, PASSWORD, add_accounts, linked, small_corpus
from tests.synthetic import publish

# Without its capabilities, root obeys permissions as anyone does.
UNPRIVILEGED = [] if os.getuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]


def chmod(mode, folder):
    subprocess.run(["chmod", "-R", mode, folder], check=True)


@pytest.fixture(autouse=True)
def _leave_writable(tmp_path):
    yield
    chmod("u+rwX", tmp_path)


@pytest.fixture
def closed(small):
    small.store.database.close()
    return small.settings


def run(settings, *words):
    return finish(start(settings, *words, under=UNPRIVILEGED))


def refusal(settings, *words):
    process = start(settings, *words, under=UNPRIVILEGED)
    output, _ = process.communicate()
    assert (process.returncode, "Traceback" in output, "reindex" in output) == (1, False, False)
    return output


@pytest.mark.parametrize("left_out", [["*-wal", "*-shm", "locks"], ["*-shm"], []], ids=str)
def test_every_command_that_only_reads_works(small, tmp_path, left_out):
    """A copy of a store that is in use has its last changes in the write-ahead log."""
    if "*-wal" in left_out:
        small.store.database.close()
    ignore = shutil.ignore_patterns(*left_out)
    settings = Settings(shutil.copytree(small.settings.folder, tmp_path / "a #?%", ignore=ignore))
    chmod("a-w", settings.folder)
    assert "5 pairs" in run(settings, "search", "дом")
    assert "pairs" in run(settings, "list")
    run(settings, "export", tmp_path / "pairs.tsv")
    assert "Новый дом." in (tmp_path / "pairs.tsv").read_text("utf-8")
    run(settings, "backup", tmp_path / "backup")
    restored = Diglot(tmp_path / "restored")
    restored.restore(tmp_path / "backup")
    assert restored.search("дом").total == 5


def test_a_portal_serves_it_and_follows_its_owners_changes(small):
    add_accounts(small, FIRST)
    small.store.database.close()
    chmod("a-w", small.settings.folder)
    with portal(small.settings, under=UNPRIVILEGED) as visitor:
        assert visitor.total("дом") == 5
        assert [visitor.get(path, q="дом")[0] for path in ("/", "/search")] == [200, 200]
        assert visitor.get("/healthz") == (200, {"status": "ok"})
        assert visitor.sign_in(FIRST.name, PASSWORD) == 200
        guesses = [visitor.sign_in(FIRST.name, "a wrong password") for _ in range(6)]
        assert guesses == [401] * 5 + [429]

        def hits():
            return len(visitor.get("/api/v1/search", q="слон")[1].get("hits", ()))

        for number, stays_open in enumerate([False, True, False, True], start=1):
            chmod("u+w", small.settings.folder)
            publish(small, [linked(f"Слон {number}.", "象。", (0, 0))], f"more {number}")
            small.index.catch_up()
            if not stays_open:
                small.store.database.close()
            chmod("a-w", small.settings.folder)
            eventually(lambda number=number: hits() == number)
    assert "Traceback" not in visitor.output


def test_a_read_that_the_owner_disturbs_is_not_trusted(closed):
    script = (
        "import sys\nfrom diglot import Diglot\n"
        "with Diglot(sys.argv[1]).corpus.store.database.reading():\n"
        "    print(flush=True)\n    input()\n"
    )
    chmod("a-w", closed.folder)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    reader = subprocess.Popen([*UNPRIVILEGED, sys.executable, "-c", script, closed.folder], **pipes)
    reader.stdout.readline()
    chmod("u+w", closed.folder)
    owner = Corpus(closed)
    publish(owner, [linked("Слон.", "象。")], "more")
    owner.store.database.close()
    assert b"store changed while it was being read" in reader.communicate(b"\n")[1]


def test_it_is_searched_on_a_server(server_url, tmp_path):
    corpus = small_corpus(Settings(tmp_path / "corpus", server_url))
    corpus.store.database.close()
    chmod("a-w", corpus.settings.folder)
    assert "5 pairs" in run(corpus.settings, "search", "дом")


def test_an_index_that_cannot_be_built_there_is_explained(closed):
    shutil.rmtree(closed.folder / "index")
    chmod("a-w", closed.folder)
    assert "folder cannot be written" in refusal(closed, "search", "дом")
    assert "pairs" in run(closed, "list")
    with portal(closed, under=UNPRIVILEGED) as visitor:
        for path in "/healthz", "/api/v1/search":
            eventually(lambda p=path: "folder cannot be written" in str(visitor.get(p, q="дом")))
        assert visitor.get("/healthz")[0] == 503


@pytest.mark.parametrize("words", [["reindex"], ["policy", "--private"]])
def test_a_change_is_refused_with_the_cause(small, words):
    add_accounts(small, FIRST)
    small.store.database.close()
    chmod("a-w", small.settings.folder)
    assert "cannot be written" in refusal(small.settings, *words)


@pytest.mark.parametrize("name", ["store.sqlite", "."])
def test_a_store_that_this_user_may_not_read_is_explained(closed, name):
    (closed.folder / name).chmod(0)
    for words in ["list"], ["search", "дом"], ["serve", "--port", free_port()]:
        assert "only its owner may read" in refusal(closed, *words)
