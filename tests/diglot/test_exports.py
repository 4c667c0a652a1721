"""What `import diglot` offers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import diglot
from diglot_core.model import errors

ROOT = Path(__file__).parents[2]


def run_script(folder, source):
    (folder / "script.py").write_text(source, "utf-8")
    path = os.pathsep.join([str(ROOT), *sys.path])
    command, environment = [sys.executable, "script.py"], os.environ | {"PYTHONPATH": path}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def test_a_users_own_corpus_module_does_not_get_in_the_way(tmp_path, embedded_sample):
    (tmp_path / "corpus.py").write_text(f"FOLDER = {str(embedded_sample.settings.folder)!r}")
    script = (
        "import corpus\n"
        "from diglot import Diglot\n"
        "print(Diglot(corpus.FOLDER).search('ключ').headwords == ['ключ'])"
    )
    assert run_script(tmp_path, script) == "True\n"


def test_replies_and_errors_have_the_exported_types(embedded_sample):
    corpus = diglot.Diglot(embedded_sample.settings.folder)
    results = corpus.search("ключ")
    assert type(results) is diglot.Results
    assert type(results.hits[0]) is diglot.Hit
    assert results.translations[0].tier is diglot.Tier.SURE
    assert type(corpus.documents()[0].metadata) is diglot.Metadata
    with pytest.raises(diglot.NotFoundError):
        corpus.remove("no such title")
    with pytest.raises(diglot.QuerySyntaxError):
        corpus.search("[lemma=", mode="cql")


def test_every_export_exists():
    assert [getattr(diglot, name).__name__ for name in diglot.__all__] == diglot.__all__
    assert {name for name in vars(errors) if name.endswith("Error")} <= set(diglot.__all__)
    assert not hasattr(diglot, "Search")


def test_importing_loads_no_heavy_library(tmp_path):
    heavy = {"flask", "lark", "numpy", "sqlalchemy", "torch"}
    script = f"import sys, diglot.cli; diglot.Results; print({heavy} & set(sys.modules))"
    assert run_script(tmp_path, script) == "set()\n"
