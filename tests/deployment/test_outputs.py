"""A command replaces its own earlier output, and any other file only by force."""

import errno
import os
import stat

import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from diglot_core.store.policy import set_policy
from diglot_core.store.unused import remove_if_unused
from indexer.words.weights import SHIPPED
from tests.editors import FIRST, add_accounts, linked
from tests.synthetic import publish

WRITERS = [["export"], ["export", "--dictionary"], ["search", "дом", "--export"], ["backup"]]
each_writer = pytest.mark.parametrize("command", WRITERS, ids=" ".join)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "out.tsv"


@pytest.fixture
def refused(run, file):
    def attempt(settings, *command):
        before = file.read_bytes()
        said = run(settings, *command, file, fails=True)
        assert (file.read_bytes(), "--force" in said) == (before, True)
        return said

    return attempt


@each_writer
def test_only_its_own_output_is_replaced(corpus, small, run, refused, file, command):
    file.write_text("Мой текст.\t我的课文。\n", "utf-8")
    refused(corpus.settings, *command)
    run(corpus.settings, *command, file, "--force")
    first = file.read_bytes()
    publish(corpus, [linked("Дом и слон.", "房子 和 象。", (0, 0), (2, 2))], "more")
    run(corpus.settings, *command, file)
    assert file.read_bytes() != first
    assert "another corpus" in refused(small.settings, *command)
    for other in WRITERS:
        if other != command:
            refused(corpus.settings, *other)


@pytest.mark.parametrize("has_attributes", [True, False])
def test_an_edited_export_is_the_users(small, run, refused, file, monkeypatch, has_attributes):
    def unsupported(*_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    if not has_attributes:
        monkeypatch.setattr(os, "setxattr", unsupported, raising=False)
    run(small.settings, "export", file)
    run(small.settings, "export", file)
    file.write_bytes(file.read_bytes().replace("чяй".encode(), "чай".encode()))
    assert "has been changed" in refused(small.settings, "export")


def test_the_two_directions_are_two_dictionaries(small, run, refused, file):
    run(small.settings, "export", "--dictionary", file)
    said = refused(small.settings, "export", "--dictionary", "--side", "zh")
    assert "is the ru-zh dictionary, not the zh-ru dictionary" in said


@pytest.mark.parametrize("command", ["export", "backup"])
def test_a_nightly_job_follows_a_moved_corpus(corpus, tmp_path, run, refused, file, command):
    run(corpus.settings, command, file)
    moved = corpus.settings
    for name in "second", "third":
        run(moved, "backup", tmp_path / f"{name}.backup")
        run(moved := Settings(tmp_path / name), "restore", tmp_path / f"{name}.backup")
    run(moved, command, file)
    # If the original is still in use, they are two corpora.
    refused(corpus.settings, command)
    run(corpus.settings, command, file, "--force")
    refused(moved, command)


@pytest.mark.parametrize("command", [["export", "--format", "tsv"], ["backup"]], ids=" ".join)
def test_the_corpus_is_never_a_target(small, tmp_path, run, command):
    folder = small.settings.folder
    (link := tmp_path / "link").symlink_to(folder / "store.sqlite")
    names = "store.sqlite", "store.sqlite-journal", "index/current", "model.safetensors"
    for target in link, *(folder / name for name in names):
        assert "own files" in run(small.settings, *command, target, "--force", fails=True)
    run(small.settings, *command, folder / "beside.tsv")


def test_an_export_writes_nothing_to_the_store(small, run, file):
    with small.store.database.writing():  # any writer would have to wait
        run(small.settings, "export", file)
        run(small.settings, "export", file)


def test_a_private_corpus_gives_private_exports(corpus, run, file):
    add_accounts(corpus, FIRST)
    set_policy(corpus.store.database, private=True)
    run(corpus.settings, "export", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_replaced_model_can_be_brought_back(corpus, run):
    with corpus.store.database.writing() as connection:
        corpus.trained_model.keep(connection, b"hours of training")
    previous = corpus.settings.folder / "model.previous.safetensors"
    assert f"diglot model {previous}" in run(corpus.settings, "model", SHIPPED)
    run(corpus.settings, "model", SHIPPED)
    assert previous.read_bytes() == b"hours of training"
    run(corpus.settings, "model", "--shipped")
    run(corpus.settings, "model", previous)
    assert corpus.trained_model.content() == SHIPPED.read_bytes()


def test_training_from_another_model_spares_the_corpuss_own(corpus, run, file):
    run(corpus.settings, "model", SHIPPED)
    file.write_text("чай ||| 茶 ||| 0-0\n", "utf-8")
    assert "--output" in run(corpus.settings, "train", file, "--model", SHIPPED, fails=True)
    assert "too few" in run(corpus.settings, "train", file, fails=True)


def test_a_store_that_is_open_or_holds_work_is_not_cleared_away(tmp_path):
    first, second = (Corpus(Settings(tmp_path / name)) for name in ("first", "second"))
    first.store.id()
    add_accounts(second, FIRST)
    second.store.database.close()
    for corpus in first, second:
        remove_if_unused(corpus.settings.folder)
        assert corpus.store.database.exists()
    first.store.database.close()
    remove_if_unused(first.settings.folder)
    assert not first.settings.folder.exists()
