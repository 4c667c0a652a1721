"""Sentence alignment of two files, with no corpus."""

from collections.abc import Iterator
from pathlib import Path

from corpus.exports import FORMATS
from corpus.languages import languages
from corpus.progress import Progress
from corpus.types import Document, Langs, Pair
from indexer import sentences
from indexer.encoder.encoder import Encoder
from indexer.readers import read_text
from indexer.readers.files import on_disk
from indexer.readers.sides import Wanted
from indexer.readers.texts import text_source


class TextPairing:
    """The sides stay in the order of the files, since beads name sentences by their file."""

    def __init__(
        self, paths: tuple[Path, Path], langs: Langs | None, encoding: str | None, *, presplit: bool
    ) -> None:
        source = text_source(
            (on_disk(paths[0], encoding), on_disk(paths[1], encoding)), Wanted(langs)
        )
        order = 1 if source.texts[0] == read_text(paths[0], encoding) else -1
        self._langs: Langs = source.langs if order == 1 else source.langs[::-1]
        self._document = Document("", source.metadata, "", 0, 0)
        self._left, self._right = (
            sentences.presplit(text) if presplit else sentences.split_text(text, language)
            for text, language in zip(source.texts[::order], languages(self._langs), strict=True)
        )

    def written_as(self, format_name: str, encoder: Encoder, progress: Progress) -> Iterator[str]:
        beads = self._beads(encoder, progress)
        if format_name == "beads":
            return (f"{bead}\n" for bead in beads)
        return FORMATS[format_name](self._langs, ((self._document, Pair(b.sides)) for b in beads))

    def _beads(self, encoder: Encoder, progress: Progress) -> Iterator[sentences.Bead]:
        left, right = self._left, self._right
        with progress("Pairing", len(left) + len(right), "sentences") as advance:
            for bead in sentences.pair_sentences(left, right, languages(self._langs), encoder):
                yield bead
                advance(len(bead.left) + len(bead.right))
