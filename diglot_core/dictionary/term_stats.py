"""Counts of some headwords' forms and translations over the whole corpus.

They come from the columns, so a search server is not asked. A common word's counts are cached.
"""

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.columns.terms import HeadwordTerms
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import Query, Terms
from diglot_core.index.fields import TranslationTerm
from diglot_core.store.packed_rows import packed_rows
from diglot_core.store.packing import unpack

_CACHED_TERMS = 100_000
"""About 30 MB."""
_WORTH_KEEPING = 1000
"""Pairs. A rarer word is counted quickly enough."""


class TermStats(NamedTuple):
    fingerprint: tuple[int, int]
    forms: dict[str, int]
    translations: dict[TranslationTerm, int]
    checkpoint: str | None = None
    """The state of the columns that they were counted in."""


_Key = tuple[Corpus, int, str | tuple[str, ...]]
_cache: LRUCache[_Key, TermStats] = LRUCache(
    _CACHED_TERMS, lambda stats: min(len(stats.forms) + len(stats.translations) + 10, _CACHED_TERMS)
)
_cache_lock = Lock()


class TermStatsReader:
    def __init__(self, corpus: Corpus, side: int, headwords: Iterable[str]) -> None:
        self._corpus, self._side, self._asked = corpus, side, tuple(sorted(headwords))
        self._key, prefixes = (corpus, side, self._asked), tuple(map(fields.prefix, self._asked))
        words = *self._asked, *map(fields.inside, self._asked)
        self.query: Query = Terms(fields.WORDS[side], words)
        """The pairs that have any of the headwords."""
        self.facet = Facet(fields.TRANSLATIONS[side], prefixes)
        self._last: TermStats | None = None

    def cached(self) -> TermStats:
        """May be out of date. The caller compares its fingerprint with an engine's."""
        return self._last or _from_cache(self._key) or self.current()

    def current(self) -> TermStats:
        columns, stats = self._corpus.columns, self._last or _from_cache(self._key)
        checkpoint = columns.checkpoint()
        if not stats or stats.checkpoint != checkpoint:
            counted = HeadwordTerms(columns.snapshot(), self._side, self._asked)
            fingerprint = counted.fingerprint()
            if not stats or stats.fingerprint != fingerprint:
                terms = {term: n for own in counted.translations() for term, n in own.items()}
                stats = TermStats(fingerprint, counted.forms(), terms)
            _keep(self._key, stats := stats._replace(checkpoint=checkpoint), fingerprint[0])
        self._last = stats
        return stats

    def fitting(self, fingerprint: tuple[int, int]) -> TermStats:
        """The counts for an engine's state. The engine is asked if the columns lag behind it."""
        if (stats := self.current()).fingerprint == fingerprint:
            return stats
        request = EngineRequest(self.query, facets=[self.facet], fingerprinted=self.query)
        reply = self._corpus.engine.search(request)
        forms = HeadwordTerms(_caught_up(self._corpus), self._side, self._asked).forms()
        return TermStats(reply.fingerprint, forms, parse_terms(reply.facets[0]))


def _caught_up(corpus: Corpus) -> Snapshot:
    """The columns with the changes that they still lack, since the engine has no forms."""
    stale = corpus.index.pending_in_columns()
    rows = packed_rows(corpus.store.database, stale)
    shown = ((r, unpack(r.pair)) for r in rows if r.document_id not in corpus.hidden_documents)
    added = [(row, pair) for row, pair in shown if not pair.is_hidden]
    return corpus.columns.snapshot().with_changes(stale, added)


def terms_of(
    corpus: Corpus, side: int, headwords: Sequence[str]
) -> list[dict[TranslationTerm, int]]:
    """Each headword's translation terms, with their numbers of pairs."""
    checkpoint = corpus.columns.checkpoint()
    cached = {headword: _from_cache((corpus, side, headword)) for headword in headwords}
    known = {
        h: old.translations for h, old in cached.items() if old and old.checkpoint == checkpoint
    }
    if missing := [headword for headword in cached if headword not in known]:
        counted = HeadwordTerms(corpus.columns.snapshot(), side, missing).translations()
        for headword, terms in zip(missing, counted, strict=True):
            known[headword] = terms
            _keep(
                (corpus, side, headword),
                TermStats((0, 0), {}, terms, checkpoint),
                sum(terms.values()),
            )
    return [known[headword] for headword in headwords]


def _from_cache(key: _Key) -> TermStats | None:
    with _cache_lock:
        return _cache.get(key)


def _keep(key: _Key, stats: TermStats, pairs: int) -> None:
    with _cache_lock:
        if pairs >= _WORTH_KEEPING:
            _cache[key] = stats
        else:
            _cache.pop(key, None)


def parse_terms(facet: dict[str, int]) -> dict[TranslationTerm, int]:
    return {TranslationTerm.parse(term): pairs for term, pairs in facet.items()}
