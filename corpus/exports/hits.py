"""A search's whole result as a file, made a hit at a time."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Annotated, Literal

from msgspec import Meta

from corpus.corpus import Corpus
from corpus.exports.rows import Row, header, row
from corpus.exports.tmx import write_tmx
from corpus.exports.tsv import guard_formula
from corpus.lookup.planning import plan
from corpus.shapes import Search

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tmx": "application/x-tmx+xml",
}
_ROWS_A_CHUNK = 200


class Exporting(Search, frozen=True):
    format: Annotated[Literal["csv", "xlsx", "tmx"], Meta(description="The kind of file.")] = "csv"


def export_hits(corpus: Corpus, asked: Exporting) -> Iterator[bytes]:
    """A query that cannot be answered fails here, before anything has been sent."""
    planned = plan(corpus, asked)
    stream = planned.lookup.every_hit()
    hits = chain(list(islice(stream, 1)), stream)
    if asked.format == "tmx":
        pairs = ((found.stored.document, found.stored.pair) for found in hits)
        return _chunks(write_tmx(corpus.langs(), pairs))
    rows = chain([header(planned.scope.language.tag, planned.scope.target.tag)], map(row, hits))
    if asked.format == "xlsx":
        from corpus.exports.xlsx import write_xlsx

        return write_xlsx(rows)
    # Without the mark, Excel takes UTF-8 for a local code page.
    return _chunks(chain(["\N{BYTE ORDER MARK}"], _csv_lines(rows)))


def _csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    for cells, _ in rows:
        line = io.StringIO()
        csv.writer(line).writerow(guard_formula(c) if isinstance(c, str) else c for c in cells)
        yield line.getvalue()


def _chunks(texts: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(texts, _ROWS_A_CHUNK)):
        yield chunk.encode()
