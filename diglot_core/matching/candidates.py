"""Asks the engine for the pairs that may be close to a sentence.

If at most d of a sentence's words are missing from a pair, then of any d + 1 groups of those words
the pair has one whole. Each group is led by a rare word, so the engine reads little of the index.
"""

from collections.abc import Sequence
from typing import NamedTuple

from diglot_core.index import fields
from diglot_core.index.engines.base import Engine, EngineRequest
from diglot_core.index.engines.query import AllOf, AnyOf, Query, Terms
from diglot_core.index.frequencies import all_pairs, pairs_with
from diglot_core.matching.scoring import LEAST_SCORE, SentenceScorer

CANDIDATES = 60
_BANDS = 100, 90, 80, 70
"""Pairs that may reach a higher score are fetched first."""


class _QueryWord(NamedTuple):
    share: float
    """Of all pairs, those that have it."""
    keys: tuple[str, ...]


def candidates(engine: Engine, side: int, scorer: SentenceScorer) -> list[str]:
    """The ids of up to CANDIDATES pairs, however large the corpus is."""
    keys = [tuple(sorted(map(fields.unit_term, own))) for own in scorer.keys.values()]
    if not keys:
        return []
    counts = pairs_with(engine, fields.TEXT[side], (key for own in keys for key in own))
    total = all_pairs(engine) + 1
    words = sorted(
        _QueryWord(min(1, sum(map(counts.__getitem__, own)) / total), own) for own in keys
    )
    *bands, loosest = (
        _reaching(score, words, len(scorer), side) for score in (*_BANDS, LEAST_SCORE)
    )
    query, distinct = AllOf((loosest, fields.ORIGINALS)), list(dict.fromkeys(bands))
    reply = engine.search(EngineRequest(query, bands=distinct, limit=CANDIDATES))
    return [pair_id for _, pair_id in reply.hits]


def _reaching(score: int, words: Sequence[_QueryWord], length: int, side: int) -> Query:
    """A condition that every pair with this score or more meets. `words` come rarest first."""
    missing = length * (100 - score) // 100
    lengths = range(length - missing, length * 100 // score + 1)
    sized = Terms(fields.MARKS, tuple(fields.length(side, each) for each in lengths))
    known = [word for word in words if word.share]
    groups = min(missing + 1 - (len(words) - len(known)), len(known))
    if groups <= 0:
        return AnyOf(())
    return AllOf((sized, _any_group(known, groups, fields.TEXT[side])))


def _any_group(words: Sequence[_QueryWord], count: int, field: str) -> Query:
    """Gives each word to the group that the most pairs would match by chance."""
    groups: list[list[Query]] = [[] for _ in range(count)]
    chances = [2.0] * count
    for word in words:
        weakest = chances.index(max(chances))
        groups[weakest].append(Terms(field, word.keys))
        chances[weakest] = min(chances[weakest], 1) * word.share
    return AnyOf(tuple(AllOf(tuple(group)) for group in groups))
