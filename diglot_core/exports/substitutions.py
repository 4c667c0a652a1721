"""The list of substitutions as a spreadsheet."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta

from diglot_core.exports.rows import TableRow
from diglot_core.exports.tables import write_table
from diglot_core.simplification import listing
from diglot_core.simplification.cache import WordListCache
from diglot_core.simplification.counting import WordList
from diglot_core.system.quoting import is_visitor

_COLUMNS = (
    "word", "replacement", "pairs", "pairs with the word", "same root", "word per million",
    "replacement per million", "word level", "replacement level", "simpler", "simpler by", "score",
    "both aligners", "original", "simple",
)  # fmt: skip
_ANSWERS = {True: "yes", False: "no", None: ""}


class WordListExportRequest(listing.WordListFilter, frozen=True):
    format: Annotated[Literal["csv", "tsv", "xlsx"], Meta(description="The kind of file.")] = "csv"


def export_substitutions(
    cache: WordListCache, listed: WordList, asked: WordListExportRequest
) -> Iterator[bytes]:
    rows = listing.full_rows(
        cache, listed, listing.chosen(cache, listed, asked), open_only=is_visitor()
    )
    return write_table(asked.format, chain([TableRow(_COLUMNS)], map(_row, rows)), wide=(13, 14))


def _row(row: listing.Row) -> TableRow:
    word, other = row.word, row.replacement
    quoted = (row.example.original, row.example.simple) if row.example else ()
    cells = (
        *(word.text, other.text, row.count, row.word_count, _ANSWERS[row.same_root]),
        *(word.per_million, other.per_million, word.level, other.level),
        *(_ANSWERS[row.simpler], row.simpler_by, row.score, _ANSWERS[row.both_aligners]),
    )
    texts = [each.text for each in quoted] or ["", ""]
    return TableRow((*cells, *texts), [*[()] * len(cells), *([each.span] for each in quoted)])
