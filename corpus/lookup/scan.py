"""Searches that the index can only narrow down. The best candidates are checked one by one."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from corpus.dictionary.renderings import View
from corpus.engines.base import Place, Request
from corpus.index import fields
from corpus.index.entries import rendering_terms
from corpus.lookup import context
from corpus.lookup.matches import TIERS, Match, best_tier, make_hit, translation_key
from corpus.lookup.paging import next_cursor, parse_cursor
from corpus.lookup.scope import Scope, shown
from corpus.query import Query
from corpus.shapes import Results
from corpus.types import Span, StoredPair

MAX_CANDIDATES = 3000
_BANDS = 5
"""In a tier: what fits the context, whole words, matches inside words, and those two repeated."""

Finder = Callable[[View], Iterable[tuple[Span, range, bool]]]
"""Gives each match in a pair: its span, its tokens, and whether they are whole."""


class _Found(NamedTuple):
    place: Place
    """Its band is 1 for a repeated pair."""
    stored: StoredPair
    view: View
    matches: Sequence[Match]


def scan(scope: Scope, candidates: Query, find: Finder, headwords: list[str]) -> Results:
    search, wanted = scope.search, scope.wanted_translation
    reply = scope.corpus.engine.search(
        Request(candidates, bands=[fields.ORIGINALS], limit=MAX_CANDIDATES)
    )
    places = {pair_id: place for place, pair_id in reply.hits}
    found = []
    for stored in scope.corpus.store.pairs(list(places)):
        view = scope.view(stored.pair)
        matches = [_match(view, *run) for run in find(view)]
        found.append(_Found(places[stored.id], stored, view, matches))
    listed = scope.translations(Counter(term for f in found for term in _terms(f)))

    originals = [(f.stored.id, f.view, f.matches) for f in found if f.matches and not f.place.band]
    examples = originals[: context.EXAMPLES] if search.context.strip() else []
    leaders = context.lift(scope, examples, listed, lambda view: (run[1] for run in find(view)))

    ordered = []
    for (is_repeat, rank), stored, view, every_match in found:
        if matches := [match for match in every_match if wanted in (None, match.translation)]:
            tier, is_inside = best_tier(matches, listed), not any(m.is_whole for m in matches)
            place = Place(_BANDS * TIERS.index(tier) + 1 + 2 * is_repeat + is_inside, rank)
            if stored.id in leaders[tier]:
                place = Place(_BANDS * TIERS.index(tier), leaders[tier].index(stored.id))
            ordered.append(_Found(place, stored, view, matches))
    ordered.sort(key=lambda f: f.place)
    after = parse_cursor(search.cursor)
    rest = [f for f in ordered if after is None or f.place > after]
    return Results(
        total=len(ordered),
        exact=reply.total <= MAX_CANDIDATES,
        next=next_cursor([f.place for f in rest], search.limit),
        side=scope.language.tag,
        headwords=headwords,
        parts_of_speech=[],
        forms=[],
        translations=shown(listed),
        hits=[
            make_hit(
                f.stored, f.view, f.matches, TIERS[f.place.band // _BANDS], pinyin=search.pinyin
            )
            for f in rest[: search.limit]
        ],
        sampled=0 < len(examples) < len(originals),
    )


def _match(view: View, span: Span, tokens: range, is_whole: bool) -> Match:
    rendering = view.render(tokens)
    if rendering and not is_whole:
        rendering = rendering._replace(is_strong=False)  # it translates a longer word
    key = translation_key(view, rendering)
    return Match(span, tokens, is_whole, bool(rendering), rendering, key)


def _terms(found: _Found) -> list[fields.RenderingTerm]:
    renderings = (("", match.rendering) for match in found.matches if match.rendering)
    return rendering_terms(renderings, found.view.other_language)
