import json

import pytest

from diglot_core.model.settings import Settings
from tests.editors import PAIRS, small_corpus
from tests.synthetic import publish


@pytest.fixture
def corpus(tmp_path):
    made = small_corpus(Settings(tmp_path / "corpus"))
    publish(made, PAIRS[:1], "second", year=1869, genre="novel")
    return made


def listed(run, *options):
    return [each["metadata"] for each in json.loads(run("list", "--json", *options).stdout)]


def test_details_are_set_and_cleared(run, corpus):
    said = run("describe", "second", "--title", "Идиот", "--year", "", "--licence", "CC0").stdout
    assert "title: Идиот  (was second)\n" in said
    assert listed(run)[1] == {"title": "Идиот", "genre": "novel", "licence": "CC0"}
    assert "access: excerpts\n" in run("describe", "Идиот").stdout
    assert "1869" in run("describe", "Идиот", "--year", "soon", fails=True).stderr


def test_one_command_opens_every_document(run, corpus):
    assert run("describe", "--all", "--access", "open").stdout == "Changed 2 documents.\n"
    assert run("describe", "--all", "--access", "open").stdout == "Changed 0 documents.\n"
    assert [each["access"] for each in listed(run)] == ["open", "open"]
    for wrong in ["--all", "--title", "x"], ["--all"], ["--genre", "x"], ["second", "--all"]:
        run("describe", *wrong, fails=True)


def test_a_removed_document_is_recovered_or_purged(run, corpus):
    assert "diglot recover" in run("remove", "second").stderr
    assert [each["title"] for each in listed(run, "--removed")] == ["second"]
    assert "1 pair" in run("recover", "second").stdout
    assert listed(run)[1] == {"title": "second", "year": 1869, "genre": "novel"}
    run("remove", "second")
    for name in "second", "pairs":
        run("remove", name, "--purge")
    assert listed(run, "--removed") == listed(run) == []
    assert "--removed" in run("recover", "second", fails=True).stderr
