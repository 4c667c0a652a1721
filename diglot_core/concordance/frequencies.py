"""How common a query is, in the whole and in each kind of document."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from diglot_core.concordance.counted_once import plan_counted_once
from diglot_core.concordance.groups import group_documents
from diglot_core.concordance.match_lists import MatchList, match_lists
from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Document
from diglot_core.model.schemas import CountedOnce, Search
from diglot_core.search.filters import filtered
from diglot_core.search.matching.counting import by_document, words_by_document
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.parsing import plan_search
from diglot_core.works.copies import works_of

_FIELDS = "genre", "year", "author", "translator", "document"


class Rate(Struct, frozen=True, gc=False):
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
    once: CountedOnce = False


def frequencies(corpus: Corpus, search: Search) -> Frequencies:
    plan = plan_counted_once(corpus, search)
    hits, is_once = plan.fetcher.hit_set(), plan.scope.search.once
    # A row may count another copy of an original than the whole does, as a translator's row must.
    counter = RateCounter(_in_every_copy(corpus, search) if is_once else hits, once=is_once)
    by = {field: counter.by(field) for field in _FIELDS}
    side = plan.scope.language.tag
    return Frequencies(counter.overall(), True, by, side, match_lists(hits), is_once)


def rates_by(corpus: Corpus, search: Search, field: str) -> list[Rate]:
    """Each count is the total of the search, as it was asked, with one value of this filter."""
    return RateCounter(_in_every_copy(corpus, search), once=search.once).by(field)


class RateCounter:
    def __init__(self, hits: HitSet, *, once: bool) -> None:
        self._side, self._search, store = hits.side, hits.scope.search, hits.scope.corpus.store
        self._pairs = Counter[str]()
        for block in hits.blocks():
            self._pairs.update(by_document(block.columns, block.pairs))
        self._words = words_by_document(hits.columns, hits.side)
        self._documents = filtered(store.documents(), self._search)
        self._works = works_of(store) if once else None

    def overall(self) -> Rate:
        return self._rate("", "", self._documents)

    def by(self, field: str) -> list[Rate]:
        are_filtered = bool(self._search.year.strip())
        groups = group_documents(self._documents, field, are_years_filtered=are_filtered)
        found = [self._rate(*group) for group in groups]
        if field != "year":
            found.sort(key=lambda rate: (not rate.name, -rate.per_million, rate.name))
        return found

    def _rate(self, name: str, value: str, group: Sequence[Document]) -> Rate:
        if self._works and len(group) > 1:
            group = self._works.without_copies(group, self._side)
        count = size = 0
        for document in group:
            count += self._pairs.get(document.id, 0)
            size += self._words.get(document.id, 0)
        return Rate(name, value, count, size, round(count * 1e6 / size, 1) if size else 0.0)


def _in_every_copy(corpus: Corpus, search: Search) -> HitSet:
    whole = replace(search, limit=0, cursor="", context="", once=False)
    return plan_search(corpus, whole).fetcher.hit_set()
