"""Answers that are worth keeping until the corpus changes."""

from corpus.corpus import Corpus


def state_of(corpus: Corpus) -> str:
    """Part of every cache's key. Whatever can change an entry must change it."""
    return f"{corpus.engine.checkpoint()} {corpus.curations.refreshed().version}"
