"""Links the pairs that editors have changed."""

from corpus.corpus import Corpus
from corpus.editing.pending import pending_pairs, save_links
from indexer.drafting import unlinked
from indexer.pipeline import Pipeline

_AT_ONCE = 50


def link_pending(corpus: Corpus, pipeline: Pipeline) -> int:
    """Says how many there were. With none, the model is not loaded."""
    languages, store, count = corpus.languages(), corpus.store, 0
    while pieces := pending_pairs(store.database, _AT_ONCE):
        batch = [unlinked(piece.pair, languages) for piece in pieces]
        save_links(store.database, pieces, pipeline.link(batch, languages))
        count += len(pieces)
    return count
