"""A worker lets go of the columns' earlier states, which are as long as the corpus."""

import gc
import weakref

import pytest

from diglot_core.editing.pairs import PairEditor
from portal.site import site_of
from tests.editors import FIRST, stored_pairs


@pytest.fixture
def no_garbage_collection():
    """A worker seldom collects, so what only a collection frees piles up."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_garbage_collection")
@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/about",
        "/words",
        "/search?q=дом",
        "/search?q=дом&context=Это наш дом.",
        "/search?q=дом&sort=random",
        "/search?q=дом -> 房子",
        "/search?q=до*",
        "/search?q=новый дом",
        "/search?q=новый ~3 дом",
        '/search?q=[pos="ADJ"] []{0,2} [pos="NOUN"]',
        "/frequency?q=дом",
        "/collocations?q=дом",
        "/api/v1/suggestions?q=до",
        "/api/v1/export?q=дом&format=csv",
    ],
)
def test_an_edit_frees_the_snapshot_that_a_request_used(client_of, small, address):
    client = client_of(small)
    columns = site_of(client.application).corpus.columns
    assert client.get(address, buffered=True).status_code == 200
    earlier = weakref.ref(columns.snapshot())
    PairEditor(small, FIRST.name).hide(stored_pairs(small)[0].id, True)
    assert client.get(address, buffered=True).status_code == 200
    assert columns.snapshot() is not earlier()
    assert earlier() is None
