"""Puts hits in order. Each later key is computed only for the hits that may be on the page."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from diglot_core.index.columns.arrays import NOTHING, Array, distinct, narrowed, scrambled
from diglot_core.index.columns.chunks import split_id, token_type
from diglot_core.index.engines.base import GRADE_SHIFT
from diglot_core.languages import Language
from diglot_core.languages.collation import order_prefixes, sort_key
from diglot_core.model.pairs import Tier
from diglot_core.search.matching.budget import Budget
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.places import OFFSET, TOKEN_SHIFT, Origin, next_words

_Key = Callable[[Array], Array]
"""Gives some hits a number each, from 0 to below 2 ** 32."""
_Lifted = Mapping[Tier, Sequence[str]]
_WORDS_COMPARED, _BANDS_A_TIER = 5, 5
_BATCH = 40_000
"""Hits that are found again at once, when there are too many to keep."""


class _Tokens(NamedTuple):
    places: Array
    """-1 stands for no token, which comes first."""
    cuts: Array
    """Where it is not 0, only what lies beyond this offset counts."""
    step: int


_Words = Callable[[Array], _Tokens]
"""Gives some hits a token each."""


def best_keys(hits: HitBlock, lifted: _Lifted) -> tuple[Array, Array]:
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
    pinned = hits.scope.curated.pinned(hits.whole.headwords)
    for number, tier in enumerate(Tier):
        for place, pair_id in enumerate(dict.fromkeys([*pinned, *lifted.get(tier, ())])):
            chosen = (heads == split_id(pair_id)[0]) & (tiers == number)
            bands[chosen], ranks[chosen] = _BANDS_A_TIER * number, place
    return bands, ranks


def best_first(bands: Array, ranks: Array, among: Array, start: int, stop: int) -> Array:
    return _ordered(among, [bands.take, *_halves(ranks.take)], start, stop)


def in_order(
    hits: HitSet, start: int, stop: int, lifted: _Lifted
) -> Iterator[tuple[HitBlock, Array]]:
    """The hits from one place to another in the search's order, as blocks and numbers in them."""
    if hits.is_one_block or hits.scope.search.sort not in ("best", "easy"):
        block = hits.shortlist(lambda each: _first(each, stop, lifted))
        yield block, _in_order(block, start, stop, lifted)
        return
    pairs = _best_pairs(hits, stop, lifted)[start:]
    for at in range(0, len(pairs), _BATCH):
        some = pairs[at : at + _BATCH]
        block = hits.among(some, Budget())  # the time limit must not cut a download short
        yield block, block.pairs.searchsorted(some)


def _best_pairs(hits: HitSet, most: int, lifted: _Lifted) -> Array:
    """Bands and ranks compare across blocks, so they alone are kept of each hit."""
    by_band, ordered = defaultdict[int, list[tuple[Array, Array]]](list), [narrowed(NOTHING)]
    for block in hits.blocks():
        bands, ranks = best_keys(block, lifted)
        best = np.arange(len(bands))
        best = best_first(bands, ranks, best, 0, most) if most < len(best) else best
        for band in distinct(bands[best]).tolist():
            own = best[bands[best] == band]
            by_band[band].append((ranks[own], narrowed(block.first_pair + block.pairs[own])))
    for band in sorted(by_band):
        ranks, pairs = map(np.concatenate, zip(*by_band.pop(band), strict=True))
        ordered.append(pairs.take(np.argsort(ranks)))
    return np.concatenate(ordered)[:most]


def _first(hits: HitBlock, most: int, lifted: _Lifted) -> Array:
    size = len(hits.pairs)
    return _in_order(hits, 0, most, lifted) if most < size else np.arange(size)


def _in_order(hits: HitBlock, start: int, stop: int, lifted: _Lifted) -> Array:
    search, everything = hits.scope.search, np.arange(len(hits.pairs))
    if search.sort in ("best", "easy"):
        bands, ranks = best_keys(hits, lifted)
        if stop >= len(everything):
            return np.lexsort((ranks, bands))[start:]
        return best_first(bands, ranks, everything, start, stop)
    words: list[_Words] = []
    if (way := search.sort.rstrip("23")) in ("left", "right"):
        distances = range(int(search.sort.removeprefix(way) or 1), _WORDS_COMPARED + 1)
        words = [partial(_neighbour, hits, n, -1 if way == "left" else 1) for n in distances]
    elif search.sort == "match":
        words = [partial(_word_of_match, hits, number) for number in range(_WORDS_COMPARED)]
    if search.sort in ("match", "translation"):
        words.append(partial(_neighbour, hits, 1, 1))
    keys: list[_Key] = [partial(_translation, hits)] if search.sort == "translation" else []
    # The stored start of each word's key rules out most hits, and few whole keys have to be made.
    for each in words:
        keys += [*_halves(partial(_start_of_key, hits, each)), partial(_whole_key, hits, each)]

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


def _neighbour(hits: HitBlock, distance: int, step: int, some: Array) -> _Tokens:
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
    return _Tokens(places, offsets * (is_cut & (distance == 1)), step)


def _word_of_match(hits: HitBlock, number: int, some: Array) -> _Tokens:
    matches = hits.matches[hits.firsts[some]]
    places = np.where(matches.start + number < matches.stop, matches.start + number, -1)
    return _Tokens(places, np.zeros_like(places), 1)


def _start_of_key(hits: HitBlock, words: _Words, some: Array) -> Array:
    tokens, keys = words(some), np.zeros(len(some), np.int64)
    is_word, ids = _whole_words(hits, tokens)
    keys[is_word] = hits.columns[f"token{hits.side}.words.order"][ids]
    is_piece, pieces, piece = _pieces(hits, tokens)
    keys[is_piece] = order_prefixes(hits.scope.language, pieces)[piece]
    return keys


def _whole_key(hits: HitBlock, words: _Words, some: Array) -> Array:
    tokens, keys = words(some), np.zeros(len(some), np.int64)
    table = hits.columns.table(f"token{hits.side}.words")
    is_word, ids = _whole_words(hits, tokens)
    ids, word = table.groups(ids)
    is_piece, pieces, piece = _pieces(hits, tokens)
    ranks = _ranks(hits.scope.language, table.strings(ids) + pieces) + 1
    keys[is_word], keys[is_piece] = ranks[word], ranks[len(ids) + piece]
    return keys


def _whole_words(hits: HitBlock, tokens: _Tokens) -> tuple[Array, Array]:
    """A mask of the tokens that are not cut, and the numbers of their forms."""
    hits.scan.budget.check(len(tokens.places))
    is_word = (tokens.places >= 0) & (tokens.cuts == 0)
    return is_word, hits.columns.values(f"token{hits.side}", "word", tokens.places[is_word])


def _pieces(hits: HitBlock, tokens: _Tokens) -> tuple[Array, list[str], Array]:
    """A mask of the tokens that are cut, the folded pieces, and which of them each token leaves."""
    is_piece, texts = (tokens.places >= 0) & (tokens.cuts > 0), []
    types = hits.columns[f"token{hits.side}.type"][tokens.places[is_piece]]
    pieces, piece = np.unique(types << TOKEN_SHIFT | tokens.cuts[is_piece], return_inverse=True)
    written = hits.columns.table(f"type{hits.side}").strings(pieces >> TOKEN_SHIFT)
    for each, cut in zip(written, (pieces & OFFSET).tolist(), strict=True):
        form = token_type(each)[0]
        texts.append(hits.scope.language.fold(form[:cut] if tokens.step < 0 else form[cut:]))
    return is_piece, texts, piece


def _translation(hits: HitBlock, some: Array) -> Array:
    """A first match with no link comes last."""
    translations, rows = hits.translations, hits.shown[hits.firsts[some]]
    ranks = _ranks(hits.scope.target, translations.keys)
    return np.where(translations.is_linked[rows], ranks[translations.key[rows]], len(ranks))


def _ranks(language: Language, words: Sequence[str]) -> Array:
    keys = list(map(sort_key(language), words))
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], np.int64)
