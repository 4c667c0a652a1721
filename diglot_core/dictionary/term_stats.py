"""Counts of some headwords' forms and translations over the whole corpus.

A common word's counts are slow to get, so they are cached until the pairs with that word change.
"""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from diglot_core.index import fields
from diglot_core.index.engines.base import Engine, EngineRequest, Facet
from diglot_core.index.engines.query import Query, Terms
from diglot_core.index.fields import TranslationTerm

_CACHED_TERMS = 100_000
"""About 30 MB."""
_WORTH_KEEPING = 1000
"""Pairs. A rarer word is counted about as quickly as its cached counts are checked."""


class TermStats(NamedTuple):
    fingerprint: tuple[int, int]
    forms: dict[str, int]
    translations: dict[TranslationTerm, int]


_cache: LRUCache[tuple[Engine, int, tuple[str, ...], bool], TermStats] = LRUCache(
    _CACHED_TERMS, lambda stats: min(len(stats.forms) + len(stats.translations) + 10, _CACHED_TERMS)
)
_cache_lock = Lock()


class TermStatsReader:
    def __init__(
        self, engine: Engine, side: int, headwords: Iterable[str], *, with_forms: bool = True
    ) -> None:
        asked = tuple(sorted(headwords))
        self._engine, self._key = engine, (engine, side, asked, with_forms)
        prefixes = tuple(map(fields.prefix, asked))
        self.query: Query = Terms(fields.WORDS[side], (*asked, *map(fields.inside, asked)))
        """The pairs that have any of the headwords."""
        self.facets = (
            Facet(fields.FORMS[side], prefixes),
            Facet(fields.TRANSLATIONS[side], prefixes),
        )
        self._asked = self.facets if with_forms else self.facets[1:]

    def cached(self) -> TermStats:
        """May be out of date. The caller compares its fingerprint with a fresh reply's."""
        return self._from_cache() or self.read()

    def current(self) -> TermStats:
        if stats := self._from_cache():
            reply = self._engine.search(
                EngineRequest(Terms(fields.MARKS, ()), fingerprinted=self.query)
            )
            if reply.fingerprint == stats.fingerprint:
                return stats
        return self.read()

    def read(self) -> TermStats:
        request = EngineRequest(self.query, facets=self._asked, fingerprinted=self.query)
        reply = self._engine.search(request)
        forms, translations = [{}, *reply.facets][-2:]
        stats = TermStats(reply.fingerprint, forms, parse_terms(translations))
        with _cache_lock:
            if reply.total >= _WORTH_KEEPING:
                _cache[self._key] = stats
            else:
                _cache.pop(self._key, None)
        return stats

    def _from_cache(self) -> TermStats | None:
        with _cache_lock:
            return _cache.get(self._key)


def parse_terms(facet: dict[str, int]) -> dict[TranslationTerm, int]:
    return {TranslationTerm.parse(term): pairs for term, pairs in facet.items()}
