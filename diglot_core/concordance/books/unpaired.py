"""Searches notes and untranslated sentences, which the dictionary leaves out."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index.columns.arrays import Array, distinct
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Document, Tier
from diglot_core.model.schemas import Hit, Search
from diglot_core.search.filters import filtered
from diglot_core.search.hits import make_hit
from diglot_core.search.matching.counting import by_document
from diglot_core.search.matching.finders import Scan
from diglot_core.search.matching.loading import find_in
from diglot_core.search.patterns.phrase import phrase_pattern
from diglot_core.search.scope import SearchScope
from diglot_core.store.queries import PackedPair
from diglot_core.system.memo import cached_per_owner
from diglot_core.system.pacing import expect_pairs


class UnpairedHits(Struct, frozen=True):
    total: Annotated[int, Meta(description="Sentences.")]
    exact: Annotated[bool, Meta(description="Always true.")]
    next: Annotated[int | None, Meta(description="The `start` of the next page.")]
    hits: Annotated[list[Hit], Meta(description="In reading order, with empty translations.")]


def any_unpaired(corpus: Corpus) -> bool:
    return _any_unpaired(corpus, corpus.store.last_change())


@cached_per_owner(1)
def _any_unpaired(corpus: Corpus, _version: object) -> bool:
    return any(document.unpaired for document in corpus.store.documents())


def search_unpaired(corpus: Corpus, request: Search) -> UnpairedHits:
    """Finds a word or phrase in any of its forms, on each side that its letters allow."""
    languages, scan = corpus.languages(), Scan(corpus.columns.snapshot())
    columns, documents = scan.columns, filtered(corpus.store.documents(), request)
    allowed = columns.live & ~columns.paired & columns.in_documents([d.id for d in documents])
    patterns = {}
    for side in possible_sides(request.q, request.side, languages):
        scope = SearchScope(corpus, languages, side, request)
        query = scope.language.analyse(request.q)
        if not any(token.is_word for token in query.tokens):
            raise QueryError("The query holds no word to look up.")
        patterns[side] = scope, phrase_pattern(scope, query)
    rows = distinct(np.concatenate([p.matches(scan, allowed).pair for _, p in patterns.values()]))
    start, hits = request.start or 0, []
    expect_pairs(request.limit)
    for packed in _page(corpus, columns, documents, rows, range(start, start + request.limit)):
        stored = packed.opened()
        for scope, pattern in () if stored.pair.is_hidden else patterns.values():
            if matches := find_in(pattern, view := scope.view(stored.pair)):
                hits.append(make_hit(scope, MatchedPair(stored, view, matches, Tier.UNLINKED)))
    stop = start + request.limit
    return UnpairedHits(len(rows), True, stop if hits and stop < len(rows) else None, hits)


def _page(
    corpus: Corpus, columns: Snapshot, documents: list[Document], rows: Array, wanted: range
) -> list[PackedPair]:
    """Some of these rows' pairs, in reading order. Only the page's documents are read."""
    counts, before, page = by_document(columns, rows), 0, []
    for document in sorted(documents, key=lambda each: (each.metadata.title, each.id)):
        count = counts.get(document.id, 0)
        if count and before < wanted.stop and wanted.start < before + count:
            ids = columns.pair_ids(rows[columns.in_documents([document.id])[rows]])
            pairs = sorted(corpus.store.packed_pairs(ids), key=lambda pair: pair.position)
            page += pairs[max(0, wanted.start - before) : wanted.stop - before]
        before += count
    return page
