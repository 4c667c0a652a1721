"""The same corpus from one process, from several, and from a Ray cluster."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex

import pytest

from diglot import Diglot
from diglot_core.model.errors import InputError
from indexer.encoder.hardware import Hardware
from indexer.pipeline import pipeline, sections
from tests.editors import stored_pairs
from tests.support import SAMPLE, unavailable

ROWS = 40


def write_files(folder):
    """A table whose Chinese slips by a row in its second section, and three small ones."""
    header, *lines = (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()
    russian, chinese = zip(*(line.split("\t") for line in lines[:200]), strict=True)
    slipped = zip(russian[:170], chinese[:60] + chinese[61:171], strict=True)
    tables = [[*map("\t".join, slipped)], lines[200:212], lines[212:224], lines[224:236]]
    folder.mkdir()
    for number, rows in enumerate(tables):
        (folder / f"{number}.tsv").write_text("\n".join([header, *rows]), "utf-8")
    return folder


def content_of(diglot):
    vectors = diglot.corpus.store.word_vectors
    pairs = [(each.id, each.pair) for each in stored_pairs(diglot.corpus)]
    words = {t.lemma.lower() for _, pair in pairs for side in pair.sides for t in side.tokens}
    return pairs, vectors(words)


@pytest.fixture(scope="module")
def alone(tmp_path_factory, aligner):
    folder = tmp_path_factory.mktemp("alone")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sections, "ROWS", ROWS)
        patch.setattr(pipeline, "load_aligner", lambda *_: aligner)
        diglot = Diglot(folder / "corpus", workers=1)
        return diglot, diglot.add(write_files(folder / "files"))


def test_a_slip_is_followed_from_section_to_section(alone):
    diglot, (report, *_) = alone
    true = set((SAMPLE / "everyday.tsv").read_text("utf-8").splitlines())
    pairs = [each.pair for each in diglot.corpus.store.pairs_of(report.document)]
    paired = ["\t".join(side.text for side in pair.sides) for pair in pairs if pair.is_paired]
    assert list(report.findings.slips.values()) == [-1]
    assert len(paired) == len(true.intersection(paired)) == 169


def test_workers_make_the_same_corpus(alone, tmp_path, monkeypatch, aligner):
    monkeypatch.setattr(sections, "ROWS", ROWS)
    monkeypatch.setattr(pipeline, "load_aligner", lambda *_: aligner)
    monkeypatch.setattr(aligner, "link", None)  # so that only the workers can link
    diglot = Diglot(tmp_path / "corpus", workers=2)
    reports = diglot.add(alone[0].settings.folder.with_name("files"))
    assert content_of(diglot) == content_of(alone[0])
    assert [each.findings for each in reports] == [each.findings for each in alone[1]]
    assert diglot.search("ключ").total == alone[0].search("ключ").total > 0


def test_a_ray_cluster_makes_the_same_corpus_though_a_worker_is_killed(alone, tmp_path):
    # Ray probes outside addresses, so the cluster lives in a network that has only loopback.
    isolated = ["unshare", "--map-root-user", "--net"]
    can_isolate = shutil.which("ip") and shutil.which("unshare")
    if not (find_spec("ray") and can_isolate) or subprocess.run([*isolated, "true"]).returncode:
        unavailable("needs the ray extra, iproute2 and network namespaces")
    script, files = (
        Path(__file__).with_name("on_ray.py"),
        alone[0].settings.folder.with_name("files"),
    )
    command = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, script]
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "HF_HUB_OFFLINE": "1"}
    settings |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token_hex()}  # or Ray saves its own
    finished = subprocess.run(
        [*isolated, *command, files, tmp_path / "corpus", str(ROWS)],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert "killed 2 nodes" in finished.stdout.splitlines(), finished.stderr
    assert finished.returncode == 0, finished.stderr
    assert content_of(Diglot(tmp_path / "corpus")) == content_of(alone[0])


@pytest.mark.parametrize(("device", "cause"), [("gpu", "must be cpu"), ("cuda:99", "cannot use")])
def test_a_device_that_is_not_there_is_refused(device, cause):
    with pytest.raises(InputError, match=cause):
        Hardware.detect(device)
