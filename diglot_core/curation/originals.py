"""Gives back one side of a document as a text file, to be aligned with another translation."""

from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import PurePosixPath

from diglot_core.languages import languages
from diglot_core.model.pairs import Document, Langs
from diglot_core.readers.files import File
from diglot_core.store import Database
from diglot_core.store.pair_texts import visible_texts


def side_as_file(database: Database, document: Document, langs: Langs, side: int) -> File:
    """It has editors' corrections, and leaves out what they hid."""
    space = languages(langs)[side].between_sentences
    content = "".join(_pieces(database, document, side, space)).strip().encode()
    name = f"{document.metadata.title.replace('/', ' ')}.{langs[side]}.txt"
    file: File = File(PurePosixPath(name), lambda: BytesIO(content), lambda _: file)
    return file


def _pieces(database: Database, document: Document, side: int, space: str) -> Iterator[str]:
    has_paragraphs = False
    for pair in visible_texts(database, document):
        has_paragraphs = has_paragraphs or pair.starts_paragraph
        text, starts = pair.texts[side], pair.layout.lines[side]
        is_new_line = pair.starts_paragraph or not has_paragraphs or 0 in starts
        for start, end in pairwise(sorted({0, *starts, len(text)})):
            yield "\n\n" if start or is_new_line else space
            yield text[start:end].strip()
