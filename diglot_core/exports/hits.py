"""A search's whole result as a file, made a hit at a time."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.exports import tables
from diglot_core.exports.rows import header, row
from diglot_core.exports.tmx import write_tmx
from diglot_core.model.schemas import Search
from diglot_core.search.matching.loading import load
from diglot_core.search.matching.orders import in_order
from diglot_core.search.parsing import plan_search

MEDIA_TYPES = {**tables.MEDIA_TYPES, "tmx": "application/x-tmx+xml"}


class HitsExportRequest(Search, frozen=True):
    format: Annotated[
        Literal["csv", "tsv", "xlsx", "tmx"], Meta(description="The kind of file.")
    ] = "csv"
    sample: Annotated[int, Meta(ge=0, description="Only so many hits, drawn by `seed`.")] = 0


def export_hits(corpus: Corpus, asked: HitsExportRequest) -> Iterator[bytes]:
    """Streams the file. A bad query fails in this call, before anything has been sent."""
    plan = plan_search(corpus, replace(asked, sort="random") if asked.sample else asked)
    if asked.sort in ("best", "easy") and not asked.sample:
        stream = plan.fetcher.every_hit()
    else:
        found = plan.fetcher.hit_set()
        stream = load(found, in_order(found, 0, asked.sample or len(found.pairs)))
    hits = chain(list(islice(stream, 1)), stream)
    if asked.format == "tmx":
        pairs = ((found.stored.document, found.stored.pair) for found in hits)
        return tables.chunks(write_tmx(corpus.langs(), pairs))
    rows = chain([header(plan.scope.language.tag, plan.scope.target.tag)], map(row, hits))
    return tables.write_table(asked.format, rows, wide=(0, 1))
