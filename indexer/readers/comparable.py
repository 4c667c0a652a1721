"""Reads comparable texts, which translate each other only in part, and their dictionary."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, NotDocumentError, check_size, on_disk
from indexer.readers.archives import Archive, files_at
from indexer.readers.documents import Options, from_one_file, tables_of
from indexer.readers.formats.prose import Book
from indexer.readers.grouping import is_about_corpus
from indexer.readers.kinds import RAW_TEXTS, Kind, kind_of
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import read_book, source_of_books, unwrapped
from indexer.sources import ComparableSource, Entries, InputRow, PairSource, Skipped

DICTIONARY_ALONE = "--dictionary helps only with comparable texts. Add --comparable."


class Comparable(NamedTuple):
    source: ComparableSource
    swapped: bool
    """Whether the source's sides are in the other order than the paths."""
    skipped: Sequence[Skipped]


def read_comparable(
    paths: Sequence[Path | File],
    expected: ExpectedLangs,
    encoding: str | None,
    dictionary: Path | None,
) -> Comparable:
    if len(paths) != 2:
        raise InputError("--comparable needs two texts or two folders, one in each language.")
    skipped: list[Skipped] = []
    left, right = (each if isinstance(each, File) else on_disk(each, encoding) for each in paths)
    first, second, names = _books(left, skipped), _books(right, skipped), (left, right)
    whole, swapped = source_of_books(names, (_concatenated(first), _concatenated(second)), expected)
    entries: Entries = ()
    if dictionary:
        columns = whole.langs[::-1] if swapped else whole.langs
        entries = _entries(on_disk(dictionary), ExpectedLangs(expected.langs or columns), skipped)
        if (expected.langs or columns) != whole.langs:
            entries = [entry[::-1] for entry in entries]
    files = [book.text for book in first], [book.text for book in second]
    source = ComparableSource(
        whole.metadata,
        whole.langs,
        files[::-1] if swapped else files,
        entries,
        format="comparable texts",
    )
    return Comparable(source, swapped, skipped)


def _books(whole: File, skipped: list[Skipped]) -> list[Book]:
    """Reads a text, or those of a folder or an archive in the order of their names."""
    path = whole.path
    if isinstance(path, Path) and path.is_dir():
        files = list(files_at(path, whole.encoding))
    elif kind_of(whole) is Kind.ARCHIVE:
        files = Archive(whole).members()
    else:
        return [read_book(whole)]
    books, size = [], 0
    for file in files:
        try:
            if is_about_corpus(file):
                raise NotDocumentError(str(file), "it describes the corpus, and is not part of it")
            if kind_of(unwrapped(file)) not in RAW_TEXTS:
                raise NotDocumentError(str(file), "it is not a raw text, such as TXT, DOCX or PDF")
            books.append(read_book(file))
        except NotDocumentError as error:
            skipped.append(Skipped(error.name, error.reason.removesuffix("."), error=error.cause))
        else:
            size += len(books[-1].text.encode(errors="replace"))
            check_size(path, size, limits.WHOLE_BYTES)
    if not books:
        raise InputError(
            "%(name)s: it holds no raw text, such as TXT, DOCX or PDF. Check the path.", name=path
        )
    return books


def _concatenated(books: Sequence[Book]) -> Book:
    return books[0] if len(books) == 1 else Book("\n\n".join(book.text for book in books))


def _entries(file: File, expected: ExpectedLangs, skipped: list[Skipped]) -> Entries:
    """Reads a dictionary, which may be in any format of pairs."""
    kind = kind_of(file)
    tables = tables_of(file, kind)
    if not tables and kind in (*RAW_TEXTS, Kind.TABLE, Kind.ARCHIVE):
        raise InputError(
            "%(name)s: a dictionary needs two columns, a word and its translation. Put tabs "
            "between them, or save it as CSV or XLSX.",
            name=file,
        )
    entries = []
    sources = from_one_file(file, kind, tables, Options(expected, paired=True))
    for row in (row for each in sources if isinstance(each, PairSource) for row in each.rows()):
        if isinstance(row, InputRow):
            entries.append(row.texts)
        else:
            skipped.append(row)
        if len(entries) > limits.DICTIONARY_ENTRIES:
            raise InputError(
                "%(name)s: it has more than the limit of %(limit)s entries.",
                name=file,
                limit=f"{limits.DICTIONARY_ENTRIES:,}",
            )
    return entries
