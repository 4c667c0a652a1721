"""What the whole corpus holds of some headwords: their forms, and how they are rendered.

A common word's survey is long, so it is kept for as long as the pairs with that word stay the same.
"""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from diglot_core.index import fields
from diglot_core.index.engines.base import Engine, EngineRequest, Facet
from diglot_core.index.engines.query import Query, Terms
from diglot_core.index.fields import TranslationTerm

_KEPT_TERMS = 100_000
"""In all: about 30 MB."""
_WORTH_KEEPING = 1000
"""Pairs. Fewer are counted about as quickly as they are checked."""


class TermStats(NamedTuple):
    fingerprint: tuple[int, int]
    forms: dict[str, int]
    translations: dict[TranslationTerm, int]


_kept: LRUCache[tuple[Engine, int, tuple[str, ...], bool], TermStats] = LRUCache(
    _KEPT_TERMS, lambda stats: min(len(stats.forms) + len(stats.translations) + 10, _KEPT_TERMS)
)
_keeping = Lock()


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

    def last(self) -> TermStats:
        """It may be out of date, which its fingerprint will show."""
        return self._remembered() or self.anew()

    def current(self) -> TermStats:
        if stats := self._remembered():
            reply = self._engine.search(
                EngineRequest(Terms(fields.MARKS, ()), fingerprinted=self.query)
            )
            if reply.fingerprint == stats.fingerprint:
                return stats
        return self.anew()

    def anew(self) -> TermStats:
        request = EngineRequest(self.query, facets=self._asked, fingerprinted=self.query)
        reply = self._engine.search(request)
        forms, translations = [{}, *reply.facets][-2:]
        stats = TermStats(reply.fingerprint, forms, parsed(translations))
        with _keeping:
            if reply.total >= _WORTH_KEEPING:
                _kept[self._key] = stats
            else:
                _kept.pop(self._key, None)
        return stats

    def _remembered(self) -> TermStats | None:
        with _keeping:
            return _kept.get(self._key)


def parsed(facet: dict[str, int]) -> dict[TranslationTerm, int]:
    return {TranslationTerm.parse(term): pairs for term, pairs in facet.items()}
