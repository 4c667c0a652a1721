"""Real parts, shared by the whole run: the model, the bundled sample, and both engines."""

import os
import shutil
import socket
from itertools import count
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from hypothesis import settings

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.deployment.proxy import Proxy
from tests.editors import small_corpus
from tests.support import SAMPLE, add_files, add_rows, on_engine, unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own corpus and servers are never touched.
for name in list(os.environ):
    if name.startswith("DIGLOT_") and not name.startswith("DIGLOT_TEST_"):
        del os.environ[name]
os.environ["DIGLOT_NO_WORKER"] = "1"  # a test that wants `serve` to start one clears it


@pytest.fixture(scope="session")
def aligner():
    from indexer.words.aligner import WordAligner

    return WordAligner.load()


@pytest.fixture(scope="session")
def server_url():
    return os.environ.get("DIGLOT_TEST_SEARCH_URL") or unavailable(
        "set DIGLOT_TEST_SEARCH_URL to an Elasticsearch or OpenSearch server"
    )


@pytest.fixture(scope="session")
def official_url(server_url):
    """The same server, as Elasticsearch's own client accepts it."""
    with Proxy(server_url, as_elasticsearch=True) as proxy:
        yield proxy.url


@pytest.fixture(scope="session", params=["embedded", "server", "official"])
def search_url(request):
    """Runs a test on each engine, and on the server through each client."""
    return None if request.param == "embedded" else request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def new_database():
    """Makes an empty PostgreSQL database, and gives its address."""
    server = os.environ.get("DIGLOT_TEST_DATABASE_URL") or unavailable(
        "set DIGLOT_TEST_DATABASE_URL to a PostgreSQL user who may create databases"
    )
    import psycopg

    names = []
    with psycopg.connect(server, autocommit=True) as connection:

        def make(options=""):
            names.append(f"diglot_test_{uuid4().hex}")
            connection.execute(f"CREATE DATABASE {names[-1]} {options}")
            return urlsplit(server)._replace(path=f"/{names[-1]}").geturl()

        yield make
        for name in names:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on each store."""
    return request.getfixturevalue("new_database")() if request.param == "postgresql" else None


@pytest.fixture(params=["sqlite-embedded", "sqlite-server", "postgresql-official"])
def each_setup(request, tmp_path):
    """The settings of an empty corpus, on each store, engine and client."""
    store, engine = request.param.split("-")
    return Settings(
        tmp_path / "corpus",
        search_url=None if engine == "embedded" else request.getfixturevalue(f"{engine}_url"),
        database_url=None if store == "sqlite" else request.getfixturevalue("new_database")(),
    )


@pytest.fixture(scope="session")
def embedded_sample(tmp_path_factory, aligner):
    """The bundled sample, through the real pipeline. Tests only read it."""
    corpus = Corpus(Settings(tmp_path_factory.mktemp("sample")))
    add_files(corpus, aligner, SAMPLE / "everyday.tsv")
    add_files(corpus, aligner, SAMPLE / "lighthouse.ru.txt", SAMPLE / "lighthouse.zh.txt")
    corpus.store.database.close()  # so that the folder can be copied
    return corpus


@pytest.fixture(scope="session")
def sample(embedded_sample, search_url):
    """The same store, on each engine."""
    return on_engine(embedded_sample, search_url)


@pytest.fixture
def sample_copy(embedded_sample, tmp_path):
    """The sample on the embedded engine, for a test to change."""
    return Corpus(Settings(shutil.copytree(embedded_sample.settings.folder, tmp_path / "copy")))


@pytest.fixture
def corpus_of(tmp_path, aligner):
    """Makes a corpus from pairs of texts."""
    numbers = count()

    def make(*rows, langs=("ru", "zh"), search_url=None):
        corpus = Corpus(Settings(tmp_path / f"corpus-{next(numbers)}", search_url=search_url))
        add_rows(corpus, aligner, rows, langs=langs)
        return corpus

    return make


@pytest.fixture
def small(tmp_path):
    """Six pairs with known links, for editors to change."""
    return small_corpus(Settings(tmp_path / "small"))


@pytest.fixture
def on_each_engine(each_setup):
    return small_corpus(each_setup)


@pytest.fixture
def unused_port():
    """Bound for the length of the test, and never listened on."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def work(monkeypatch, aligner):
    """`work(corpus)` runs the queued jobs of uploads here, with the model loaded already."""
    from tests.uploading import run_jobs

    monkeypatch.setattr("indexer.jobs.tasks._load", lambda *_: aligner)
    return run_jobs
