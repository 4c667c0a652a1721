"""Learners' levels in a search's results."""

from msgspec.structs import replace

from corpus.levels import Levels
from corpus.lookup.scope import Scope
from corpus.shapes import Results


def with_levels(results: Results, scope: Scope, levels: Levels) -> Results:
    if levels.covers(scope.language.tag):
        named = {headword: levels.name(headword, scope.language) for headword in results.headwords}
        results = replace(results, levels={word: name for word, name in named.items() if name})
    if levels.covers(scope.target.tag):
        graded = [replace(t, level=levels.name(t.text, scope.target)) for t in results.translations]
        results = replace(results, translations=graded)
    return results
