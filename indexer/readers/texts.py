"""Reads a raw text and its translation, whose sentences are not yet paired."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PurePath

from msgspec import structs

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from diglot_core.store.packing import digest
from indexer.readers import names
from indexer.readers.archives import Archive
from indexer.readers.decoding import lines, whole_text
from indexer.readers.files import File, NotDocumentError
from indexer.readers.formats.docx import read_docx
from indexer.readers.formats.epub import read_epub
from indexer.readers.formats.fb2 import read_fb2
from indexer.readers.formats.line_pairs import parallel_units
from indexer.readers.formats.prose import Book
from indexer.readers.kinds import Kind, kind_of
from indexer.readers.sides import ExpectedLangs, choose_sides
from indexer.readers.units import Bitext, Label
from indexer.sources import Source, TextSource

_BOOKS: dict[Kind, Callable[[File], Book]] = {
    **dict.fromkeys((Kind.PLAIN, Kind.TABLE, Kind.PHARAOH), lambda file: Book(whole_text(file))),
    Kind.DOCX: read_docx,
    Kind.EPUB: read_epub,
    Kind.FB2: read_fb2,
}


def source_of_books(
    files: tuple[File, File], books: tuple[Book, Book], expected: ExpectedLangs
) -> tuple[TextSource, bool]:
    """Returns the source, and whether its sides are in the other order than the files."""
    named = names.suggested_languages(files)
    hints = named[0] or books[0].language, named[1] or books[1].language
    samples = {
        Label(str(file), position=number): _spread_sample(book.text)
        for number, (file, book) in enumerate(zip(files, books, strict=True))
    }
    sides = choose_sides(f"{files[0]} and {files[1]}", samples, hints, expected)
    first, second = (labels[0].position for labels in sides.labels)
    metadata = Metadata(names.title(files[first], sides.langs))
    for book in books[second], books[first]:
        metadata = overlay(metadata, book.metadata)
    texts = books[first].text, books[second].text
    structures = books[first].structure, books[second].structure
    return TextSource(metadata, sides.langs, texts, structures=structures), bool(first)


def line_bitext(files: tuple[File, File]) -> Bitext:
    """Pairs line n of one file with line n of the other."""

    def sentences(file: File) -> Iterable[str]:
        if kind_of(file) in (Kind.PLAIN, Kind.TABLE):
            return lines(file)
        return read_book(file).text.split("\n\n")

    return Bitext(
        f"{files[0]} and {files[1]}",
        files[0],
        lambda: parallel_units(files, map(sentences, files)),
        hints=names.suggested_languages(files),
    )


def overlay(metadata: Metadata, better: Metadata | None) -> Metadata:
    fields = structs.asdict(better) if better else {}
    return structs.replace(metadata, **{name: value for name, value in fields.items() if value})


def described(source: Source, details: Metadata) -> Source:
    both = overlay(source.details, details)
    return replace(source, metadata=overlay(source.metadata, details), details=both)


def read_from(source: Source, path: PurePath) -> Source:
    return replace(source, origin=digest(os.fsencode(Path(path).resolve())))


def unwrapped(file: File) -> File:
    """Returns the only file in an archive such as book.fb2.zip, or else the file itself."""
    members = Archive(file).members() if kind_of(file) is Kind.ARCHIVE else []
    return members[0] if len(members) == 1 else file


def read_book(file: File) -> Book:
    file = unwrapped(file)
    kind = kind_of(file)
    if kind not in _BOOKS:
        raise InputError(f"{file}: it is not a raw text (TXT, DOCX, EPUB or FB2). Add it alone.")
    book = _BOOKS[kind](file)
    if not book.text.strip():
        raise NotDocumentError(
            str(file), "it has no text. If its pages are scans, recognise them first."
        )
    return book


def _spread_sample(text: str) -> str:
    """Samples all through a text, since its first page may be a licence in English."""
    step = max(len(text) // 50, 200)
    return "".join(text[start : start + 200] for start in range(0, len(text), step))
