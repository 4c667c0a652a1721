"""How common a query is, in the whole and in each kind of document."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.concordance.match_lists import MatchList, match_lists
from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import Search
from diglot_core.search.filters import NOT_GIVEN, filter_key, filtered
from diglot_core.search.matching.counting import by_document, words_by_document
from diglot_core.search.parsing import plan_search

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
    exact: Annotated[bool, Meta(description="Always true.")]
    by: Annotated[
        dict[str, list[Rate]], Meta(description="For genre, year, author, translator and document.")
    ]
    side: str
    matches: Annotated[
        dict[str, MatchList], Meta(description="The matches by word, lemma and pos.")
    ]


def frequencies(corpus: Corpus, search: Search, *, with_matches: bool = True) -> Frequencies:
    plan = plan_search(corpus, replace(search, limit=0, cursor="", context=""))
    hits = plan.fetcher.hit_set()
    pairs, words = by_document(hits.columns, hits.pairs), words_by_document(hits.columns, hits.side)
    documents = filtered(corpus.store.documents(), search)

    def rate(name: str, value: str, group: Sequence[Document]) -> Rate:
        count, size = (sum(sums.get(d.id, 0) for d in group) for sums in (pairs, words))
        return Rate(name, value, count, size, round(count * 1e6 / size, 1) if size else 0.0)

    def rates(label: Callable[[Document], tuple[str, str]]) -> list[Rate]:
        groups: dict[str, list[Document]] = {}
        for document in documents:
            groups.setdefault(filter_key(label(document)[1]), []).append(document)
        named = ((min(map(label, group)), group) for group in groups.values())
        found = (rate(name.strip(), value.strip() or NOT_GIVEN, g) for (name, value), g in named)
        return sorted(found, key=lambda r: (not r.name, -r.per_million, r.name))

    dated = sorted(documents, key=lambda d: (d.metadata.year is None, d.metadata.year or 0))
    period = _period(documents, is_filtered=bool(search.year.strip()))
    order = list(dict.fromkeys(period(document)[0] for document in dated))
    by = {
        "genre": rates(lambda d: (d.metadata.genre,) * 2),
        "year": sorted(rates(period), key=lambda r: order.index(r.name)),
        "author": rates(lambda d: (d.metadata.author,) * 2),
        "translator": rates(lambda d: (d.metadata.translator,) * 2),
        "document": rates(lambda d: (d.metadata.title, d.id)),
    }
    matches = match_lists(hits) if with_matches else {}
    return Frequencies(rate("", "", documents), True, by, plan.scope.language.tag, matches)


def _period(
    documents: Iterable[Document], *, is_filtered: bool
) -> Callable[[Document], tuple[str, str]]:
    years = {document.metadata.year for document in documents}
    by_decade = len(years) > _MOST_YEARS

    def label(document: Document) -> tuple[str, str]:
        year = document.metadata.year
        if year is None or not by_decade:
            return ("" if year is None else str(year),) * 2
        first = year // 10 * 10
        # The row's link replaces the filter, which may have left only a part of the decade.
        own = "|".join(str(each) for each in range(first, first + 10) if each in years)
        return f"{first}–{first + 9}", own if is_filtered else f"{first}..{first + 9}"

    return label
