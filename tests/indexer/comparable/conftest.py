import pytest

from indexer.comparable.memo import Memo
from indexer.comparable.models import Models
from tests.diglot.conftest import run, write  # noqa: F401


@pytest.fixture(scope="session")
def models(aligner):
    return Models(aligner, Memo())
