"""Under the usual umask, only the owner can read what a corpus keeps."""

import os
import pwd
import stat
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from indexer.comparable.checkpoint import PairingCheckpoint
from portal.application import create_app
from tests.editors import FIRST, add_accounts, small_corpus


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def folder(tmp_path):
    """One that the user had before the corpus."""
    (folder := tmp_path / "project").mkdir()
    (folder / "notes.txt").write_text("mine")
    return folder


def open_to_others(folder):
    return {each.name for each in (folder, *folder.iterdir()) if each.stat().st_mode & 0o077}


def test_new_files_are_private(folder, tmp_path, database_url, run):
    corpus = small_corpus(Settings(folder, database_url=database_url))
    add_accounts(corpus, FIRST)
    with closing(PairingCheckpoint(folder / "pairing-1.sqlite")):
        assert open_to_others(folder) == {"project", "notes.txt"}
    run(corpus.settings, "backup", tmp_path / "backup")
    run(Settings(tmp_path / "copy"), "restore", tmp_path / "backup")
    assert open_to_others(tmp_path / "copy") == set()


def test_an_existing_corpus_is_closed_when_it_is_opened(folder, database_url, run):
    corpus = small_corpus(Settings(folder, database_url=database_url))
    (folder / "pairing-1.sqlite").touch()
    for each in folder.iterdir():
        each.chmod(0o755 if each.is_dir() else 0o644)
    assert database_url or "store.sqlite-wal" in open_to_others(folder)
    run(corpus.settings, "list")
    assert open_to_others(folder) == {"project", "notes.txt"}


def test_a_folder_that_is_no_corpus_is_left_alone(folder, run):
    (folder / "index").mkdir()
    run(Settings(folder), "list")
    assert open_to_others(folder) == {"project", "notes.txt", "index"}


def test_the_request_log_is_private_after_a_rotation_too(small, tmp_path):
    (log := tmp_path / "requests.log").touch()
    client = create_app(Settings(small.settings.folder, request_log=str(log))).test_client()
    rotated = log.rename(tmp_path / "requests.log.1")
    client.get("/healthz").close()
    assert "/healthz" in log.read_text()
    assert {stat.S_IMODE(each.stat().st_mode) for each in (log, rotated)} == {0o600}


@pytest.mark.skipif(os.geteuid(), reason="only root can become another user")
@pytest.mark.parametrize("mode", [0o700, 0o755])
def test_another_user_is_told_what_to_do(mode):
    with TemporaryDirectory() as name:  # not under tmp_path, which that user cannot enter
        corpus = small_corpus(Settings(Path(name)))
        corpus.store.database.close()
        corpus.settings.folder.chmod(mode)
        nobody = pwd.getpwnam("nobody").pw_uid
        os.setresuid(nobody, nobody, 0)
        try:
            with pytest.raises(UnavailableError, match=r"belongs to the user root.*sudo -u"):
                Corpus(corpus.settings)
        finally:
            os.setresuid(0, 0, 0)
