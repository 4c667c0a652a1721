import pytest

from diglot_core.model.settings import Settings
from tests.simplified import simplified_corpus


@pytest.fixture(params=[False, True], ids=["original first", "simple first"])
def simplified(tmp_path, request):
    return simplified_corpus(Settings(tmp_path / "simplified"), simple_first=request.param)
