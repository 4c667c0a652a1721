"""A search's whole result as a file, made a hit at a time."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Literal

from msgspec import Meta

from diglot_core.corpus import Corpus
from diglot_core.exports import tables
from diglot_core.exports.rows import header, row
from diglot_core.exports.tmx import write_tmx
from diglot_core.model.schemas import Search
from diglot_core.search.parsing import plan_search

MEDIA_TYPES = {**tables.MEDIA_TYPES, "tmx": "application/x-tmx+xml"}


class HitsExportRequest(Search, frozen=True):
    format: Annotated[
        Literal["csv", "tsv", "xlsx", "tmx"], Meta(description="The kind of file.")
    ] = "csv"


def export_hits(corpus: Corpus, asked: HitsExportRequest) -> Iterator[bytes]:
    """Streams the file. A bad query fails in this call, before anything has been sent."""
    plan = plan_search(corpus, asked)
    stream = plan.fetcher.every_hit()
    hits = chain(list(islice(stream, 1)), stream)
    if asked.format == "tmx":
        pairs = ((found.stored.document, found.stored.pair) for found in hits)
        return tables.chunks(write_tmx(corpus.langs(), pairs))
    rows = chain([header(plan.scope.language.tag, plan.scope.target.tag)], map(row, hits))
    return tables.write_table(asked.format, rows, wide=(0, 1))
