"""Sentence alignment of two files, with no corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from diglot_core.exports import FORMATS
from diglot_core.languages import languages
from diglot_core.model.pairs import Document, Langs, Metadata, Pair
from diglot_core.model.progress import Progress
from indexer import sentences
from indexer.comparable import Comparison
from indexer.pipeline import Pipeline
from indexer.readers.comparable import Comparable
from indexer.readers.files import on_disk
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import read_book, source_of_books
from indexer.sentences import Bead


@dataclass(frozen=True)
class Pairing:
    """The sides stay in the order of the files, since beads name sentences by their file."""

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
    pipeline: Pipeline,
    progress: Progress,
    *,
    presplit: bool,
) -> Pairing:
    files = on_disk(paths[0], encoding), on_disk(paths[1], encoding)
    books = read_book(files[0]), read_book(files[1])
    source, swapped = source_of_books(files, books, ExpectedLangs(langs))
    langs = source.langs[::-1] if swapped else source.langs
    pair, encoder = languages(langs), pipeline.encoder()
    left, right = (
        sentences.presplit(book.text) if presplit else sentences.split_text(book.text, language)
        for book, language in zip(books, pair, strict=True)
    )

    def beads() -> Iterator[Bead]:
        with progress("Pairing", len(left) + len(right), "sentences") as advance:
            for bead in sentences.pair_sentences(left, right, pair, encoder):
                yield bead
                advance(len(bead.left) + len(bead.right))

    return Pairing(source.metadata, langs, beads())


def pair_comparable(read: Comparable, pipeline: Pipeline, *, presplit: bool) -> tuple[Pairing, int]:
    """Also says how many pairs there are."""
    source = read.source.mirrored() if read.swapped else read.source
    comparison = Comparison(source, presplit=presplit)
    with pipeline.models() as models:
        found = comparison.pairs(models)
    return Pairing(source.metadata, source.langs, comparison.beads(found)), len(found)
