"""Links the pairs that editors have changed."""

from diglot_core.corpus import Corpus
from diglot_core.editing.links import with_new_words_linked
from diglot_core.store.edits.pending import pending_pairs, save_links
from indexer.drafting import without_links
from indexer.pipeline import Pipeline

_AT_ONCE = 50


def link_pending(corpus: Corpus, pipeline: Pipeline) -> int:
    """Says how many there were. With none, the model is not loaded."""
    languages, store, count = corpus.languages(), corpus.store, 0
    while pieces := pending_pairs(store.database, _AT_ONCE):
        drafts = pipeline.link([without_links(p.pair, languages) for p in pieces], languages)
        linked = [
            with_new_words_linked(piece.pair, draft) if piece.pair.has_curated_links else draft
            for piece, draft in zip(pieces, drafts, strict=True)
        ]
        save_links(store.database, pieces, linked)
        count += len(pieces)
    return count
