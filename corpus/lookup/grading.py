"""Learners' levels in a search's results."""

from collections.abc import Callable

from msgspec.structs import replace

from corpus.errors import QueryError
from corpus.levels import Levels
from corpus.lookup.matches import Found
from corpus.lookup.scope import Scope
from corpus.shapes import Results
from corpus.types import Tier

_TIERS = list(Tier)


def with_levels(results: Results, scope: Scope, levels: Levels) -> Results:
    if levels.covers(scope.language.tag):
        named = {headword: levels.name(headword, scope.language) for headword in results.headwords}
        results = replace(results, levels={word: name for word, name in named.items() if name})
    if levels.covers(scope.target.tag):
        graded = [replace(t, level=levels.name(t.text, scope.target)) for t in results.translations]
        results = replace(results, translations=graded)
    return results


def ease_order(scope: Scope, levels: Levels) -> Callable[[Found], tuple[int, int]]:
    """Sure before possible as ever, and in each tier the easier sentences first."""
    side = levels.graded_side((scope.languages[0].tag, scope.languages[1].tag), scope.side)
    if side is None:
        raise QueryError("Easier examples need a level list. Load one with `diglot levels FILE`.")
    return lambda found: (
        _TIERS.index(found.tier),
        levels.difficulty(found.stored.pair.sides[side], scope.languages[side]) or 0,
    )
