"""Searches notes and untranslated sentences, which the dictionary leaves out."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import Hit, Search
from diglot_core.search.fetching import MAX_CANDIDATES
from diglot_core.search.filters import document_filter
from diglot_core.search.hits import make_hit
from diglot_core.search.patterns.phrase import phrase_pattern
from diglot_core.search.scope import SearchScope
from diglot_core.system.pacing import expect_pairs


class UnpairedRequest(Search, frozen=True):
    start: Annotated[int, Meta(ge=0, description="How many hits to skip.")] = 0


class UnpairedHits(Struct, frozen=True):
    total: Annotated[int, Meta(description="Sentences.")]
    exact: Annotated[bool, Meta(description="False if only some candidates were checked.")]
    next: Annotated[int | None, Meta(description="The `start` of the next page.")]
    hits: Annotated[list[Hit], Meta(description="In reading order, with empty translations.")]


def any_unpaired(corpus: Corpus) -> bool:
    return _any_unpaired(corpus, corpus.store.last_change())


@lru_cache(4)
def _any_unpaired(corpus: Corpus, _version: object) -> bool:
    return any(document.unpaired for document in corpus.store.documents())


def search_unpaired(corpus: Corpus, request: UnpairedRequest) -> UnpairedHits:
    """Finds a word or phrase in any of its forms, on each side that its letters allow."""
    languages, is_exact = corpus.languages(), True
    found: list[tuple[SearchScope, MatchedPair]] = []
    for side in possible_sides(request.q, request.side, languages):
        scope = SearchScope(corpus, languages, side, request)
        query = scope.language.analyse(request.q)
        if not any(token.is_word for token in query.tokens):
            raise QueryError("The query holds no word to look up.")
        pattern = phrase_pattern(scope, query, fields.UNPAIRED_TEXT)
        parts = filter(None, (pattern.candidates, document_filter(corpus, request)))
        reply = corpus.engine.search(EngineRequest(AllOf(tuple(parts)), limit=MAX_CANDIDATES))
        is_exact &= reply.total <= MAX_CANDIDATES
        expect_pairs(len(reply.hits))
        for stored in corpus.store.pairs([pair_id for _, pair_id in reply.hits]):
            view = scope.view(stored.pair)
            if not stored.pair.is_hidden and (matches := [*pattern.find(view)]):
                found.append((scope, MatchedPair(stored, view, matches, Tier.UNLINKED)))
    found.sort(key=lambda each: _reading_order(each[1]))
    stop = request.start + request.limit
    hits = [make_hit(*each) for each in found[request.start : stop]]
    return UnpairedHits(len(found), is_exact, stop if hits and stop < len(found) else None, hits)


def _reading_order(found: MatchedPair) -> tuple[str, str, int]:
    stored = found[0]
    return stored.document.metadata.title, stored.document.id, stored.position
