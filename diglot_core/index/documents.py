"""Turns stored pairs into columns, and those into index documents. No model is needed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from diglot_core.index import fields
from diglot_core.index.columns.arrays import Array, changes, distinct, numbering, numbers, owners
from diglot_core.index.columns.batches import PairBatch, WordCache
from diglot_core.index.columns.chunks import BEFORE_WHOLE, Chunk
from diglot_core.index.columns.terms import TranslationUses, as_terms
from diglot_core.index.combinations import government_terms, phrase_terms
from diglot_core.index.engines.base import IndexDocument
from diglot_core.index.sounds import tells_readings_apart
from diglot_core.languages import Languages
from diglot_core.languages.unspaced import BREAK
from diglot_core.model.pairs import SIDES
from diglot_core.store.packed_rows import PackedRow
from diglot_core.store.packing import unpack

_Fields = Mapping[str, Sequence[Sequence[str]]]
"""By field: each pair's terms, or its text."""


class BuiltBatch(NamedTuple):
    documents: list[IndexDocument]
    chunk: Chunk


class IndexDocumentBuilder:
    """Builds index documents, with a cache of recent words."""

    def __init__(self, languages: Languages, cache_size: int) -> None:
        self._cache = WordCache(languages, cache_size)

    def build(self, rows: Iterable[PackedRow]) -> BuiltBatch:
        """Skips hidden pairs."""
        unpacked = ((row, unpack(row.pair)) for row in rows)
        batch = PairBatch((each for each in unpacked if not each[1].is_hidden), self._cache)
        terms = {fields.MARKS: _marks(batch)}
        for side in SIDES:
            terms |= {**_words(batch, side), **_combinations(batch, side), **_text(batch, side)}
        grades, hashes = batch.arrays["pair.rank"].tolist(), batch.arrays["pair.hash"].tolist()
        documents = []
        for row, pair, grade, own_hash, *values in zip(
            batch.rows, batch.pairs, grades, hashes, *terms.values(), strict=True
        ):
            # Only the columns have the words of a sentence with no partner, so no entry finds it.
            own = dict(zip(terms, values, strict=True)) if pair.is_paired else {}
            own = own or {fields.MARKS: [fields.UNPAIRED]}
            own[fields.DOCUMENT] = [row.document_id]
            documents.append(IndexDocument.of(row.id, own_hash, grade, own))
        return BuiltBatch(documents, batch.chunk())


def _marks(batch: PairBatch) -> Sequence[Sequence[str]]:
    left, right = (own.count(own.each("size")).tolist() for own in batch.tokens)
    return [
        [fields.length(0, first), fields.length(1, second), *[fields.REPEAT] * row.is_repeat]
        for row, first, second in zip(batch.rows, left, right, strict=True)
    ]


def _words(batch: PairBatch, side: int) -> _Fields:
    tokens, size = batch.tokens[side], len(batch.pairs)
    pairs, types = tokens.pair[tokens.is_word], tokens.type[tokens.is_word]
    known = numbering("")
    of_type = numbers(known, [each.headword for each in tokens.types])
    inside = numbers(known, batch.strings[f"inside{side}"])[batch.arrays[f"part{side}.headword"]]
    uses, headwords = _translation_uses(batch, side, of_type, inside), list(known)
    # The three lists of words follow one another, and so the numbers of the later ones are shifted.
    words = [*headwords, *map(fields.translated, headwords), *map(fields.inside, headwords)]
    of_words = np.concatenate([of_type[types], len(known) + uses.headword, 2 * len(known) + inside])
    of_pairs = np.concatenate([pairs, uses.pair, owners(batch.arrays[f"pair.part{side}"])])
    has_headword = of_words % len(known) > 0
    examples, same = uses.distinct_terms()
    texts = batch.strings[f"text{side}"]
    terms = as_terms(headwords, texts, *(each[examples] for each in uses[1:]))
    return {
        fields.WORDS[side]: _lists(size, of_pairs[has_headword], of_words[has_headword], words),
        fields.TRANSLATIONS[side]: _lists(size, uses.pair, same, list(map(str, terms))),
    }


def _translation_uses(
    batch: PairBatch, side: int, of_type: Array, inside: Array
) -> TranslationUses:
    """Takes the numbers of the headwords of the types, and of the parts."""
    tokens, cores, arrays = batch.tokens[side], batch.cores[side], batch.arrays
    places = cores.here[cores.chosen]
    headwords = of_type[tokens.type[places]]
    rows = np.flatnonzero(changes(places) & (headwords > 0))
    uses = TranslationUses(
        np.concatenate([tokens.pair[places[rows]], owners(arrays[f"pair.part{side}"])]),
        np.concatenate([headwords[rows], inside]),
        *(
            np.concatenate([arrays[f"link{side}.{name}"][rows], arrays[f"part{side}.{name}"]])
            for name in ("text", "evidence")
        ),
    )
    texts = (each.rpartition(BEFORE_WHOLE)[0] for each in batch.strings[f"text{side}"])
    return uses.best(numbers(numbering(""), map(batch.languages[1 - side].fold, texts))[uses.text])


def _combinations(batch: PairBatch, side: int) -> _Fields:
    tokens = batch.tokens[side]
    if tokens.language.spaced:
        governed = map(government_terms, repeat(tokens.language), tokens.sides)
        return {
            fields.PHRASES[side]: phrase_terms(batch, side),
            fields.GOVERNMENT[side]: [*governed],
        }
    sounds, terms = batch.strings[f"sound{side}"], batch.arrays[f"reading{side}.term"]
    kept = np.fromiter(map(tells_readings_apart, sounds), bool)[terms]
    pairs = owners(batch.arrays[f"pair.reading{side}"])
    return {fields.SOUNDS[side]: _lists(len(batch.pairs), pairs[kept], terms[kept], sounds)}


def _text(batch: PairBatch, side: int) -> _Fields:
    tokens = batch.tokens[side]
    is_pause, units = tokens.each("is_pause") > 0, [each.units for each in tokens.types]
    if not tokens.language.spaced:  # only the first mark between two words counts
        places = np.flatnonzero(tokens.is_word | is_pause)
        words, pauses = np.cumsum(tokens.is_word), places[1:][tokens.is_word[places[:-1]]]
        before_edge = words[(tokens.first + tokens.sizes - 2)[tokens.pair[pauses]]]
        is_inner = (words[tokens.first - 1][tokens.pair[pauses]] < words[pauses]) & (
            words[pauses] < before_edge
        )
        is_pause &= np.bincount(pauses[is_inner], minlength=len(words)) > 0
    places = np.flatnonzero(tokens.is_word | is_pause)
    pairs, size = tokens.pair[places], len(batch.pairs)
    own = np.array(units, object)[tokens.type[places]]
    own[is_pause[places]] = fields.GAP if tokens.language.spaced else BREAK
    text = {fields.TEXT[side]: list(map(" ".join, _by_pair(size, pairs, own)))}
    if not tokens.language.spaced:
        unlinked = np.flatnonzero(batch.cores[side].of_token[places] == 0)
        sizes = tokens.each("size")[places[unlinked]].clip(min=1)
        gaps = [" ".join(fields.GAP * n) for n in range(sizes.max(initial=0) + 1)]
        own[unlinked] = np.array(gaps, object)[sizes]
        text[fields.LINKED_TEXT[side]] = list(map(" ".join, _by_pair(size, pairs, own)))
    return text


def _lists(size: int, pairs: Array, uses: Array, terms: Sequence[str]) -> list[list[str]]:
    """Each pair's terms, once each. Takes a pair's and a term's number for each use."""
    both = distinct(pairs << 32 | uses)
    return _by_pair(size, both >> 32, np.array(terms, object)[both & 0xFFFFFFFF])


def _by_pair(size: int, pairs: Array, strings: Array) -> list[list[str]]:
    listed, bounds = strings.tolist(), np.searchsorted(pairs, np.arange(size + 1)).tolist()
    return [listed[start:stop] for start, stop in pairwise(bounds)]
