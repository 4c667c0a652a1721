"""Streams hits as plain text, for exports. It reads no links, and mostly not even the store."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diglot_core.dictionary.matches import TIERS, MatchedPair, merge_spans
from diglot_core.index.columns.arrays import Array, firsts, ranges
from diglot_core.index.columns.chunks import stamp_of
from diglot_core.index.columns.texts import read_texts, token_starts
from diglot_core.model.pairs import Document, Span, Tier
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.loading import load, places_in_pairs, span_of
from diglot_core.search.matching.places import OFFSET, TOKEN_SHIFT
from diglot_core.store.packing import unpack_texts
from diglot_core.system.pacing import checkpoint, expect_pairs

_BATCH = 2000


class HitText(NamedTuple):
    id: str
    document: Document
    position: int
    texts: tuple[str, str]
    """That of the side which was searched comes first."""
    spans: list[Span]
    translations: list[str]
    """One for each match, and empty if it has none."""
    tier: Tier

    @classmethod
    def of(cls, found: MatchedPair) -> "HitText":
        stored, view, matches, tier = found
        listed = [each.text for match in matches if (each := match.listed_translation)]
        texts = view.here.text, view.there.text
        return cls(stored.id, stored.document, stored.position, texts, found.spans[0], listed, tier)


def load_texts(hits: HitBlock, numbers: Array) -> Iterator[HitText]:
    if not hits.translations.is_named:
        yield from map(HitText.of, load(hits, numbers))
        return
    expect_pairs(len(numbers))
    reader = _TextReader(hits)
    for start in range(0, len(numbers), _BATCH):
        checkpoint()
        yield from reader.read(numbers[start : start + _BATCH])


class _Matches(NamedTuple):
    """Some hits' matches."""

    rows: Array
    """Among all the matches."""
    shares: list[slice]
    """Each hit's, among these."""
    translations: list[list[str]]
    tiers: list[Tier]


class _TextReader:
    def __init__(self, hits: HitBlock) -> None:
        self._hits, self._columns, self._store = hits, hits.columns, hits.scope.corpus.store
        found = hits.translations
        texts = np.array([text for text, _ in found.texts], object)
        self._translations = texts[(found.text * found.is_counted)[hits.shown]]
        self._sizes = np.diff(hits.firsts, append=len(hits.shown))
        # An edit may move the pairs after it, which the columns do not follow.
        edited = self._store.edited_documents()
        known = {each.id: each for each in self._store.documents() if each.id not in edited}
        self._documents = list(map(known.get, self._columns.table("document").all_strings))
        self._is_unedited = np.array([each is not None for each in self._documents])

    def read(self, numbers: Array) -> Iterator[HitText]:
        columns, pairs = self._columns, self._hits.pairs[numbers]
        is_copied = columns["pair.is_plain"][pairs] > 0
        is_copied &= self._is_unedited[columns["pair.document"][pairs]]
        found = dict(self._from_columns(np.sort(numbers[is_copied])))
        found.update(self._from_store(numbers[~is_copied]))
        return filter(None, map(found.get, numbers.tolist()))

    def _matches(self, numbers: Array) -> _Matches:
        sizes = self._sizes[numbers]
        rows, starts = ranges(self._hits.firsts[numbers], sizes), firsts(sizes)
        shares = list(map(slice, starts.tolist(), (starts + sizes).tolist()))
        tiers = np.minimum.reduceat(self._hits.tiers[rows], starts).tolist()
        texts = self._translations[rows].tolist()
        return _Matches(rows, shares, [texts[own] for own in shares], [TIERS[n] for n in tiers])

    def _from_columns(self, numbers: Array) -> Iterator[tuple[int, HitText]]:
        """Takes hits in the order of the text."""
        if not len(numbers):
            return
        columns, side, pairs = self._columns, self._hits.side, self._hits.pairs[numbers]
        texts: list[tuple[str, str]] = []
        for number, _, own in columns["pair.head"].by_segment(pairs):
            sides = (read_texts(columns.parts[number], each, own) for each in (side, 1 - side))
            texts += zip(*sides, strict=True)
        rows, shares, translations, tiers = self._matches(numbers)
        matches = self._hits.matches[rows]
        first, last = matches.start, matches.end >> TOKEN_SHIFT
        begin = end = token_starts(columns, side, matches.pair, first)
        if (last > first).any():
            end = token_starts(columns, side, matches.pair, last)
        both = (begin + (matches.begin & OFFSET)).tolist(), (end + (matches.end & OFFSET)).tolist()
        spans = list(zip(*both, strict=True))
        fields = (
            columns.pair_ids(pairs),
            [self._documents[each] for each in columns["pair.document"][pairs].tolist()],
            columns["pair.position"][pairs].tolist(),
            texts,
            [_merged(spans[own]) for own in shares],
            translations,
            tiers,
        )
        yield from zip(numbers.tolist(), map(HitText._make, zip(*fields, strict=True)), strict=True)

    def _from_store(self, numbers: Array) -> Iterator[tuple[int, HitText]]:
        if not len(numbers):
            return
        columns, side, pairs = self._columns, self._hits.side, self._hits.pairs[numbers]
        rows, shares, translations, tiers = self._matches(numbers)
        places = places_in_pairs(columns, side, self._hits.matches[rows])
        by_id = {pair_id: n for n, pair_id in enumerate(columns.pair_ids(pairs))}
        stamps, listed = columns["pair.stamp"][pairs].tolist(), numbers.tolist()
        for stored in self._store.packed_pairs(list(by_id)):
            n, sides = by_id[stored.id], unpack_texts(stored.packed)
            if sides and stamp_of(sides) == stamps[n]:  # the columns may lag a moment
                spans = _merged([span_of(sides[side], place) for place in places[shares[n]]])
                where = stored.id, stored.document, stored.position
                texts = sides[side].text, sides[1 - side].text
                yield listed[n], HitText(*where, texts, spans, translations[n], tiers[n])


def _merged(spans: list[Span]) -> list[Span]:
    return merge_spans(spans) if len(spans) > 1 else spans
