"""TSV that a spreadsheet opens as text."""

import re
from collections.abc import Iterable, Iterator

from diglot_core.model.pairs import Document, Langs, Pair

# Apostrophes that were there already get one more, so that the guard can always be taken off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_UNUSUAL = re.compile(r'[=+\-@"\r\n]')
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')


def write_tsv(langs: Langs, pairs: Iterable[tuple[Document, Pair]]) -> Iterator[str]:
    yield tsv_line([*langs, "doc"])
    for document, pair in pairs:
        if pair.is_paired:
            yield tsv_line([*(side.text for side in pair.sides), document.metadata.title])


def guard_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restore_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tsv_line(cells: list[str]) -> str:
    line = "\t".join(cells)
    if line.count("\t") < len(cells) and not _UNUSUAL.search(line):
        return line + "\n"
    if any("\n" in cell or "\r" in cell for cell in cells):
        # With tabs as well as line breaks, one row could not be told from two.
        cells = [cell.replace("\t", " ") for cell in cells]
    return "\t".join(_quoted(guard_formula(cell)) for cell in cells) + "\n"


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
