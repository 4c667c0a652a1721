"""The second stage: pairs a source's sentences, or checks the pairs that it came with."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from diglot_core.languages import Languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Pair
from diglot_core.model.progress import Progress
from indexer.checking import Findings
from indexer.comparable import CachedEncoders, ComparableAligner
from indexer.encoder.encoder import Encoder
from indexer.pipeline.reading import CheckedSource, Position, ReadyRows, SplitTexts
from indexer.pipeline.ready_pairs import checked_pairs
from indexer.sentences import Bead, pair_sentences
from indexer.sentences.sentence_layout import pair_layout
from indexer.sources import InputRow
from indexer.words.aligner import Aligner, encoder_of
from indexer.words.linker import UnlinkedPair


def pair(
    source: CheckedSource,
    start: Position,
    stop: int | None,
    aligner: Aligner,
    checkpoint: Path | None,
    progress: Progress,
    findings: Findings,
) -> Iterator[tuple[InputRow | Pair | Bead | UnlinkedPair, Position | None]]:
    """Streams the pairs from `start` on, each with its end if a run can resume there.

    Comparable texts must be searched whole first, and that work is saved in `checkpoint`.
    """
    content = source.content
    if isinstance(content, ComparableAligner):
        with closing(CachedEncoders(aligner, checkpoint, progress)) as encoders:
            found = content.pairs(encoders)
        if not found:
            raise InputError(
                "No sentence of one text was found translated in the other, so nothing was added. "
                "Check that these are the right texts."
            )
        return _after(content.beads(found), start)
    if isinstance(content, ReadyRows):
        return checked_pairs(source.languages, content, start, stop, aligner, findings)
    if isinstance(content, tuple):
        return _parallel(content, source.languages, encoder_of(aligner), start)
    stored = islice(content(start[0]), stop and stop - start[0])
    return ((each, (n, n)) for n, each in enumerate(stored, start[0] + 1))


def _parallel(
    texts: SplitTexts, languages: Languages, encoder: Encoder, start: Position
) -> Iterator[tuple[Bead, Position]]:
    for bead in pair_sentences(*texts, languages, encoder, start=start):
        sides = [
            [(text[n].text, text[n].layout) for n in numbers]
            for text, numbers in zip(texts, (bead.left, bead.right), strict=True)
        ]
        layout = pair_layout(sides, languages, starts_paragraph=bead.starts_paragraph)
        yield replace(bead, layout=layout), (bead.left.stop, bead.right.stop)


def _after(beads: Iterator[Bead], start: Position) -> Iterator[tuple[Bead, Position]]:
    done = 0, 0
    for bead in beads:
        done = done[0] + len(bead.left), done[1] + len(bead.right)
        if sum(done) > sum(start):
            yield bead, done
