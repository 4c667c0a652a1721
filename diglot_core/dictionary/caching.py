"""Answers that are worth keeping until the corpus changes."""

import math

from diglot_core.corpus import Corpus
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf

_LARGE = 10_000


def version_of_entries(corpus: Corpus) -> str:
    """Part of every cache's key. Whatever can change an entry must change it."""
    return f"{corpus.engine.checkpoint()} {corpus.curations.refreshed().version}"


def coarse_version_of(corpus: Corpus) -> str:
    """For choices among the commonest words, which go through the whole vocabulary.

    In a large corpus they stand until the index has grown or shrunk by about a fifth.
    """
    pairs = corpus.engine.search(EngineRequest(AllOf())).total
    return (
        f"{corpus.langs()} {round(4 * math.log2(pairs))}"
        if pairs >= _LARGE
        else version_of_entries(corpus)
    )
