"""Hits in the order of the words beside the match, which no index keeps."""

from functools import partial
from heapq import nsmallest
from itertools import islice

from msgspec.structs import replace

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index.engines.base import SortKey
from diglot_core.model.schemas import Results
from diglot_core.search.paging import next_cursor, parse_cursor
from diglot_core.search.planning import Plan
from diglot_core.search.scan import MAX_CANDIDATES

_WORDS_COMPARED = 5


def sorted_results(planned: Plan) -> Results:
    """Only the best hits are sorted. If there are more, the results are not exact."""
    search, results = planned.scope.search, planned.lookup.results()
    best = islice(planned.lookup.every_hit(), min(results.total, MAX_CANDIDATES))
    after = parse_cursor(search.cursor)
    start = after.rank + 1 if after else 0
    order = partial(_context, leftwards=search.sort == "left")
    page = nsmallest(start + search.limit + 1, best, key=order)[start:]
    return replace(
        results,
        exact=results.exact and results.total <= MAX_CANDIDATES,
        next=next_cursor([SortKey(0, start + n) for n in range(len(page))], search.limit),
        hits=[planned.scope.hit(found) for found in page[: search.limit]],
    )


def _context(found: MatchedPair, *, leftwards: bool) -> list[str]:
    """The words beside the first match, nearest first, with what is left of a word it cuts."""
    side, fold = found.view.here, found.view.language.fold
    start, end = min((match.span for match in found.matches), default=(0, 0))
    words = (token for token in (side.tokens[::-1] if leftwards else side.tokens) if token.is_word)
    spans = (
        ((t.start, min(t.end, start)) for t in words if t.start < start)
        if leftwards
        else ((max(t.start, end), t.end) for t in words if t.end > end)
    )
    return [fold(side.text[first:last]) for first, last in islice(spans, _WORDS_COMPARED)]
