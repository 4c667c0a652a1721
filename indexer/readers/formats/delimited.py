"""Reads TSV and CSV, detecting the separator and whether quotes are syntax or text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from diglot_core.exports.tsv import restore_formula
from diglot_core.model.errors import InputError
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import File
from indexer.readers.formats.headers import find_header
from indexer.readers.formats.tables import Record, Table

_SAMPLE_LINES = 200
_SEPARATORS = "\t;,|"
_TAB_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t]*+)'
_WELL_QUOTED = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*+[\r\n]*")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')


def read_table(file: File) -> Table | None:
    """Returns the file as a table, or None if no separator splits it into columns."""
    sample = list(islice(lines(file), _SAMPLE_LINES))
    separator = _separator(sample, file.suffix)
    if separator is None:
        return None
    if separator == "\t" and not _uses_quotes(file):
        return Table(str(file), file, partial(_unquoted_records, file))
    return Table(str(file), file, partial(_quoted_records, file, separator))


def _separator(sample: list[str], suffix: str) -> str | None:
    """Finds the separator. With no header, only a .csv may use commas, since prose has them."""
    tables = {mark: _sample_rows(sample, mark) for mark in _SEPARATORS}
    for mark, rows in tables.items():
        if (header := find_header(rows)) and len(rows[header.row]) > 1:
            return mark
    marks = _SEPARATORS if suffix == ".csv" else "\t"
    evenness = {mark: _evenness(tables[mark]) for mark in marks}
    best = max(evenness, key=evenness.__getitem__)
    return best if evenness[best] >= 0.5 or (suffix == ".tsv" and evenness[best]) else None


def _sample_rows(sample: list[str], separator: str) -> list[list[str]]:
    # A line at a time, so that an open quote cannot hide the others.
    filled = (line.replace("\r", "") for line in sample if line.strip(" \t\r\n,;"))
    if separator == "\t":
        return [[cell.strip('"\n') for cell in line.split("\t")] for line in filled]
    cut = (line[: csv.field_size_limit() - 1] for line in filled)
    return [next(csv.reader([line], delimiter=separator)) for line in cut]


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the usual number of cells, and text in two of them."""
    widths = Counter(len(row) for row in rows if sum(bool(cell.strip()) for cell in row) > 1)
    return max(widths.values()) / len(rows) if widths else 0


def _uses_quotes(file: File) -> bool:
    """Whether a TSV file is quoted as spreadsheets do it: consistently, and where needed."""
    reason = quoted_comma = bare_comma = False
    width = 0
    try:
        for number, (raw, cells) in enumerate(_tab_records(lines(file))):
            bare = text = "".join(raw)
            if '"' in text:
                if not _WELL_QUOTED.fullmatch(text) or _swallows_rows(raw, width):
                    return False
                quoted, bare = _QUOTED.findall(text), _QUOTED.sub("", text)
                reason |= any(map(_NEEDS_QUOTES.search, quoted))
                reason |= number == 0 and len(quoted) > 1 and _quotes_all(file)
                quoted_comma |= any("," in cell for cell in quoted)
            bare_comma |= "," in bare
            width = len(cells)
    except csv.Error:
        return False
    # Excel quotes every cell that has a comma.
    return reason or (quoted_comma and not bare_comma)


def _quotes_all(file: File) -> bool:
    sample = "".join(islice(lines(file), _SAMPLE_LINES))
    return not any(map(str.isalpha, _QUOTED.sub("", sample)))


def _tab_records(source: Iterable[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yields each record's raw lines and its cells."""
    raw: list[str] = []

    def remembered() -> Iterator[str]:
        for line in source:
            raw.append(line)
            yield line

    for cells in csv.reader(remembered(), delimiter="\t", strict=True):
        yield raw, cells
        raw.clear()


def _swallows_rows(raw: list[str], width: int) -> bool:
    """Whether a quote that opens in one row only seems to close in a later one."""
    return len(raw) > 1 and all(line.count("\t") >= max(width - 1, 1) for line in (raw[0], raw[-1]))


def _unquoted_records(file: File) -> Iterator[Record]:
    for number, line in enumerate(lines(file), 1):
        yield Record(file.line(number), [restore_formula(cell) for cell in line.split("\t")])


def _quoted_records(file: File, separator: str) -> Iterator[Record]:
    reader = csv.reader(lines(file), delimiter=separator, strict=True, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            yield Record(file.line(number), [restore_formula(cell) for cell in cells])
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            "%(place)s: a quote is not closed, or the file is cut off (%(cause)s). Put the cell "
            'in quotes and double the quotes inside it: "a ""b"" c".',
            place=file.line(number),
            cause=error,
        ) from error
