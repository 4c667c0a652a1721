"""The line of stages between reading and writing. It needs no store, so any process can run it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from diglot_core.dictionary.context import vectors
from diglot_core.languages import Languages
from diglot_core.model.pairs import SIDES, Pair
from diglot_core.model.progress import Progress, silent
from diglot_core.store.packing import StagedPair
from indexer.batches import ahead, by_tokens
from indexer.checking import Findings
from indexer.pipeline.analysis import analyse
from indexer.pipeline.pairing import pair
from indexer.pipeline.reading import CheckedSource, Position
from indexer.words.aligner import Aligner, has_shipped_encoder
from indexer.words.linker import UnlinkedPair, link
from indexer.words.refining import refine


class Section(NamedTuple):
    """A stretch of a source that one process takes through the stages."""

    source: CheckedSource
    start: Position
    stop: int | None = None
    """The row of side 0 at which it ends, unless it is the last."""


class Batch(NamedTuple):
    rows: list[StagedPair]
    end: Position
    vectors: dict[str, bytes]


def run_stages(
    section: Section,
    aligner: Aligner,
    findings: Findings,
    checkpoint: Path | None = None,
    progress: Progress = silent,
) -> Iterator[Batch]:
    source, languages = section.source, section.source.languages
    paired = pair(*section, aligner, checkpoint, progress, findings)
    analysed = ((analyse(item, languages), end) for item, end in paired)
    for batch in ahead(by_tokens(analysed, _tokens, aligner.tokens_at_once, _has_position)):
        linked = link([item for item, _ in batch], aligner, languages)
        refined = refine(linked, aligner, languages)
        rows, end = [*map(StagedPair.of, refined)], batch[-1][1] or source.size
        yield Batch(rows, end, word_vectors(refined, aligner, languages))


def word_vectors(pairs: Sequence[Pair], aligner: Aligner, languages: Languages) -> dict[str, bytes]:
    """For context lookup: those of the words that the shipped vocabulary lacks."""
    general = vectors.general()
    if not has_shipped_encoder(aligner):
        return {}  # another encoder's vectors could not be compared with the shipped ones
    words = {
        languages[side].fold(token.lemma)
        for pair in pairs
        for side in SIDES
        for token in pair.sides[side].tokens
        if pair.is_paired and vectors.has_vector(token)
    }
    rare = sorted(word for word in words if word not in general.rows)
    reduced = general.reduce(aligner.embeddings.matrix(rare)) if rare else ()
    return dict(zip(rare, map(bytes, reduced), strict=True))


def _tokens(item: tuple[UnlinkedPair, Position | None]) -> int:
    return item[0].tokens


def _has_position(item: tuple[UnlinkedPair, Position | None]) -> bool:
    return item[1] is not None
