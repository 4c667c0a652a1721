"""How common a query is, in the whole and in each kind of document."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import AllOf
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import Search
from diglot_core.search.filters import filtered
from diglot_core.search.parsing import plan_search
from diglot_core.search.planning import Plan

_MOST_YEARS = 20
"""With more distinct years than this, they are grouped by decade."""


class Rate(Struct, frozen=True):
    name: Annotated[str, Meta(description="Empty for the documents that do not say.")]
    value: Annotated[str, Meta(description="What the filter takes to keep these documents.")]
    count: Annotated[int, Meta(description="Pairs.")]
    words: Annotated[int, Meta(description="In these documents, on the side that was searched.")]
    per_million: Annotated[float, Meta(description="Pairs for a million words.")]


class Frequencies(Struct, frozen=True):
    overall: Rate
    exact: Annotated[bool, Meta(description="False if these are the least that there can be.")]
    by: Annotated[
        dict[str, list[Rate]], Meta(description="For genre, year, author, translator and document.")
    ]


def frequencies(corpus: Corpus, search: Search) -> Frequencies:
    plan = plan_search(corpus, replace(search, limit=0, cursor="", context=""))
    pairs, exact = _pairs_by_document(plan)
    words = _words_by_document(corpus, version_of_entries(corpus), plan.scope.side)
    documents = filtered(corpus.store.documents(), search)

    def rate(name: str, value: str, group: Sequence[Document]) -> Rate:
        count, size = (sum(sums.get(d.id, 0) for d in group) for sums in (pairs, words))
        return Rate(name, value, count, size, round(count * 1e6 / size, 1) if size else 0.0)

    def rates(label: Callable[[Document], tuple[str, str]]) -> list[Rate]:
        groups: dict[tuple[str, str], list[Document]] = {}
        for document in documents:
            groups.setdefault(label(document), []).append(document)
        found = (rate(*key, group) for key, group in groups.items())
        return sorted(found, key=lambda r: (not r.name, -r.per_million, r.name))

    dated = sorted(documents, key=lambda d: (d.metadata.year is None, d.metadata.year or 0))
    period = _period(documents)
    order = list(dict.fromkeys(period(document)[0] for document in dated))
    by = {
        "genre": rates(lambda d: (d.metadata.genre,) * 2),
        "year": sorted(rates(period), key=lambda r: order.index(r.name)),
        "author": rates(lambda d: (d.metadata.author,) * 2),
        "translator": rates(lambda d: (d.metadata.translator,) * 2),
        "document": rates(lambda d: (d.metadata.title, d.id)),
    }
    return Frequencies(rate("", "", documents), exact, by)


def _pairs_by_document(plan: Plan) -> tuple[Mapping[str, int], bool]:
    if query := plan.fetcher.index_query():
        request = EngineRequest(query, facets=[Facet(fields.DOCUMENT, ("",))])
        return plan.scope.corpus.engine.search(request).facets[0], True
    results = plan.fetcher.fetch()
    hits = islice(plan.fetcher.every_hit(), results.total)
    return Counter(found.stored.document.id for found in hits), results.is_exact


@lru_cache(4)
def _words_by_document(corpus: Corpus, _state: str, side: int) -> Mapping[str, int]:
    request = EngineRequest(AllOf(), facets=[Facet(fields.SIZES[side], ("",))])
    words: Counter[str] = Counter()
    for term, pairs in corpus.engine.search(request).facets[0].items():
        document, power = term.split(fields.ARROW)
        words[document] += pairs * int(power)
    return words


def _period(documents: Iterable[Document]) -> Callable[[Document], tuple[str, str]]:
    by_decade = len({document.metadata.year for document in documents}) > _MOST_YEARS

    def label(document: Document) -> tuple[str, str]:
        year = document.metadata.year
        if year is None or not by_decade:
            return ("" if year is None else str(year),) * 2
        first = year // 10 * 10
        return f"{first}–{first + 9}", f"{first}..{first + 9}"

    return label
