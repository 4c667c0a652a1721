"""The catalogue of a corpus's texts, and its size and make-up."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.concordance.groups import DocumentGroup, group_documents
from diglot_core.corpus import Corpus
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.languages.folding import normalise
from diglot_core.model.pairs import SIDES, Access, Document
from diglot_core.model.schemas import FILTERS, MAX_LIMIT, Parameters, Search, Several, Short
from diglot_core.search.filters import filtered
from diglot_core.search.matching.counting import words_by_document
from diglot_core.system.memo import lazy_property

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
    pairs: int
    words: Annotated[dict[str, int], Meta(description="By language tag.")]
    by: Annotated[
        dict[str, list[Share]],
        Meta(description=f"For genre, year and translator. The {MAX_SHARES} largest of each."),
    ]


class Catalogue:
    """Everything here is counted from one list of documents, so the figures agree."""

    def __init__(self, corpus: Corpus, documents: Sequence[Document]) -> None:
        self._corpus, self._documents = corpus, documents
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
        return MakeUp(len(self._documents), pairs, self._words(), self._shares)

    def _words(self) -> dict[str, int]:
        """The columns follow the store a moment later, so this is cached by their state."""
        if not self._documents:
            return {}
        columns, counted = self._corpus.columns.snapshot(), self._counted
        if not counted or counted[0] is not columns:
            counted = self._counted = columns, {}
            for side, tag in zip(SIDES, self._corpus.langs(), strict=True):
                words = words_by_document(columns, side)
                counted[1][tag] = sum(words.get(each.id, 0) for each in self._documents)
        return counted[1]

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


def catalogue_of(corpus: Corpus, *, for_members: bool) -> Catalogue:
    """Cached until the corpus changes. Only members are told of documents that are for members."""
    version = corpus.store.last_change() if corpus.store.database.exists() else None
    return _cached(corpus, for_members, version)


@lru_cache(4)
def _cached(corpus: Corpus, for_members: bool, _version: object) -> Catalogue:
    documents = corpus.store.documents()
    listed = [each for each in documents if for_members or each.access != Access.MEMBERS]
    listed.sort(key=lambda each: (each.metadata.title.casefold(), each.metadata.translator))
    return Catalogue(corpus, listed)


def _share(group: DocumentGroup) -> Share:
    pairs = sum(document.pairs for document in group.documents)
    return Share(group.name, group.value, len(group.documents), pairs)


def _search_key(text: str) -> str:
    return normalise(text).casefold().replace("ё", "е")
