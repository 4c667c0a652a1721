"""A workbook with the words highlighted. It is put together on disk, and then streamed."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import FileIO
from itertools import pairwise
from tempfile import TemporaryFile
from traceback import clear_frames
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from diglot_core.exports.rows import TableRow
from diglot_core.exports.scratch import scratch_folder
from diglot_core.model.errors import UnavailableError
from diglot_core.model.pairs import Span
from diglot_core.system.pacing import checkpoint

ROWS_A_SHEET = 1_000_000
_LONGEST_CELL = 32_000
_CHUNK_BYTES = 1 << 16


def write_xlsx(rows: Iterator[TableRow], wide: tuple[int, int] = (0, 1)) -> Iterator[bytes]:
    """The first row is the header."""
    try:
        with TemporaryFile() as file:  # it has no name, so it cannot be left behind
            _build(_PacedFile(file.fileno(), "w", closefd=False), rows, wide)
            file.seek(0)
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")
    except (OSError, FileCreateError) as error:
        raise UnavailableError(
            "The workbook cannot be written to the temporary folder: %(cause)s. "
            "Make room there, or export CSV.",
            cause=error,
        ) from error


def _build(file: FileIO, rows: Iterator[TableRow], wide: tuple[int, int]) -> None:
    with scratch_folder() as folder:
        # Not in a `with`, which would pack the workbook even after a failure.
        workbook = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            sheets = _Sheets(workbook, next(rows), wide)
            for row in rows:
                checkpoint()
                sheets.add(row)
            workbook.close()
        except Exception as error:
            # A half-written ZipFile writes when it is collected, so free it while `file` is open.
            clear_frames(error.__traceback__)
            raise
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()


class _PacedFile(FileIO):
    """Packing a large workbook is one long call, which can be stopped only when it writes."""

    def write(self, data: Any) -> int:
        checkpoint()
        rest = memoryview(data)
        while rest:  # a disk that fills up takes only a part
            rest = rest[super().write(rest) :]
        return len(data)


class _Sheets:
    def __init__(self, workbook: Any, header: TableRow, wide: tuple[int, int]) -> None:
        self._workbook, self._header, self._wide = workbook, header, wide
        self._bold = workbook.add_format({"bold": True})
        self._wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        marked = {"bold": True, "font_color": "#8C2B1E", "text_wrap": True, "valign": "top"}
        self._marked = workbook.add_format(marked)
        self._start_sheet()

    def add(self, row: TableRow) -> None:
        if self._row == ROWS_A_SHEET:
            self._start_sheet()
        self._row += 1
        for column, cell in enumerate(row.cells):
            if isinstance(cell, int | float):
                self._sheet.write_number(self._row, column, cell, self._wrapped)
            elif cell:
                spans = row.highlights[column] if column < len(row.highlights) else ()
                self._write_text(column, cell[:_LONGEST_CELL], spans)

    def _start_sheet(self) -> None:
        self._sheet, self._row = self._workbook.add_worksheet(), 0
        first, last = self._wide
        for column in range(len(self._header.cells)):
            self._sheet.set_column(column, column, 60 if first <= column <= last else 18)
        self._sheet.freeze_panes(1, 0)
        self._sheet.write_row(0, 0, self._header.cells, self._bold)

    def _write_text(self, column: int, text: str, spans: Sequence[Span]) -> None:
        """Writes a cell as text with highlights, and never as a formula, a number or a link."""
        edges = {0, len(text)}.union(*spans)
        if text.startswith("<r>"):
            edges |= {1, 2}  # in one piece, XlsxWriter would take it for its own markup
        pieces: list[object] = []
        for start, end in pairwise(sorted(edge for edge in edges if edge <= len(text))):
            is_marked = any(first <= start < last for first, last in spans)
            pieces += [self._marked, text[start:end]] if is_marked else [text[start:end]]
        if len(pieces) > 2:
            self._sheet.write_rich_string(self._row, column, *pieces, self._wrapped)
        else:
            self._sheet.write_string(
                self._row, column, text, self._marked if spans else self._wrapped
            )
