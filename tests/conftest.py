import pytest


@pytest.fixture(scope="session")
def aligner():
    from indexer.words.aligner import WordAligner

    return WordAligner.load()
