import pytest
from click.testing import CliRunner

from diglot.cli import main
from indexer.pipeline import pipeline


@pytest.fixture
def run(tmp_path, monkeypatch, aligner):
    """Runs a command in this process, on the test's own corpus, with the model loaded already."""
    load = pipeline.load_aligner
    monkeypatch.setattr(
        pipeline, "load_aligner", lambda model, _: load(model) if model else aligner
    )
    monkeypatch.setenv("DIGLOT_CORPUS", str(tmp_path / "corpus"))
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return invoke


@pytest.fixture
def write(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return name

    return save
