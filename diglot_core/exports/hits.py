"""A search's whole result as a file, made a hit at a time."""

from collections.abc import Callable, Iterator
from itertools import chain, islice, starmap
from typing import Annotated, Literal, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.exports import tables
from diglot_core.exports.rows import header, highlighted_row, row
from diglot_core.exports.tmx import write_tmx
from diglot_core.index.columns.arrays import Array
from diglot_core.model.schemas import Search
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.hit_texts import load_texts
from diglot_core.search.matching.loading import load
from diglot_core.search.matching.orders import in_order
from diglot_core.search.parsing import plan_search

MEDIA_TYPES = {**tables.MEDIA_TYPES, "tmx": "application/x-tmx+xml"}
_Hit = TypeVar("_Hit")


class HitsExportRequest(Search, frozen=True):
    format: Annotated[
        Literal["csv", "tsv", "xlsx", "tmx"], Meta(description="The kind of file.")
    ] = "csv"
    sample: Annotated[int, Meta(ge=0, description="Only so many hits, drawn by `seed`.")] = 0


def export_hits(corpus: Corpus, asked: HitsExportRequest) -> Iterator[bytes]:
    """Streams the file. A bad query fails in this call, before anything has been sent."""
    plan = plan_search(corpus, replace(asked, sort="random") if asked.sample else asked)
    hits = plan.fetcher.hit_set()
    lifted = plan.fetcher.openers() if asked.sort == "best" and not asked.sample else {}
    found = in_order(hits, 0, asked.sample or len(hits.in_documents), lifted)
    if asked.format == "tmx":
        pairs = ((each.stored.document, each.stored.pair) for each in _read(load, found))
        return tables.chunks(write_tmx(corpus.langs(), pairs))
    if asked.format == "xlsx":
        rows = map(highlighted_row, _read(load, found))
    else:
        rows = map(row, _read(load_texts, found))
    first = header(plan.scope.language.tag, plan.scope.target.tag)
    return tables.write_table(asked.format, chain([first], rows), wide=(0, 1))


def _read(
    read: Callable[[HitBlock, Array], Iterator[_Hit]], found: Iterator[tuple[HitBlock, Array]]
) -> Iterator[_Hit]:
    """Reads the first hit now, so that a failure is noticed before anything is sent."""
    stream = chain.from_iterable(starmap(read, found))
    return chain(list(islice(stream, 1)), stream)
