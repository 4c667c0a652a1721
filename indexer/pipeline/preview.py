"""Shows what `add` would make of its sources, for --dry-run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from diglot_core.model.pairs import Metadata
from indexer.pipeline.reading import CheckedSource, ReadyRows, read
from indexer.readers.texts import described
from indexer.sentences import pair_sentences
from indexer.sources import Skipped, Source
from indexer.words.aligner import Aligner, encoder_of

_SHOWN_PAIRS = 5


class Preview(NamedTuple):
    source: Source
    size: str
    first_pairs: Sequence[tuple[str, str]]
    """Ready pairs as the file has them, before they are checked. Empty for comparable texts."""
    skipped: Sequence[Skipped]


def previews(
    found: Iterable[Source | Skipped], details: Metadata, load_aligner: Callable[[], Aligner]
) -> Iterator[Preview | Skipped]:
    for each in found:
        if isinstance(each, Skipped):
            yield each
            continue
        checked = read(each)
        left, right = checked.size
        if isinstance(checked.content, ReadyRows):
            size = f"{sum(all(row.texts) for row in checked.content.read_from(0)):,} pairs"
        else:
            size = f"{left:,} and {right:,} sentences"
        first = first_pairs(checked, load_aligner)
        yield Preview(described(each, details), size, first, checked.skipped)


def first_pairs(
    source: CheckedSource, load_aligner: Callable[[], Aligner]
) -> list[tuple[str, str]]:
    return list(islice(filter(all, _texts(source, load_aligner)), _SHOWN_PAIRS))


def _texts(source: CheckedSource, load_aligner: Callable[[], Aligner]) -> Iterator[tuple[str, str]]:
    if isinstance(source.content, ReadyRows):
        yield from (row.texts for row in source.content.read_from(0))
    elif isinstance(source.content, tuple):
        for bead in pair_sentences(*source.content, source.languages, encoder_of(load_aligner())):
            yield bead.sides[0].text, bead.sides[1].text
