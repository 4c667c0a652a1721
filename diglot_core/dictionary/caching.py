"""Versions of the corpus, for the keys of caches."""

import math

from diglot_core.corpus import Corpus
from diglot_core.dictionary.judge import OWN, stored_judges
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest

_LARGE = 10_000


def version_of_entries(corpus: Corpus) -> str:
    """Changes whenever the index or an editor's verdict does, or the judge.

    The columns are written after the engine, and their state is known without asking a server.
    """
    judge = stored_judges(corpus.store.database).versions().get(OWN)
    return f"{corpus.columns.checkpoint()} {corpus.curations.refreshed().version} {judge}"


def coarse_version_of(corpus: Corpus) -> str:
    """For caches that are costly to fill. A large corpus must grow by a fifth to change it."""
    pairs = corpus.engine.search(EngineRequest(fields.PAIRS)).total
    return (
        f"{corpus.langs()} {round(4 * math.log2(pairs))}"
        if pairs >= _LARGE
        else version_of_entries(corpus)
    )
