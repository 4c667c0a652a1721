"""Answers a search, the same for the pages, the API and the command line."""

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.levels import levels_of
from diglot_core.model.schemas import Results, Search
from diglot_core.search.changes import plan_search, with_changes
from diglot_core.search.grading import with_levels
from diglot_core.search.neighbours import with_neighbours
from diglot_core.search.sorting import sorted_results
from diglot_core.system.pacing import expect_pairs

__all__ = ["Results", "Search", "look_up"]


def look_up(corpus: Corpus, search: Search) -> Results:
    expect_pairs(search.limit)
    planned, levels = plan_search(corpus, search), levels_of(corpus.store.database)
    by_neighbours = search.sort in ("left", "right")
    results = sorted_results(planned) if by_neighbours else planned.lookup.results()
    if planned.homophones:
        results = replace(results, headwords=planned.homophones, read_as=planned.scope.search.q)
    hits = with_neighbours(planned.scope, results.hits) if search.around else results.hits
    entry = results.entry if planned.is_plain else ""
    results = replace(results, hits=hits, is_plain=planned.is_plain, entry=entry)
    return with_levels(with_changes(results, planned), planned.scope, levels)
