"""A seeded corpus of three described documents, on each engine."""

import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.editors import stored_pairs
from tests.support import on_engine
from tests.synthetic import publish, random_pairs

DOCUMENTS = {
    "first": {"author": "Чехов", "translator": "汝龙", "genre": "fiction", "year": 1890},
    "second": {"author": "Чехов", "translator": "Ли", "genre": "drama", "year": 1901},
    "third": {"translator": "Ли", "genre": "fiction", "original": "zh"},
}


@pytest.fixture(scope="package")
def embedded(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("described")))
    for seed, (title, about) in enumerate(DOCUMENTS.items(), start=10):
        publish(corpus, random_pairs(seed, 70), title, **about)
    corpus.index.catch_up()
    return corpus


@pytest.fixture(scope="package")
def seeded(embedded, search_url):
    return on_engine(embedded, search_url)


@pytest.fixture(scope="package")
def pairs(embedded):
    return stored_pairs(embedded)
