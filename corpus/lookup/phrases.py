"""Finds words in a row, each in any of its forms."""

import math
from itertools import product

from corpus.index import fields
from corpus.lookup.conditions import Pattern
from corpus.lookup.matches import find_runs, run_match
from corpus.lookup.scope import Scope
from corpus.query import AllOf, AnyOf, Phrase, Query, Terms
from corpus.types import Side

_MOST_SPELLINGS = 32


def phrase_pattern(scope: Scope, query: Side) -> Pattern:
    language, field = scope.language, fields.TEXT[scope.side]
    pattern = [set(map(fields.clip, keys)) for keys in language.unit_choices(query)]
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
