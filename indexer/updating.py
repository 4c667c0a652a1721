"""Links the pairs that editors have changed."""

from corpus.corpus import Corpus
from corpus.editing.pending import pending_pairs, save_links
from corpus.store.staging import add_word_vectors
from indexer.drafting import unlinked
from indexer.pipeline import Pipeline
from indexer.words.linker import link_pairs
from indexer.words.word_vectors import new_word_vectors

_AT_ONCE = 50


def link_pending(corpus: Corpus, pipeline: Pipeline) -> int:
    """Says how many there were. With none, the model is not loaded."""
    languages, store, count = corpus.languages(), corpus.store, 0
    while pieces := pending_pairs(store.database, _AT_ONCE):
        batch = [unlinked(piece.pair, languages) for piece in pieces]
        linked = link_pairs(batch, pipeline.aligner, languages)
        add_word_vectors(
            store.database, new_word_vectors(linked, languages, pipeline.aligner, store)
        )
        save_links(store.database, pieces, linked)
        count += len(pieces)
    return count
