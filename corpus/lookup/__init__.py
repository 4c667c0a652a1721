"""Answers a search, the same for the pages, the API and the command line."""

from msgspec.structs import replace

from corpus.corpus import Corpus
from corpus.lookup.neighbours import with_neighbours
from corpus.lookup.planning import plan
from corpus.lookup.sorting import sorted_results
from corpus.shapes import Results, Search

__all__ = ["Results", "Search", "look_up"]


def look_up(corpus: Corpus, search: Search) -> Results:
    planned = plan(corpus, search)
    results = planned.lookup.results() if search.sort == "best" else sorted_results(planned)
    if planned.homophones:
        results = replace(results, headwords=planned.homophones, read_as=planned.scope.search.q)
    hits = with_neighbours(planned.scope, results.hits) if search.around else results.hits
    return replace(results, hits=hits, is_plain=planned.is_plain)
