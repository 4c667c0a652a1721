"""Finds words in a row, each in any of its forms."""

import math
from itertools import product

from diglot_core.dictionary.matches import find_runs, run_match
from diglot_core.index import fields
from diglot_core.index.engines.query import AllOf, AnyOf, Phrase, Query, Terms
from diglot_core.languages.base import clip
from diglot_core.model.pairs import Side
from diglot_core.search.conditions import Pattern
from diglot_core.search.scope import SearchScope

_MOST_SPELLINGS = 32


def phrase_pattern(scope: SearchScope, query: Side, text: tuple[str, str] = fields.TEXT) -> Pattern:
    language, field = scope.language, text[scope.side]
    pattern = [set(map(clip, keys)) for keys in language.unit_choices(query)]
    choices = [tuple(sorted(map(fields.unit_term, keys))) for keys in pattern]
    candidates: Query = AllOf(tuple(Terms(field, terms) for terms in choices))
    if is_exact := math.prod(map(len, choices)) <= _MOST_SPELLINGS:
        phrases = AnyOf(tuple(Phrase(field, terms) for terms in product(*choices)))
        candidates = AllOf((candidates, phrases))
    return Pattern(
        scope.side,
        candidates,
        is_exact,
        lambda view: (run_match(view, *run) for run in find_runs(view, pattern)),
    )
