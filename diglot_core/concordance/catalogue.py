"""The catalogue of a corpus's texts, and its size and make-up."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.concordance.groups import DocumentGroup, group_documents
from diglot_core.corpus import Corpus
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.languages.folding import normalise
from diglot_core.model.errors import UnavailableError
from diglot_core.model.pairs import SIDES, Document
from diglot_core.model.schemas import FILTERS, MAX_LIMIT, Parameters, Search, Several, Short
from diglot_core.search.filters import filtered
from diglot_core.search.matching.counting import words_by_document
from diglot_core.system.memo import cached_per_owner, lazy_property
from diglot_core.works.copies import Works, works_of

MAKE_UP = "genre", "year", "translator"
MAX_SHARES = 200
"""Rows of one table of the make-up."""


class CatalogueRequest(Parameters, frozen=True):
    words: Annotated[
        Short, Meta(description="Only texts with all of these in their title or other details.")
    ] = ""
    start: Annotated[int, Meta(ge=0, lt=2**30, description="How many texts to skip.")] = 0
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="Texts on a page.")] = 50
    document: Several = ""
    author: Several = ""
    translator: Several = ""
    genre: Several = ""
    year: Several = ""
    original: Several = ""


class CataloguePage(Struct, frozen=True):
    total: Annotated[int, Meta(description="Documents, on all pages.")]
    pairs: Annotated[int, Meta(description="In those documents.")]
    documents: Annotated[list[Document], Meta(description="By title.")]


class Share(Struct, frozen=True):
    name: Annotated[str, Meta(description="Empty for the documents that do not say.")]
    value: Annotated[str, Meta(description="What the catalogue's filter takes to list them.")]
    documents: int
    pairs: int


class MakeUp(Struct, frozen=True):
    documents: int
    works: Annotated[int, Meta(description="An original with all its translations is one.")]
    pairs: int
    words: Annotated[dict[str, int], Meta(description="By language tag. An original counts once.")]
    by: Annotated[
        dict[str, list[Share]],
        Meta(description=f"For genre, year and translator. The {MAX_SHARES} largest of each."),
    ]


class Catalogue:
    """Everything here is counted from one list of documents, so the figures agree."""

    def __init__(self, corpus: Corpus, documents: Sequence[Document], works: Works) -> None:
        self._corpus, self._documents = corpus, documents
        self._copies = [works.copies((each.id for each in documents), side) for side in SIDES]
        self._counted: tuple[Snapshot, dict[str, int]] | None = None

    def page(self, request: CatalogueRequest) -> CataloguePage:
        documents = self._documents
        if words := _search_key(request.words).split():
            keyed = zip(documents, self._search_keys, strict=True)
            documents = [document for document, key in keyed if all(w in key for w in words)]
        documents = filtered(documents, Search("", **{n: getattr(request, n) for n in FILTERS}))
        shown = documents[request.start : request.start + request.limit]
        return CataloguePage(len(documents), sum(each.pairs for each in documents), shown)

    def make_up(self) -> MakeUp:
        pairs = sum(document.pairs for document in self._documents)
        works = len(self._documents) - len(set.union(*self._copies))
        return MakeUp(len(self._documents), works, pairs, self._words(), self._shares)

    def _words(self) -> dict[str, int]:
        """The columns follow the store a moment later, so this is cached by their state."""
        if not self._documents:
            return {}
        try:
            columns, counted = self._corpus.columns.snapshot(), self._counted
        except UnavailableError:  # the index is being built, and the rest of the page can be read
            return {}
        if not counted or counted[0] is not columns:
            tags = zip(SIDES, self._corpus.langs(), strict=True)
            counted = self._counted = columns, {tag: self._count(columns, s) for s, tag in tags}
        return counted[1]

    def _count(self, columns: Snapshot, side: int) -> int:
        words, copies = words_by_document(columns, side), self._copies[side]
        return sum(words.get(each.id, 0) for each in self._documents if each.id not in copies)

    @lazy_property
    def _shares(self) -> dict[str, list[Share]]:
        found = {}
        for field in MAKE_UP:
            shares = list(map(_share, group_documents(self._documents, field)))
            if field != "year":
                shares.sort(key=lambda share: (not share.name, -share.pairs, share.name))
            found[field] = shares[:MAX_SHARES]
        return found

    @lazy_property
    def _search_keys(self) -> list[str]:
        details = (document.metadata for document in self._documents)
        return [
            _search_key(f"{d.title} {d.author} {d.translator} {d.year or ''} {d.genre} {d.licence}")
            for d in details
        ]


def catalogue_of(corpus: Corpus) -> Catalogue:
    """Cached until the corpus changes."""
    version = corpus.store.last_change() if corpus.store.database.exists() else None
    return _cached(corpus, works_of(corpus.store), version)


@cached_per_owner(1)
def _cached(corpus: Corpus, works: Works, _version: object) -> Catalogue:
    listed = corpus.store.documents()
    listed.sort(key=lambda each: (each.metadata.title.casefold(), each.metadata.translator))
    return Catalogue(corpus, listed, works)


def _share(group: DocumentGroup) -> Share:
    pairs = sum(document.pairs for document in group.documents)
    return Share(group.name, group.value, len(group.documents), pairs)


def _search_key(text: str) -> str:
    return normalise(text).casefold().replace("ё", "е")
