"""Reads the pairs of some hits from the store, and marks their matches."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from diglot_core.dictionary.matches import TIERS, Match, MatchedPair, run_match
from diglot_core.index.columns.arrays import Array, ranges
from diglot_core.index.columns.chunks import stamp_of
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Side, Span
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.places import OFFSET, TOKEN_SHIFT, MatchArrays, Origin, is_near
from diglot_core.store.packing import SideText
from diglot_core.system.pacing import expect_pairs

_BATCH = 1000

_Place = tuple[int, int]
"""A match's begin and end, with its tokens numbered within their sentence."""


def load(hits: HitBlock, numbers: Array, among: Array | None = None) -> Iterator[MatchedPair]:
    """Streams these hits. `among` is a mask of the `matches` to show."""
    expect_pairs(len(numbers))
    for start in range(0, len(numbers), _BATCH):
        yield from _load(hits, numbers[start : start + _BATCH], among)


def find_in(pattern: Pattern, view: PairView) -> list[Match]:
    """The matches in one pair, which need not be in the corpus."""
    both = view.language, view.other_language
    columns = Snapshot.of_pair(view.pair, (both[view.side], both[view.other]))
    found = pattern.matches(Scan(columns), columns.live)
    places = zip(places_in_pairs(columns, view.side, found), found.is_whole.tolist(), strict=True)
    return [run_match(view, *_locate(view.here, place), is_whole) for place, is_whole in places]


def _load(hits: HitBlock, numbers: Array, among: Array | None) -> Iterator[MatchedPair]:
    columns, pairs, first = hits.columns, hits.pairs[numbers], hits.firsts[numbers]
    rows = np.sort(ranges(first, np.searchsorted(hits.matches.pair, pairs, "right") - first))
    rows = rows if among is None else rows[among[rows]]
    shown, own = hits.matches[rows], defaultdict(list)
    places = places_in_pairs(columns, hits.side, shown)
    for pair, row, place in zip(shown.pair.tolist(), rows.tolist(), places, strict=True):
        own[pair].append((row, place))
    named, stamps = _named_words(hits, shown), columns["pair.stamp"][pairs].tolist()
    by_id = dict(
        zip(columns.pair_ids(pairs), zip(pairs.tolist(), stamps, strict=True), strict=True)
    )
    for stored in (each.opened() for each in hits.scope.corpus.store.packed_pairs(list(by_id))):
        pair, stamp = by_id[stored.id]
        if (
            not stored.pair.is_hidden and stamp_of(stored.pair.sides) == stamp
        ):  # columns may lag a moment
            view, sides = hits.scope.view(stored.pair), stored.pair.sides
            also = tuple((side, _locate(sides[side], place)[0]) for side, place in named[pair])
            matches = [_match(hits, view, *each)._replace(named=also) for each in own[pair]]
            tier = TIERS[min(hits.tiers[row] for row, _ in own[pair])]
            yield MatchedPair(stored, view, matches, tier)


def _named_words(hits: HitBlock, shown: MatchArrays) -> dict[int, list[tuple[int, _Place]]]:
    named = defaultdict(list)
    for (pattern, distance, way), everywhere in hits.extras:
        found = everywhere[np.isin(everywhere.pair, shown.pair)]
        if distance:
            found = found[is_near(hits.columns, hits.side, found, shown, distance, -way)]
        places = places_in_pairs(hits.columns, pattern.side, found)
        for pair, place in zip(found.pair.tolist(), places, strict=True):
            named[pair].append((pattern.side, place))
    return named


def _match(hits: HitBlock, view: PairView, row: int, place: _Place) -> Match:
    translations, (span, tokens) = hits.translations, _locate(view.here, place)
    at, origin = hits.shown[row], hits.matches.origin[row]
    is_whole = bool(hits.matches.is_whole[row])
    if not translations.evidence[at]:
        return Match(span, tokens, is_whole, False, None, None, bool(translations.is_wrong[at]))
    match = run_match(view, span, tokens, is_whole)
    if origin == Origin.PART:
        own = (part.translation for part in view.parts() if part.span == span)
        match = match._replace(translation=next(own, None))
    if match.translation and translations.is_named:
        shown = replace(match.translation, text=translations.texts[translations.text[at]][0])
        match = match._replace(
            translation=shown, translation_key=translations.keys[translations.key[at]]
        )
    return match._replace(translation_key=None) if origin == Origin.INSIDE else match


def places_in_pairs(columns: Snapshot, side: int, matches: MatchArrays) -> list[_Place]:
    first = (columns[f"pair.token{side}.first"][matches.pair] + 1) << TOKEN_SHIFT
    return list(zip((matches.begin - first).tolist(), (matches.end - first).tolist(), strict=True))


def span_of(side: Side | SideText, place: _Place) -> Span:
    (begin, end), tokens = place, side.tokens
    first, last = tokens[begin >> TOKEN_SHIFT], tokens[end >> TOKEN_SHIFT]
    return first.start + (begin & OFFSET), last.start + (end & OFFSET)


def _locate(side: Side, place: _Place) -> tuple[Span, range]:
    return span_of(side, place), range(place[0] >> TOKEN_SHIFT, (place[1] >> TOKEN_SHIFT) + 1)
