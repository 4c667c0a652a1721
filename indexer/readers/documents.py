"""Makes a source from one file of pairs, or from two texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from diglot_core.model.errors import InputError
from indexer.readers import names
from indexer.readers.files import File, NotDocumentError
from indexer.readers.formats.delimited import read_table
from indexer.readers.formats.json_lines import json_units
from indexer.readers.formats.line_pairs import pharaoh_units
from indexer.readers.formats.rnc import rnc_metadata, rnc_units
from indexer.readers.formats.tables import Table
from indexer.readers.formats.tmx import tmx_units
from indexer.readers.formats.workbooks import read_sheets
from indexer.readers.formats.xliff import xliff_units
from indexer.readers.gold import with_links
from indexer.readers.kinds import Kind
from indexer.readers.pairs import pair_source
from indexer.readers.sides import ExpectedLangs
from indexer.readers.texts import line_bitext, read_book, source_of_books
from indexer.readers.units import Bitext, Unit
from indexer.sources import PairSource, Skipped, Source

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

    def after(self, source: Source) -> "Options":
        """Expects a source's languages, in its order, in whatever is read next."""
        return replace(self, expected=ExpectedLangs(self.expected.langs, source.langs))


def tables_of(file: File, kind: Kind) -> list[Table]:
    if kind is Kind.WORKBOOK:
        return read_sheets(file)
    table = read_table(file) if kind in (Kind.TABLE, Kind.PLAIN) else None
    return [table] if table else []


def from_two_texts(files: tuple[File, File], options: Options) -> Source:
    if options.paired or options.links or all(map(names.is_from_opus, files)):
        return _source(line_bitext(files), options)
    return source_of_books(files, (read_book(files[0]), read_book(files[1])), options.expected)[0]


def from_one_file(file: File, kind: Kind, tables: Sequence[Table], options: Options) -> PairSource:
    hints = names.language_pair(file) or (None, None)
    if kind in _UNITS:
        metadata = rnc_metadata(file) if kind is Kind.RNC else None
        bitexts = [Bitext(str(file), file, partial(_UNITS[kind], file), metadata, hints)]
    else:
        bitexts = [Bitext(table.name, file, table.units, hints=hints) for table in tables]
    if not bitexts:
        raise NotDocumentError(
            str(file),
            "it has one column. Give a column for each language, with tabs between them."
            if kind is Kind.TABLE
            else "it is one text, with no translation. Give the two together, "
            "or name them alike in a folder: book.ru.txt and book.zh.txt.",
        )
    return _source(bitexts[0], options) if len(bitexts) == 1 else _joined(bitexts, options)


def _source(bitext: Bitext, options: Options) -> PairSource:
    links, units = options.links, bitext.units
    if links:
        bitext = replace(bitext, units=lambda: with_links(units(), links))
    return pair_source(bitext, options.expected)


def _joined(sheets: Sequence[Bitext], options: Options) -> PairSource:
    """Joins a workbook's sheets into one source, and reports those that hold no pairs."""
    sources: list[PairSource] = []
    errors: dict[str, InputError] = {}
    for sheet in sheets:
        try:
            sources.append(_source(sheet, options))
        except InputError as error:
            errors[sheet.name] = error
        else:
            options = options.after(sources[0])
    if not sources:
        raise min(errors.values(), key=lambda error: isinstance(error, NotDocumentError))
    skipped = [Skipped(name, str(e).removeprefix(f"{name}: ")) for name, e in errors.items()]
    return replace(sources[0], rows=lambda: chain(skipped, *(each.rows() for each in sources)))
