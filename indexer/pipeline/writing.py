"""The last stage, and the only one that touches the store."""

from collections.abc import Sequence

from diglot_core.dictionary.context import vectors
from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Pair
from diglot_core.store import Store
from diglot_core.store.imports import ImportDraft, add_word_vectors
from indexer.pipeline.reading import Position
from indexer.words.aligner import Aligner, WordAligner


def write(
    store: Store,
    draft: ImportDraft,
    pairs: Sequence[Pair],
    end: Position,
    aligner: Aligner,
    languages: Languages,
) -> None:
    """Commits a batch to an unpublished import. After a crash, the import resumes at `end`."""
    write_vectors(store, pairs, aligner, languages)
    draft.stage(pairs, end)


def write_vectors(
    store: Store, pairs: Sequence[Pair], aligner: Aligner, languages: Languages
) -> None:
    """Stores a vector, for context lookup, for each word that has none yet."""
    general = vectors.general()
    if not isinstance(aligner, WordAligner) or aligner.fingerprint != general.fingerprint:
        return  # another encoder's vectors could not be compared with the shipped ones
    words = {
        languages[side].fold(token.lemma)
        for pair in pairs
        for side in SIDES
        for token in pair.sides[side].tokens
        if pair.is_paired and vectors.has_vector(token)
    }
    words = {word for word in words if word not in general.rows}
    if new := sorted(words.difference(store.word_vectors(words))):
        reduced = general.reduce(aligner.embeddings.matrix(new))
        add_word_vectors(store.database, dict(zip(new, map(bytes, reduced), strict=True)))
