"""Rows as a file for a spreadsheet, in which text stays text."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from diglot_core.exports.rows import TableRow
from diglot_core.exports.tsv import guard_formula, tsv_line

MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_ROWS_A_CHUNK = 200


def write_table(ending: str, rows: Iterator[TableRow], wide: tuple[int, int]) -> Iterator[bytes]:
    """The first row is the header. `wide` are the first and last columns of sentences."""
    if ending == "xlsx":
        from diglot_core.exports.xlsx import write_xlsx

        return write_xlsx(rows, wide)
    if ending == "tsv":
        return chunks(tsv_line(["" if c is None else str(c) for c in row.cells]) for row in rows)
    # Without the mark, Excel takes UTF-8 for a local code page.
    return chunks(chain(["\N{BYTE ORDER MARK}"], _csv_lines(rows)))


def chunks(texts: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(texts, _ROWS_A_CHUNK)):
        yield chunk.encode()


def _csv_lines(rows: Iterable[TableRow]) -> Iterator[str]:
    """As the csv module writes them for Excel, in a third of the time."""
    for cells, _ in rows:
        yield ",".join(map(_csv_cell, cells)) + "\r\n"


def _csv_cell(cell: str | float | None) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if cell.isalnum() or not cell:
        return cell
    text = guard_formula(cell)
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if "," in text or "\n" in text or "\r" in text else text
