import pytest


@pytest.fixture
def small(on_each_engine):
    """Every edit is tried on each store and each engine."""
    return on_each_engine
