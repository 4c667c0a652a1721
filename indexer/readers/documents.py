"""Makes sources from one file, or from two texts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.readers.units import Unit
from diglot_core.readers.xliff import xliff_units
from indexer.readers import names
from indexer.readers.bilingual import halves
from indexer.readers.bitext import Bitext
from indexer.readers.formats.delimited import read_table
from indexer.readers.formats.json_lines import json_units
from indexer.readers.formats.line_pairs import pharaoh_units
from indexer.readers.formats.prose import Book
from indexer.readers.formats.rnc import rnc_metadata, rnc_units
from indexer.readers.formats.tables import Table, main_table
from indexer.readers.formats.tmx import tmx_units
from indexer.readers.formats.workbooks import read_sheets
from indexer.readers.gold import with_links
from indexer.readers.kinds import RAW_TEXTS, Kind, kind_of
from indexer.readers.long_cells import by_sentence
from indexer.readers.pairs import pair_source, within_limit
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import (
    described,
    line_bitext,
    read_book,
    source_of_books,
    uneven_lines,
    unwrapped,
    without_second_language,
)
from indexer.readers.translators import columns_of
from indexer.sources import InputRow, PairSource, Skipped, Source

_UNITS: dict[Kind, Callable[[File], Iterator[Unit]]] = {
    Kind.JSON: json_units,
    Kind.PHARAOH: pharaoh_units,
    Kind.RNC: rnc_units,
    Kind.TMX: tmx_units,
    Kind.XLIFF: xliff_units,
}


@dataclass(frozen=True)
class Options:
    expected: ExpectedLangs
    paired: bool = False
    links: File | None = None
    columns: Sequence[str] = ()

    def after(self, source: Source) -> "Options":
        """Expects a source's languages, in its order, in whatever is read next."""
        return replace(self, expected=ExpectedLangs(self.expected.langs, source.langs))


def tables_of(file: File, kind: Kind) -> list[Table]:
    if kind is Kind.WORKBOOK:
        return read_sheets(file)
    table = read_table(file) if kind in (Kind.TABLE, Kind.PLAIN) else None
    return [table] if table else []


def from_two_texts(files: tuple[File, File], options: Options) -> Source | None:
    """Returns None if each file holds both languages, and so is a document by itself."""
    kinds = " and ".join(dict.fromkeys(kind_of(unwrapped(file)).value for file in files))
    if options.paired or options.links or all(map(names.is_from_opus, files)):
        uneven = uneven_lines(files, may_slip=not options.links)
        lines = _limited(_source(line_bitext(files), options))
        return replace(lines, uneven=uneven, format=f"{kinds}, line for line")
    books = without_second_language((read_book(files[0]), read_book(files[1])), options.expected)
    return books and replace(source_of_books(files, books, options.expected)[0], format=kinds)


def from_one_file(
    file: File, kind: Kind, tables: Sequence[Table], options: Options
) -> list[Source]:
    """Returns a file's document, or one for each translator's column."""
    if kind in _UNITS and options.columns:
        raise NotDocumentError(
            str(file), "it is no table. Choose its languages with --langs, not --columns."
        )
    if kind in _UNITS:
        metadata = rnc_metadata(file) if kind is Kind.RNC else None
        bitext = Bitext(str(file), file, partial(_UNITS[kind], file), metadata, _hints(file))
        return [replace(_limited(_source(bitext, options)), format=kind.value)]
    if tables:
        name = Kind.TABLE.value if kind is Kind.PLAIN else kind.value
        return [replace(source, format=name) for source in _from_tables(tables, options)]
    book = read_book(file, kind if kind in RAW_TEXTS else Kind.PLAIN)
    if found := _from_book(file, book, options):
        return [replace(each, format=f"{kind.value}, {each.format}") for each in found]
    if kind is Kind.TABLE:
        raise NotDocumentError(
            str(file), "it has one column. Give a column for each language, with tabs between them."
        )
    raise NotDocumentError(
        str(file),
        "it is one text, with no translation. Give the two together, "
        "or name them alike in a folder: book.ru.txt and book.zh.txt. "
        "In one file, each language needs lines or a column of its own.",
    )


def _from_book(file: File, book: Book, options: Options) -> list[Source]:
    """Reads a text beside its translation in a table, or alternating with it."""
    table, share = main_table(file, book)
    both = None if options.columns else halves(book, options.expected.pair)
    if table and (share > 0.5 or not both):
        # A table may also be a page's layout, or a part of a text in one language.
        with suppress(*([] if options.columns or table.header else [InputError])):
            sources = _from_tables([table], options, book.metadata)
            return [replace(source, format="a table") for source in sources]
    if both := both or (options.expected.pair and halves(book, None)):
        source, _ = source_of_books((file, file), both, options.expected)
        return [replace(source, format="both languages in turn")]
    return []


def _from_tables(
    tables: Sequence[Table], options: Options, about: Metadata | None = None
) -> list[Source]:
    """Joins a workbook's sheets, and reports those that hold no pairs."""
    by_translator: dict[str, list[PairSource]] = {}
    errors: dict[str, InputError] = {}
    for table in tables:
        try:
            for labels, translator in columns_of(table, options.expected, options.columns):
                units = partial(table.units, labels)
                source = _source(
                    Bitext(table.name, table.file, units, about, _hints(table.file)), options
                )
                by_translator.setdefault(translator, []).append(source)
                options = options.after(source)
        except InputError as error:
            errors[table.name] = error
    if not by_translator:
        raise min(errors.values(), key=lambda error: isinstance(error, NotDocumentError))
    skipped = [_skipped_sheet(name, error) for name, error in errors.items()]
    sources = []
    for translator, sheets in by_translator.items():
        joined = replace(sheets[0], rows=partial(_rows_of, skipped, sheets))
        found = joined if options.paired or options.links else by_sentence(joined)
        found = _limited(found) if isinstance(found, PairSource) else found
        sources.append(
            described(replace(found, origin=translator), Metadata("", translator=translator))
        )
    return sources


def _skipped_sheet(name: str, error: InputError) -> Skipped:
    cause = error.cause if isinstance(error, NotDocumentError) else error
    return Skipped(name, str(error).removeprefix(f"{name}: "), error=cause)


def _rows_of(
    skipped: Sequence[Skipped], sheets: Sequence[PairSource]
) -> Iterator[InputRow | Skipped]:
    return chain(skipped, *(sheet.rows() for sheet in sheets))


def _source(bitext: Bitext, options: Options) -> PairSource:
    links, units = options.links, bitext.units
    if links:
        bitext = replace(bitext, units=lambda: with_links(units(), links))
    return pair_source(bitext, options.expected)


def _limited(source: PairSource) -> PairSource:
    return replace(source, rows=lambda: within_limit(source.rows()))


def _hints(file: File) -> tuple[str | None, str | None]:
    return names.language_pair(file) or (None, None)
