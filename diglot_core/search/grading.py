"""Learners' levels in a search's results."""

from msgspec.structs import replace

from diglot_core.levels import Levels
from diglot_core.model.schemas import Results
from diglot_core.search.scope import SearchScope


def with_levels(results: Results, scope: SearchScope, levels: Levels) -> Results:
    if levels.covers(scope.language.tag):
        named = {headword: levels.name(headword, scope.language) for headword in results.headwords}
        results = replace(results, levels={word: name for word, name in named.items() if name})
    if levels.covers(scope.target.tag):
        graded = [replace(t, level=levels.name(t.text, scope.target)) for t in results.translations]
        results = replace(results, translations=graded)
    return results
