"""How common a query is, in the whole and in each kind of document."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.concordance.groups import group_documents
from diglot_core.concordance.match_lists import MatchList, match_lists
from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import Search
from diglot_core.search.filters import filtered
from diglot_core.search.matching.counting import by_document, words_by_document
from diglot_core.search.parsing import plan_search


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

    def rates(field: str) -> list[Rate]:
        groups = group_documents(documents, field, are_years_filtered=bool(search.year.strip()))
        found = [rate(*group) for group in groups]
        if field != "year":
            found.sort(key=lambda r: (not r.name, -r.per_million, r.name))
        return found

    by = {field: rates(field) for field in ("genre", "year", "author", "translator", "document")}
    matches = match_lists(hits) if with_matches else {}
    return Frequencies(rate("", "", documents), True, by, plan.scope.language.tag, matches)
