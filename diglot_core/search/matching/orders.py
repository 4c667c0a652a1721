"""Puts hits in order. Each later key is computed only for the hits that may be on the page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from diglot_core.index.columns.arrays import NOTHING, Array, scrambled
from diglot_core.index.columns.chunks import split_id, token_type
from diglot_core.index.engines.base import GRADE_SHIFT
from diglot_core.languages import Language
from diglot_core.languages.collation import sort_key
from diglot_core.model.pairs import Tier
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.places import OFFSET, TOKEN_SHIFT, Origin, next_words

_Key = Callable[[Array], Array]
"""Gives some hits a number each, from 0 to below 2 ** 32."""
_WORDS_COMPARED, _BANDS_A_TIER = 5, 5


def best_keys(hits: HitSet, lifted: Mapping[Tier, Sequence[str]]) -> tuple[Array, Array]:
    """Each hit's band and rank. In a tier, lifted pairs lead and repeats come last."""
    columns, pairs, matches = hits.columns, hits.pairs, hits.matches
    if not len(pairs):
        return NOTHING, NOTHING
    tiers, heads = np.minimum.reduceat(hits.tiers, hits.firsts), columns["pair.head"][pairs]
    is_whole = np.logical_or.reduceat(
        matches.is_whole & (matches.origin != Origin.INSIDE), hits.firsts
    )
    bands = _BANDS_A_TIER * tiers + 1 + 2 * columns["pair.is_repeat"][pairs] + ~is_whole
    ranks = columns[f"pair.{hits.scope.rank_field}"][pairs] << GRADE_SHIFT | heads
    pinned = hits.scope.curated.pinned(hits.headwords)
    for number, tier in enumerate(Tier):
        for place, pair_id in enumerate(dict.fromkeys([*pinned, *lifted.get(tier, ())])):
            chosen = (heads == split_id(pair_id)[0]) & (tiers == number)
            bands[chosen], ranks[chosen] = _BANDS_A_TIER * number, place
    return bands, ranks


def best_first(bands: Array, ranks: Array, among: Array, start: int, stop: int) -> Array:
    return _ordered(among, [bands.take, *_halves(ranks.take)], start, stop)


def in_order(hits: HitSet, start: int, stop: int, lifted: Mapping[Tier, Sequence[str]]) -> Array:
    """The numbers of the hits from one place to another, in the order that the search asks for."""
    search, everything = hits.scope.search, np.arange(len(hits.pairs))
    if search.sort in ("best", "easy"):
        bands, ranks = best_keys(hits, lifted)
        if stop >= len(everything):
            return np.lexsort((ranks, bands))[start:]
        return best_first(bands, ranks, everything, start, stop)
    keys: list[_Key] = []
    if (way := search.sort.rstrip("23")) in ("left", "right"):
        distances = range(int(search.sort.removeprefix(way) or 1), _WORDS_COMPARED + 1)
        keys = [partial(_neighbour, hits, n, -1 if way == "left" else 1) for n in distances]
    elif search.sort == "match":
        keys = [partial(_word_of_match, hits, number) for number in range(_WORDS_COMPARED)]
    elif search.sort == "translation":
        keys = [partial(_translation, hits)]
    if search.sort in ("match", "translation"):
        keys.append(partial(_neighbour, hits, 1, 1))

    def shuffled(some: Array) -> Array:
        heads = hits.columns["pair.head"][hits.pairs[some]]
        return scrambled(scrambled(heads) + search.seed)

    return _ordered(everything, [*keys, *_halves(shuffled)], start, stop)


def _ordered(numbers: Array, keys: Sequence[_Key], start: int, stop: int) -> Array:
    size = min(stop, len(numbers)) - start
    if size <= 0:
        return NOTHING
    groups = np.zeros(len(numbers), np.int64)
    for key in keys:
        values = groups << 32 | key(numbers)
        low, high = np.sort(values)[[start, start + size - 1]]
        kept = (low <= values) & (values <= high)
        start -= int(np.count_nonzero(values < low))
        numbers, (different, groups) = numbers[kept], np.unique(values[kept], False, True)
        if len(different) == len(numbers):
            break
    return numbers.take(np.argsort(groups)[start : start + size])


def _halves(key: _Key) -> list[_Key]:
    return [lambda some: key(some) >> 32 & 0xFFFFFFFF, lambda some: key(some) & 0xFFFFFFFF]


def _neighbour(hits: HitSet, distance: int, step: int, some: Array) -> Array:
    """By a word beside the first match. The rest of a word that the match cuts counts as one."""
    columns, side, matches = hits.columns, hits.side, hits.matches[hits.firsts[some]]
    edge = matches.begin if step < 0 else matches.end
    places, offsets, is_cut = edge >> TOKEN_SHIFT, edge & OFFSET, ~matches.is_whole
    types = columns[f"token{side}.type"][places[is_cut]]
    outer = 0 if step < 0 else columns[f"type{side}.length"][types]
    is_cut[is_cut] = offsets[is_cut] != outer
    for number in range(distance):
        moving = ~is_cut | (number > 0)
        places[moving] = next_words(columns, side, places[moving], step)
    return _alphabetical(hits, places, offsets * (is_cut & (distance == 1)), step)


def _word_of_match(hits: HitSet, number: int, some: Array) -> Array:
    matches = hits.matches[hits.firsts[some]]
    places = np.where(matches.start + number < matches.stop, matches.start + number, -1)
    return _alphabetical(hits, places, np.zeros_like(places), 1)


def _alphabetical(hits: HitSet, places: Array, cuts: Array, step: int) -> Array:
    """Ranks the tokens, or what lies beyond a cut in them. No token, -1, comes first."""
    columns, side, language = hits.columns, hits.side, hits.scope.language
    hits.scan.budget.check(len(places))
    is_word, is_piece = (places >= 0) & (cuts == 0), (places >= 0) & (cuts > 0)
    ids, word = np.unique(columns.labels(f"token{side}", "word", places[is_word]), False, True)
    words = columns.table(f"token{side}.words").strings(ids)
    types = columns[f"token{side}.type"][places[is_piece]]
    pieces, piece = np.unique(types << TOKEN_SHIFT | cuts[is_piece], return_inverse=True)
    written = columns.table(f"type{side}").strings(pieces >> TOKEN_SHIFT)
    for each, cut in zip(written, (pieces & OFFSET).tolist(), strict=True):
        form = token_type(each)[0]
        words.append(language.fold(form[:cut] if step < 0 else form[cut:]))
    ranks, keys = _ranks(language, words) + 1, np.zeros(len(places), np.int64)
    keys[is_word], keys[is_piece] = ranks[word], ranks[len(ids) + piece]
    return keys


def _translation(hits: HitSet, some: Array) -> Array:
    """A first match with no link comes last."""
    translations, rows = hits.translations, hits.shown[hits.firsts[some]]
    ranks = _ranks(hits.scope.target, translations.keys)
    return np.where(translations.is_linked[rows], ranks[translations.key[rows]], len(ranks))


def _ranks(language: Language, words: Sequence[str]) -> Array:
    keys = list(map(sort_key(language), words))
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], np.int64)
