"""Aligns the sentences of two files for `align-sentences`, without storing anything."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from diglot_core.exports import FORMATS
from diglot_core.languages import languages
from diglot_core.model.pairs import Document, Langs, Metadata, Pair
from diglot_core.model.progress import Progress
from diglot_core.readers.files import on_disk
from indexer import sentences
from indexer.comparable import CachedEncoders, ComparableAligner
from indexer.pipeline.reading import sentences_of
from indexer.readers.comparable import Comparable
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import read_book, source_of_books
from indexer.sentences import Bead
from indexer.words.aligner import Aligner, encoder_of


@dataclass(frozen=True)
class FileAlignment:
    """Beads with their sides in the order of the files, since their numbers refer to the files."""

    metadata: Metadata
    langs: Langs
    beads: Iterator[Bead]

    def written_as(self, format_name: str) -> Iterator[str]:
        if format_name == "beads":
            return (f"{bead}\n" for bead in self.beads)
        document = Document("", self.metadata, "", 0, 0)
        return FORMATS[format_name](self.langs, ((document, Pair(b.sides)) for b in self.beads))


def pair_texts(
    paths: tuple[Path, Path],
    langs: Langs | None,
    encoding: str | None,
    load_aligner: Callable[[], Aligner],
    progress: Progress,
    *,
    presplit: bool,
) -> FileAlignment:
    files = on_disk(paths[0], encoding), on_disk(paths[1], encoding)
    books = read_book(files[0]), read_book(files[1])
    source, swapped = source_of_books(files, books, ExpectedLangs(langs))
    langs = source.langs[::-1] if swapped else source.langs
    pair, encoder = languages(langs), encoder_of(load_aligner())
    if presplit:
        left, right = (sentences.presplit(book.text) for book in books)
    else:
        left, right = sentences_of(source, languages(source.langs))[:: -1 if swapped else 1]

    def beads() -> Iterator[Bead]:
        with progress("Pairing", len(left) + len(right), "sentences") as advance:
            for bead in sentences.pair_sentences(left, right, pair, encoder):
                yield bead
                advance(len(bead.left) + len(bead.right))

    return FileAlignment(source.metadata, langs, beads())


def pair_comparable(
    read: Comparable, aligner: Aligner, progress: Progress, *, presplit: bool
) -> tuple[FileAlignment, int]:
    """Returns the alignment, and the number of pairs in it."""
    source = read.source.mirrored() if read.swapped else read.source
    pairer = ComparableAligner(source, presplit=presplit)
    with closing(CachedEncoders(aligner, progress=progress)) as encoders:
        found = pairer.pairs(encoders)
    return FileAlignment(source.metadata, source.langs, pairer.beads(found)), len(found)
