import pytest

from indexer.comparable.encoders import CachedEncoders
from tests.diglot.conftest import run, write  # noqa: F401


@pytest.fixture(scope="session")
def encoders(aligner):
    return CachedEncoders(aligner)
