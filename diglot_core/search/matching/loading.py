"""Reads the pairs of some hits from the store, and marks their matches."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from diglot_core.dictionary.matches import TIERS, Match, MatchedPair, merge_spans, run_match
from diglot_core.index.columns.arrays import Array, firsts, ranges
from diglot_core.index.columns.chunks import stamp_of
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Side, Span, StoredPair, Tier
from diglot_core.search.matching.finders import Pattern, Scan
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.places import OFFSET, TOKEN_SHIFT, MatchArrays, Origin, is_near
from diglot_core.store.packing import SideText, unpack_texts
from diglot_core.store.queries import PackedPair
from diglot_core.system.pacing import checkpoint, expect_pairs

_BATCH = 1000

_Place = tuple[int, int]
"""A match's begin and end, with its tokens numbered within their sentence."""


def load(hits: HitSet, numbers: Array, among: Array | None = None) -> Iterator[MatchedPair]:
    """Streams these hits. `among` is a mask of the `matches` to show."""
    expect_pairs(len(numbers))
    for start in range(0, len(numbers), _BATCH):
        yield from _load(hits, numbers[start : start + _BATCH], among)


class HitText(NamedTuple):
    """What a row of a table tells of a hit."""

    stored: PackedPair | StoredPair
    texts: tuple[str, str]
    """That of the side which was searched comes first."""
    spans: list[Span]
    translations: list[str]
    tier: Tier

    @classmethod
    def of(cls, found: MatchedPair) -> "HitText":
        stored, view, matches, tier = found
        listed = [each.text for match in matches if (each := match.listed_translation)]
        return cls(stored, (view.here.text, view.there.text), found.spans[0], listed, tier)


def load_texts(hits: HitSet, numbers: Array) -> Iterator[HitText]:
    """Streams these hits several times faster than `load`, since it reads no links."""
    if not hits.translations.is_named:
        yield from map(HitText.of, load(hits, numbers))
        return
    expect_pairs(len(numbers))
    texts = np.array([text for text, _ in hits.translations.texts], object)
    shown = texts[hits.translations.text * hits.translations.is_counted][hits.shown]
    sizes = np.diff(hits.firsts, append=len(shown))
    for start in range(0, len(numbers), _BATCH):
        checkpoint()
        some = numbers[start : start + _BATCH]
        yield from _load_texts(hits, some, sizes[some], shown)


def _load_texts(hits: HitSet, numbers: Array, sizes: Array, shown: Array) -> Iterator[HitText]:
    """Takes each hit's number of matches, and each of `matches`' translation."""
    columns, side, pairs = hits.columns, hits.side, hits.pairs[numbers]
    rows, starts = ranges(hits.firsts[numbers], sizes), firsts(sizes)
    places, translations = _places(columns, side, hits.matches[rows]), shown[rows].tolist()
    tiers = np.minimum.reduceat(hits.tiers[rows], starts)
    facts = np.array([starts, starts + sizes, tiers, columns["pair.stamp"][pairs]]).T.tolist()
    by_id = dict(zip(columns.pair_ids(pairs), facts, strict=True))
    for stored in hits.scope.corpus.store.packed_pairs(list(by_id)):
        start, stop, tier, stamp = by_id[stored.id]
        if (sides := unpack_texts(stored.packed)) and stamp_of(sides) == stamp:
            here, listed = sides[side], [text for text in translations[start:stop] if text]
            spans = [_span(here, place) for place in places[start:stop]]
            spans = merge_spans(spans) if len(spans) > 1 else spans
            yield HitText(stored, (here.text, sides[1 - side].text), spans, listed, TIERS[tier])


def find_in(pattern: Pattern, view: PairView) -> list[Match]:
    """The matches in one pair, which need not be in the corpus."""
    both = view.language, view.other_language
    columns = Snapshot.of_pair(view.pair, (both[view.side], both[view.other]))
    found = pattern.matches(Scan(columns), columns.live)
    places = zip(_places(columns, view.side, found), found.is_whole.tolist(), strict=True)
    return [run_match(view, *_locate(view.here, place), is_whole) for place, is_whole in places]


def _load(hits: HitSet, numbers: Array, among: Array | None) -> Iterator[MatchedPair]:
    columns, pairs, first = hits.columns, hits.pairs[numbers], hits.firsts[numbers]
    rows = np.sort(ranges(first, np.searchsorted(hits.matches.pair, pairs, "right") - first))
    rows = rows if among is None else rows[among[rows]]
    shown, own = hits.matches[rows], defaultdict(list)
    places = _places(columns, hits.side, shown)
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


def _named_words(hits: HitSet, shown: MatchArrays) -> dict[int, list[tuple[int, _Place]]]:
    named = defaultdict(list)
    for (pattern, distance, way), everywhere in hits.extras:
        found = everywhere[np.isin(everywhere.pair, shown.pair)]
        if distance:
            found = found[is_near(hits.columns, hits.side, found, shown, distance, -way)]
        places = _places(hits.columns, pattern.side, found)
        for pair, place in zip(found.pair.tolist(), places, strict=True):
            named[pair].append((pattern.side, place))
    return named


def _match(hits: HitSet, view: PairView, row: int, place: _Place) -> Match:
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


def _places(columns: Snapshot, side: int, matches: MatchArrays) -> list[_Place]:
    first = (columns[f"pair.token{side}.first"][matches.pair] + 1) << TOKEN_SHIFT
    return list(zip((matches.begin - first).tolist(), (matches.end - first).tolist(), strict=True))


def _span(side: Side | SideText, place: _Place) -> Span:
    (begin, end), tokens = place, side.tokens
    first, last = tokens[begin >> TOKEN_SHIFT], tokens[end >> TOKEN_SHIFT]
    return first.start + (begin & OFFSET), last.start + (end & OFFSET)


def _locate(side: Side, place: _Place) -> tuple[Span, range]:
    return _span(side, place), range(place[0] >> TOKEN_SHIFT, (place[1] >> TOKEN_SHIFT) + 1)
