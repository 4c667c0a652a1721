"""Answers a search, the same for the pages, the API and the command line."""

from functools import partial

from msgspec.structs import replace

from corpus.corpus import Corpus
from corpus.levels import Levels, levels_of
from corpus.lookup.changes import plan_search, with_changes
from corpus.lookup.grading import ease_order, with_levels
from corpus.lookup.neighbours import with_neighbours
from corpus.lookup.planning import Plan
from corpus.lookup.sorting import context_order, sorted_results
from corpus.lookup.words import WordLookup
from corpus.shapes import Results, Search

__all__ = ["Results", "Search", "look_up"]


def look_up(corpus: Corpus, search: Search) -> Results:
    planned, levels = plan_search(corpus, search), levels_of(corpus.store.database)
    results = _ordered(planned, levels)
    if planned.homophones:
        results = replace(results, headwords=planned.homophones, read_as=planned.scope.search.q)
    hits = with_neighbours(planned.scope, results.hits) if search.around else results.hits
    results = replace(results, hits=hits, is_plain=planned.is_plain)
    return with_levels(with_changes(results, planned), planned.scope, levels)


def _ordered(planned: Plan, levels: Levels) -> Results:
    match planned.scope.search.sort:
        case "best":
            return planned.lookup.results()
        case "easy":
            order = ease_order(planned.scope, levels)
            is_in_index = isinstance(planned.lookup, WordLookup)
            return planned.lookup.results() if is_in_index else sorted_results(planned, order)
        case side:
            return sorted_results(planned, partial(context_order, leftwards=side == "left"))
