"""The worker as a real process: beside `serve`, and on another machine."""

import os
import signal
from dataclasses import replace
from pathlib import Path

from sqlalchemy import select

from diglot.worker import only
from diglot_core.corpus import Corpus
from diglot_core.library import Library
from diglot_core.model.settings import Settings
from diglot_core.store import schema
from diglot_core.store.edits.pending import count_pending
from diglot_core.store.uploads import has_worker
from indexer.jobs.worker import Worker
from tests.deployment.processes import eventually, portal, start
from tests.editors import id_of, links_of, reword, small_corpus
from tests.uploading import ROWS, go_on, send, tsv, upload_of


def worker_of(parent):
    lists = Path(f"/proc/{parent.pid}/task").glob("*/children")
    children = (int(child) for each in lists for child in each.read_text().split())
    return next(
        pid for pid in children if b"indexer.jobs" in Path(f"/proc/{pid}/cmdline").read_bytes()
    )


def staged_pairs(corpus):
    query = select(schema.imports.c.id, schema.imports.c.pairs).where(schema.imports.c.is_open)
    with corpus.store.database.reading() as connection:
        return connection.execute(query).first() or (None, 0)


def test_serve_keeps_a_small_worker_for_each_corpus_of_a_library_and_takes_it_along(tmp_path):
    variables = {"DIGLOT_NO_WORKER": "", "DIGLOT_LIBRARY": str(tmp_path)}
    with portal(Settings(tmp_path), **variables) as visitor:
        library = Library(Settings(tmp_path))
        library.create("later", "Later", "", private=False)
        database = Corpus(library.corpora()["later"]).store.database
        eventually(lambda: has_worker(database))
        first = worker_of(visitor.process)
        assert "torch" not in Path(f"/proc/{first}/maps").read_text()
        os.kill(first, signal.SIGKILL)
        eventually(lambda: not has_worker(database))
        eventually(lambda: has_worker(database))
        visitor.process.kill()
        eventually(lambda: not has_worker(database))


def test_a_worker_elsewhere_goes_on_after_kill_9_and_previews_meanwhile(
    tmp_path, new_database, work
):
    corpus = small_corpus(Settings(tmp_path / "portal", database_url=new_database()))
    book = send(corpus, {"book.tsv": tsv(3 * ROWS)})
    work(corpus)
    go_on(corpus, book)
    keeper = start(
        replace(corpus.settings, folder=tmp_path / "elsewhere"), "worker", "--workers", 1
    )
    try:
        eventually(lambda: staged_pairs(corpus)[1], 180)
        os.kill(worker_of(keeper), signal.SIGKILL)
        import_id, done = staged_pairs(corpus)
        assert 0 < done < 3 * len(ROWS)
        short = send(corpus, {"short.tsv": tsv(ROWS[:3])})
        eventually(lambda: upload_of(corpus, short).state == "previewed", 180)
        assert upload_of(corpus, book).state == "aligning"
        pair_id = id_of(corpus, "Новый дом.")
        reword(corpus, [pair_id], ("Новый чай.", "新 茶。"))
        eventually(lambda: upload_of(corpus, book).state == "ready", 180)
        eventually(lambda: not count_pending(corpus.store.database))
    finally:
        keeper.terminate()
        keeper.communicate()
    assert ("чай", "茶") in links_of(corpus, pair_id)
    with corpus.store.database.reading() as connection:
        query = select(schema.imports.c.pairs).where(schema.imports.c.id == import_id)
        assert connection.scalar(query) == 3 * len(ROWS)


def test_an_idle_worker_ends_once_it_has_had_the_model(small, work):
    upload_id = send(small, {"a.tsv": tsv(ROWS[:3])})
    Worker(only(small.settings), idle_seconds=0.1).run()
    assert upload_of(small, upload_id).state == "previewed"
