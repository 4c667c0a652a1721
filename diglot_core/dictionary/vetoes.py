"""Kinds of translation that look direct in every pair, and show their fault only all together."""

from collections import Counter

from diglot_core.dictionary.evidence import Uses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import NEIGHBOUR_MASKS, Clue

_PAIRS, _NEARLY_ALL, _MOST = 4, 0.8, 0.6
_UNALIKE = 50
_MINOR = 0.1


def is_vetoed(own: TranslationStats, best: TranslationStats, total: int, uses: Uses) -> bool:
    """`best` is the entry's most direct translation, and `total` the pairs of them all."""
    if own.count <= _MOST * total and _belongs_to_phrase(own, uses):
        return True
    return own is not best and (_is_bound(own, total) or _is_piece_of_name(own, best))


def _belongs_to_phrase(own: TranslationStats, uses: Uses) -> bool:
    """сеть is 媒体 only after социальная. 扳手 passes, since it translates nothing but ключ."""
    if own.count < _PAIRS or (own.count > _MOST * uses.linked and own.similarity >= _UNALIKE):
        return False
    neighbours = Counter[int]()
    for term, pairs in own.terms.items():
        for neighbour in filter(None, (term.clues & mask for mask in NEIGHBOUR_MASKS)):
            neighbours[neighbour] += pairs
    return max(neighbours.values(), default=0) >= _NEARLY_ALL * own.count


def _is_bound(own: TranslationStats, total: int) -> bool:
    """机 is only ever cut out of words such as 洗衣机."""
    is_part = all(term.clues & Clue.PART for term in own.terms)
    return is_part and len(own.key) == 1 and not own.key.isascii() and own.count < _MINOR * total


def _is_piece_of_name(own: TranslationStats, best: TranslationStats) -> bool:
    return own.key in best.key and all(term.clues & Clue.OF_NAME for term in own.terms)
