"""The last stage, and the only one that touches the store."""

from diglot_core.store import Store
from diglot_core.store.imports import ImportDraft, add_word_vectors
from diglot_core.store.packing import StagedPair, unpack
from indexer.pipeline.inherited_layout import InheritedLayout
from indexer.pipeline.stages import Batch


def write(
    store: Store, draft: ImportDraft, batch: Batch, inherited: InheritedLayout | None
) -> None:
    """Commits a batch to an unpublished import. After a crash, the import resumes at its end."""
    rows = batch.rows
    if inherited:
        pairs = inherited.applied([unpack(row.packed) for row in rows], draft.seen)
        rows = [*map(StagedPair.of, pairs)]
    add_word_vectors(store.database, batch.vectors)
    draft.stage_rows(rows, batch.end)
