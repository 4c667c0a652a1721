"""Reads a raw text and its translation, whose sentences are not yet paired."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PurePath

from diglot_core.model.details import overlay
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata, primary
from diglot_core.readers.decoding import lines, whole_text
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.readers.units import Label
from diglot_core.store.packing import digest
from indexer.readers import names, scripts
from indexer.readers.archives import Archive
from indexer.readers.bilingual import halves
from indexer.readers.bitext import Bitext
from indexer.readers.cells import unescaped
from indexer.readers.formats.docx import read_docx
from indexer.readers.formats.epub import read_epub
from indexer.readers.formats.fb2 import read_fb2
from indexer.readers.formats.line_pairs import parallel_units
from indexer.readers.formats.odt import read_odt
from indexer.readers.formats.pdf import read_pdf
from indexer.readers.formats.prose import Book
from indexer.readers.formats.subtitles import read_subtitles
from indexer.readers.formats.web import read_markdown, read_web_page
from indexer.readers.identification import identify
from indexer.readers.kinds import Kind, kind_of
from indexer.readers.sides import ExpectedLangs, choose_sides
from indexer.sources import Source, TextSource

_BOOKS: dict[Kind, Callable[[File], Book]] = {
    **dict.fromkeys(
        (Kind.PLAIN, Kind.TABLE, Kind.PHARAOH), lambda file: Book(unescaped(whole_text(file)))
    ),
    Kind.DOCX: read_docx,
    Kind.EPUB: read_epub,
    Kind.FB2: read_fb2,
    Kind.MARKDOWN: read_markdown,
    Kind.ODT: read_odt,
    Kind.PDF: read_pdf,
    Kind.SUBTITLES: read_subtitles,
    Kind.WEB_PAGE: read_web_page,
}
_MOST_SURPLUS = 200, 0.1
"""How much longer one of two line-aligned files may be, if it slips: in lines, and as a share."""


def source_of_books(
    files: tuple[File, File], books: tuple[Book, Book], expected: ExpectedLangs
) -> tuple[TextSource, bool]:
    """Returns the source, and whether its sides are in the other order than the files."""
    is_one_file = files[0] is files[1]
    named = (None, None) if is_one_file else names.suggested_languages(files)
    hints = named[0] or books[0].language, named[1] or books[1].language
    samples = {
        Label(str(file), position=number): _spread_sample(book.text)
        for number, (file, book) in enumerate(zip(files, books, strict=True))
    }
    sides = choose_sides(
        str(files[0]) if is_one_file else f"{files[0]} and {files[1]}", samples, hints, expected
    )
    first, second = (labels[0].position for labels in sides.labels)
    metadata = Metadata(names.title(files[first], sides.langs))
    for book in books[second], books[first]:
        metadata = overlay(metadata, book.metadata)
    left, right = books[first], books[second]
    columns = ("", "") if is_one_file else (files[first].path.name, files[second].path.name)
    texts, cues = (left.text, right.text), (left.cues, right.cues)
    structures = left.structure, right.structure
    source = TextSource(
        metadata, sides.langs, texts, (), cues, structures=structures, columns=columns
    )
    return source, bool(first)


def without_second_language(
    books: tuple[Book, Book], expected: ExpectedLangs
) -> tuple[Book, Book] | None:
    """Leaves one language in each text. Returns None if each holds the same two.

    Chinese subtitles often have English lines too, and a bilingual edition has the original.
    """
    parts = [halves(book, None if book.cues else expected.pair) for book in books]
    tags = [{half.language for half in both or ()} for both in parts]
    if tags[0] and tags[0] == tags[1]:
        return None
    chosen = list(books)
    for side, both in enumerate(parts):
        if not both:
            continue
        sample = _spread_sample(books[1 - side].text)
        taken = tags[1 - side] or {identify(sample) or scripts.guess(sample)}
        wanted = set(map(primary, expected.pair or ()))
        if books[side].cues or tags[side] & taken:
            chosen[side] = min(
                both,
                key=lambda half: (
                    half.language in taken,
                    half.language not in wanted,
                    half.language == "en",
                ),
            )
    return chosen[0], chosen[1]


def line_bitext(files: tuple[File, File]) -> Bitext:
    """Pairs line n of one file with line n of the other."""
    return Bitext(
        f"{files[0]} and {files[1]}",
        files[0],
        lambda: parallel_units(files, map(_sentences, files)),
        hints=names.suggested_languages(files),
    )


def uneven_lines(files: tuple[File, File], *, may_slip: bool) -> InputError | None:
    """Returns the error for files of different lengths, or raises it if it is not from a slip."""
    numbers = ((n for n, line in enumerate(_sentences(file), 1) if line.strip()) for file in files)
    filled = [max(own, default=0) for own in numbers]
    shorter = filled.index(min(filled))
    length = sum(1 for _ in _sentences(files[shorter]))
    if (surplus := filled[1 - shorter] - length) <= 0:
        return None
    error = InputError(
        "%(place)s: %(name)s has no such line, so the files do not match line for line. Mend "
        "them, or let the sentences be paired: leave out --paired.",
        place=files[1 - shorter].line(length + 1),
        name=files[shorter],
    )
    if not may_slip or surplus > min(_MOST_SURPLUS[0], _MOST_SURPLUS[1] * length):
        raise error
    return error


def _sentences(file: File) -> Iterable[str]:
    if kind_of(file) in (Kind.PLAIN, Kind.TABLE):
        return lines(file)
    book = read_book(file)
    return [" ".join(cue.text.split("\n")) for cue in book.cues] or book.text.split("\n\n")


def described(source: Source, details: Metadata) -> Source:
    both = overlay(source.details, details)
    return replace(source, metadata=overlay(source.metadata, details), details=both)


def read_from(source: Source, path: PurePath) -> Source:
    """Keeps the source's own origin in the hash, which tells apart the documents of one file."""
    parts = os.fsencode(Path(path).resolve()), *filter(None, [source.origin])
    return replace(source, origin=digest(*parts))


def unwrapped(file: File) -> File:
    """Returns the only file in an archive such as book.fb2.zip, or else the file itself."""
    members = Archive(file).members() if kind_of(file) is Kind.ARCHIVE else []
    return members[0] if len(members) == 1 else file


def read_book(file: File, kind: Kind | None = None) -> Book:
    file = unwrapped(file)
    kind = kind or kind_of(file)
    if kind not in _BOOKS:
        raise InputError(
            "%(name)s: it is not a raw text, such as TXT, DOCX or PDF. Add it alone.", name=file
        )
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
