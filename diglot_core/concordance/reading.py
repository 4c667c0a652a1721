"""A stretch of a document, for reading side by side."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct

from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.model.errors import NotFoundError, QueryError
from diglot_core.model.pairs import Document, StoredPair, Tier
from diglot_core.model.schemas import Hit, Parameters, Search, Short
from diglot_core.search.hits import make_hit
from diglot_core.search.neighbours import with_neighbours
from diglot_core.search.parsing import plan_search
from diglot_core.search.scope import SearchScope
from diglot_core.store.edits.redirects import pair_or_successor
from diglot_core.system.quoting import MOST_AROUND, check_readable, is_restricted

PAGE = 40
_LEAD_IN = 10


class ReadingRequest(Parameters, frozen=True):
    pair: Annotated[Short, Meta(description="Opens its document at the pair with this id.")] = ""
    document: Annotated[Short, Meta(description="Or this document, by id or title.")] = ""
    start: Annotated[int, Meta(ge=0, lt=2**30, description="The first place in `document`.")] = 0
    pinyin: Annotated[bool, Meta(description="Give the readings of Chinese characters.")] = False
    stress: Annotated[bool, Meta(description="Give the stresses of Russian words.")] = False


class Reading(Struct, frozen=True):
    document: Document
    previous: Annotated[int | None, Meta(description="The `start` of the page before.")]
    next: int | None
    pairs: Annotated[
        list[Hit], Meta(description="`match` is the first side. A lone sentence has an empty one.")
    ]
    paragraphs: Annotated[list[int], Meta(description="The places that start a paragraph.")]


def read(corpus: Corpus, request: ReadingRequest, marking: Search | None = None) -> Reading:
    """Gives a page of a document, without hidden pairs. `marking` highlights the opened pair.

    Of a document that is not open, a visitor gets only the opened pair, with its neighbours.
    """
    document, position = place_of(corpus, request)
    if request.pair and is_restricted(document):
        return Reading(document, None, None, _excerpt(corpus, request, marking), [])
    check_readable(document)
    start = max(0, position - _LEAD_IN) if request.pair else position
    stretch = list(corpus.store.pairs_of(document, start, start + PAGE + 1))
    visible = [stored for stored in stretch[:PAGE] if not stored.pair.is_hidden]
    shown = hit_maker(corpus, request, marking)
    return Reading(
        document,
        max(0, start - PAGE) if start else None,
        stretch[PAGE].position if len(stretch) > PAGE else None,
        [shown(stored, stored.id == request.pair) for stored in visible],
        [stored.position for stored in stretch[:PAGE] if stored.pair.starts_paragraph],
    )


def _excerpt(corpus: Corpus, request: ReadingRequest, marking: Search | None) -> list[Hit]:
    stored = pair_or_successor(corpus.store, request.pair)
    if not stored or stored.pair.is_hidden:
        return []
    hit = hit_maker(corpus, request, marking)(stored, True)
    scope = SearchScope(
        corpus, corpus.languages(), corpus.langs().index(hit.match.lang), Search("")
    )
    return with_neighbours(scope, [hit], MOST_AROUND)


def hit_maker(
    corpus: Corpus, request: ReadingRequest, marking: Search | None
) -> Callable[[StoredPair, bool], Hit]:
    """Makes hits with the aids that were asked for, and marks the search in those that ask."""
    plan = plan_search(corpus, marking) if marking else None
    aids = Search("", pinyin=request.pinyin, stress=request.stress)
    scope = SearchScope(corpus, corpus.languages(), plan.scope.side if plan else 0, aids)

    def shown(stored: StoredPair, is_marked: bool) -> Hit:
        view = scope.view(stored.pair)
        matches = [*plan.fetcher.find(view)] if plan and is_marked else []
        return make_hit(scope, MatchedPair(stored, view, matches, Tier.UNLINKED))

    return shown


def place_of(corpus: Corpus, request: ReadingRequest) -> tuple[Document, int]:
    if request.pair:
        if stored := pair_or_successor(corpus.store, request.pair):
            return stored.document, stored.position
        raise NotFoundError("The corpus holds no such pair. Its document may have been removed.")
    if not request.document:
        raise QueryError("Name a pair or a document to read.")
    return corpus.store.document(request.document), request.start
