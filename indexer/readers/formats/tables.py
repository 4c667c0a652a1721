"""Turns a table's rows into units, for text files and spreadsheets alike."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

from diglot_core.readers.files import File
from diglot_core.readers.tags import ALSO_HEADINGS
from diglot_core.readers.units import Label, Unit
from indexer.readers import scripts
from indexer.readers.formats.headers import Header, field_of, find_header, is_original, label_of
from indexer.readers.formats.prose import Book
from indexer.readers.gold import are_links
from indexer.sources import Skipped

_SAMPLE_ROWS = 200
_HEADING = re.compile(r"[^.!?。！？,，]{2,30}")


class Record(NamedTuple):
    place: str
    cells: list[str]


@dataclass(frozen=True)
class Table:
    name: str
    file: File
    records: Callable[[], Iterator[Record]]

    def units(self, only: Collection[Label] | None = None) -> Iterator[Unit | Skipped]:
        """Yields the rows, with all their cells or `only` those of some columns."""
        labels, links = self.labels, self._links_column
        headings = self._sample[self.header.row] if self.header else []
        records = self._filled()
        if self.header:
            for record in islice(records, self.header.row):
                yield Skipped(record.place, "it stands above the header")
            next(records)
        for place, cells in records:
            if headings and list(map(str.strip, cells)) == headings:
                yield Skipped(place, "it repeats the header")
            elif any(cell.strip() for cell in cells[len(labels) :]):
                yield Unit(place, (), problem="it has more cells than the table has columns")
            else:
                texts = list(zip(labels, cells, strict=False))
                gold = texts.pop(links)[1] if links < len(texts) else ""
                yield Unit(
                    place, [each for each in texts if each[0] in only] if only else texts, gold
                )

    def heading(self, label: Label) -> str:
        return self._sample[self.header.row][label.position] if self.header else label.name

    @cached_property
    def header(self) -> Header | None:
        return find_header(self._sample) or self._unusual_header() or self._names_header()

    @cached_property
    def labels(self) -> list[Label]:
        if self.header:
            return self.header.labels
        widths = Counter(len(row) for row in self._sample if len(row) > 1)
        width = max(widths, key=widths.__getitem__, default=1)
        return [Label(f"column {number + 1}", position=number) for number in range(width)]

    @cached_property
    def _sample(self) -> list[list[str]]:
        return [list(map(str.strip, cells)) for _, cells in islice(self._filled(), _SAMPLE_ROWS)]

    @property
    def _links_column(self) -> int:
        """The index of the column of word links, or the table's width if there is none."""
        width = len(self.labels)
        if self.header:
            return next((la.position for la in self.labels if field_of(la.name) == "links"), width)
        last = [row[-1] for row in self._sample if len(row) == width > 2]
        # One link a row may as well be a range of pages.
        is_links = all(map(are_links, last)) and any(" " in cell for cell in last)
        return width - 1 if is_links else width

    def _filled(self) -> Iterator[Record]:
        return (record for record in self.records() if any(map(str.strip, record.cells)))

    def _unusual_header(self) -> Header | None:
        """Finds a header written in a rarer language, or a Latin one over other scripts."""
        if len(self._sample) < 2:
            return None
        first, *rows = self._sample
        filled = [cell for cell in first if cell]
        if len(filled) < 2 or not all(map(_HEADING.fullmatch, filled)):
            return None
        if header := find_header([first], in_any_language=True):
            return header
        columns = map(" ".join, zip_longest(*rows, fillvalue=""))
        other_scripts = sum(scripts.guess(column) is not None for column in columns)
        if other_scripts > 1 and all(map(str.isascii, filled)) and len(set(filled)) > 1:
            return Header(0, [Label(cell.casefold(), position=n) for n, cell in enumerate(first)])
        return None

    def _names_header(self) -> Header | None:
        """Finds a header that names the original's column, and the others by their translators."""
        wide = (n for n, row in enumerate(self._sample[:-1]) if sum(map(bool, row)) > 2)
        if (number := next(wide, None)) is None:
            return None
        labels = [label_of(cell, n) for n, cell in enumerate(self._sample[number])]
        is_named = any(
            is_original(la) or (la.tag and la.name not in ALSO_HEADINGS) for la in labels
        )
        is_short = all(
            len(la.name) <= 30 and not la.name.endswith(tuple("!?。！？")) for la in labels
        )
        is_numbered = any(label.name.isdecimal() for label in labels)
        return (
            Header(number, labels)
            if is_named and is_short and not is_numbered and number <= 2
            else None
        )


def main_table(file: File, book: Book) -> tuple[Table | None, float]:
    """Returns a document's tables as one, if it has any, and their share of its text."""
    rows = [[cell.replace("\n\n", "\n") for cell in row] for row in book.rows()]
    sizes: Counter[int] = Counter()
    for row in rows:
        if sum(map(bool, row)) > 1:
            sizes[len(row)] += sum(map(len, row))
    if not sizes:
        return None, 0
    ((width, size),) = sizes.most_common(1)

    def records() -> Iterator[Record]:
        for number, row in enumerate(rows, 1):
            # Rows of other widths belong to other tables. One cell across is a title.
            if len(row) in (1, width):
                yield Record(f"{file}, row {number}", row)

    return Table(str(file), file, records), size / len(book.text)
