"""Real processes, killed and starved."""

import os
import random
import re
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from diglot import Diglot
from tests.support import SAMPLE, all_hits

DIGLOT = sys.executable, "-m", "diglot"
ROWS = (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()[1:]


@pytest.fixture
def big_file(tmp_path):
    """Several batches long."""
    rows = [row.replace("\t", f" {n}\t") + str(n) for n in range(3) for row in ROWS]
    (tmp_path / "big.tsv").write_text("\n".join(rows), "utf-8")
    return tmp_path / "big.tsv"


def start(folder, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([*DIGLOT, *arguments, "--corpus", folder], **pipes, **options)


def staged(folder):
    uri = f"{(folder / 'store.sqlite').as_uri()}?mode=ro"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(uri, uri=True)) as store:
        return store.execute("SELECT count(*) FROM pairs").fetchone()[0]
    return 0


def assert_whole_or_absent(folder, pairs):
    diglot = Diglot(folder)
    sizes = [document.pairs for document in diglot.documents() if document.metadata.title == "big"]
    assert sizes in ([], [pairs])
    expected = (1 + len(sizes) * 3) * sum("钥匙" in row or "鑰匙" in row for row in ROWS)
    hits = diglot.search("钥匙").total and all_hits(diglot.corpus, "钥匙")
    assert sum("lighthouse" not in hit.document.title for hit in hits) == expected
    return bool(sizes)


def test_add_survives_being_killed_at_random_moments(sample_copy, big_file):
    folder, chance = sample_copy.settings.folder, random.Random(0)
    held = before = staged(folder)
    for _ in range(2):
        process = start(folder, "add", big_file)
        while staged(folder) == held and process.poll() is None:
            time.sleep(0.02)
        time.sleep(chance.uniform(0, 0.3))
        process.kill()
        process.communicate()
        assert_whole_or_absent(folder, 3 * len(ROWS))
        held = staged(folder)
    output, _ = start(folder, "add", big_file).communicate()
    assert assert_whole_or_absent(folder, 3 * len(ROWS))
    if linked := re.search(r"big:.*?/([\d,]+)", output):
        assert int(linked[1].replace(",", "")) == 3 * len(ROWS) - (held - before)


def test_a_full_disk_is_reported_and_the_next_run_finishes(sample_copy, big_file):
    folder = sample_copy.settings.folder
    full = start(
        folder,
        "add",
        big_file,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)),
    )
    output, _ = full.communicate()
    assert full.returncode == 1
    assert "Error: The corpus's store cannot be used" in output
    assert "Traceback" not in output
    assert not assert_whole_or_absent(folder, 3 * len(ROWS))
    start(folder, "add", big_file).communicate()
    assert assert_whole_or_absent(folder, 3 * len(ROWS))


def test_several_adds_at_once_to_a_new_corpus(tmp_path):
    for name, rows in ("a.tsv", ROWS[:60]), ("b.tsv", ROWS[60:100]):
        (tmp_path / name).write_text("\n".join(rows), "utf-8")
    processes = [start(tmp_path / "corpus", "add", tmp_path / f"{name}.tsv") for name in "aab"]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0], outputs
    diglot = Diglot(tmp_path / "corpus")
    assert [document.pairs for document in diglot.documents()] == [60, 40]
    assert diglot.search("我").total == sum("我" in row for row in ROWS[:100])


def test_a_hub_that_cannot_be_reached_gets_advice(tmp_path, unused_port):
    cut_off = {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{unused_port}"}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | cut_off
    process = start(tmp_path / "corpus", "add", SAMPLE / "everyday.tsv", env=environment)
    output, _ = process.communicate()
    assert process.returncode == 1
    assert "Cannot fetch the model sentence-transformers/LaBSE" in output
    assert "--model" in output
    assert "Traceback" not in output
    assert not (tmp_path / "corpus").exists()
