"""Reads a spreadsheet as a table for each sheet."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, check_size
from indexer.readers.archives import Archive
from indexer.readers.formats.tables import Record, Table

_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def read_sheets(file: File) -> list[Table]:
    data = file.whole()
    if data.startswith(b"PK"):
        _check_extent(Archive(file))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {f"{file}, sheet {name}": _cells(workbook, name) for name in workbook.sheet_names}
    except CalamineError as error:
        raise InputError(
            "%(name)s: the workbook is damaged or has a password (%(cause)s). Save it again as "
            "XLSX.",
            name=file,
            cause=error,
        ) from error
    filled = {name: rows for name, rows in sheets.items() if rows} or {str(file): []}
    return [Table(name, file, partial(_records, name, rows)) for name, rows in filled.items()]


def _cells(workbook: CalamineWorkbook, name: str) -> Sequence[Sequence[object]]:
    # The empty rows at the top are kept, so that messages count rows as the sheet does.
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False)


def _records(name: str, rows: Sequence[Sequence[object]]) -> Iterator[Record]:
    for number, row in enumerate(rows, 1):
        yield Record(f"{name}, row {number}", list(map(_as_typed, row)))


def _as_typed(value: object) -> str:
    # A spreadsheet keeps 1984 as a float.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_extent(archive: Archive) -> None:
    """Refuses a huge sheet. It is loaded as a full grid, so one far cell could take all memory."""
    check_size(archive.file, archive.size, 2 * limits.WHOLE_BYTES)
    for member in archive.members():
        if member.path.parent.name == "worksheets" and (
            end := _DIMENSION.search(member.head(4096))
        ):
            columns = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(end[1])))
            if columns * int(end[2]) > limits.SHEET_CELLS:
                raise InputError(
                    "%(name)s: a sheet reaches cell %(cell)s, past the limit of %(limit)s cells. "
                    "Delete its unused rows and columns.",
                    name=archive.file,
                    cell=(end[1] + end[2]).decode(),
                    limit=limits.SHEET_CELLS,
                )
