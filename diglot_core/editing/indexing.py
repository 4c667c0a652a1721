"""Makes an editor's change searchable before the reply, if that can be done quickly."""

from contextlib import suppress
from threading import Thread

from diglot_core.corpus import Corpus
from diglot_core.model.errors import UnavailableError


def index_briefly(corpus: Corpus) -> None:
    """The change is saved, so the editor waits neither for a slow server nor for a long backlog."""

    def index() -> None:
        with suppress(UnavailableError):  # it catches up later
            corpus.index.catch_up(wait=False)

    indexing = Thread(target=index, name="index", daemon=True)
    indexing.start()
    indexing.join(corpus.settings.timeout / 2)
