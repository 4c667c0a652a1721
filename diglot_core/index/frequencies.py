"""Approximate numbers of pairs, for planning queries and for telling common words from rare."""

from collections.abc import Iterable
from threading import Lock

from cachetools import TTLCache

from diglot_core.index import fields
from diglot_core.index.engines.base import Engine, EngineRequest

_COSTLY = 500
"""Pairs. Smaller counts are cheap, and so are always fresh."""
_cache: TTLCache[tuple[Engine, str, str], int] = TTLCache(50_000, 600)
_lock = Lock()


def pairs_with(engine: Engine, field: str, terms: Iterable[str]) -> dict[str, int]:
    """How many pairs have each term. A large count may be ten minutes old."""
    with _lock:
        counts = {term: _cache.get((engine, field, term), 0) for term in terms}
    if missing := [term for term, count in counts.items() if not count]:
        fresh = dict(zip(missing, engine.count_terms(field, missing), strict=True))
        with _lock:
            _cache.update({(engine, field, t): n for t, n in fresh.items() if n >= _COSTLY})
        counts |= fresh
    return counts


def all_pairs(engine: Engine) -> int:
    with _lock:
        count = _cache.get((engine, "", ""), 0)
    if not count and (count := engine.search(EngineRequest(fields.PAIRS)).total) >= _COSTLY:
        with _lock:
            _cache[engine, "", ""] = count
    return count
