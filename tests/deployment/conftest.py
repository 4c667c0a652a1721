import shutil
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from click.testing import CliRunner

from diglot.cli import main
from diglot_core.model.settings import Settings
from indexer.pipeline import pipeline
from tests.deployment.processes import OwnServer, environment_of
from tests.editors import small_corpus
from tests.support import unavailable


@pytest.fixture
def run():
    """Runs a command in this process, on the corpus of these settings."""

    def invoke(settings, *words, fails=False):
        runner = CliRunner(env=environment_of(settings))
        result = runner.invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return invoke


@pytest.fixture
def corpus(tmp_path, database_url):
    """Six pairs, on each store."""
    return small_corpus(Settings(tmp_path / "corpus", database_url=database_url))


@pytest.fixture
def loaded_model(aligner, monkeypatch):
    monkeypatch.setattr(pipeline, "load_aligner", lambda *_: aligner)


def _own(script, stop_signal, **variables):
    # Not under tmp_path, which a server that runs as another user cannot enter.
    with TemporaryDirectory() as folder:
        server = OwnServer(script, Path(folder), stop_signal, **variables)
        server.start()
        yield server
        server.stop()


@pytest.fixture
def own_search(server_url):
    if not shutil.which("micromamba"):
        unavailable("install micromamba, with which .ci/opensearch fetches a server")
    quick = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
    yield from _own("opensearch", signal.SIGTERM, OPENSEARCH_JAVA_OPTS=quick)


@pytest.fixture
def own_database(new_database):
    if not list(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        unavailable("install Debian's postgresql")
    yield from _own("postgres", signal.SIGINT)
