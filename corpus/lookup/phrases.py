"""Looks up words in a row, each in any of its forms."""

import math
from itertools import product

from corpus.index import fields
from corpus.lookup.matches import find_runs
from corpus.lookup.scan import scan
from corpus.lookup.scope import Scope
from corpus.query import AllOf, AnyOf, Phrase, Query, Terms
from corpus.shapes import Results
from corpus.types import Side

_MOST_SPELLINGS = 32


def look_up_phrase(scope: Scope, query: Side) -> Results:
    language, field = scope.language, fields.TEXT[scope.side]
    pattern = [
        {fields.clip(headword) for headword in language.headwords(query, query.tokens[unit.token])}
        if language.spaced
        else {fields.clip(unit.key)}
        for unit in language.units(query)
    ]
    choices = [tuple(sorted(map(fields.unit_term, keys))) for keys in pattern]
    candidates: Query = AllOf(tuple(Terms(field, terms) for terms in choices))
    if math.prod(map(len, choices)) <= _MOST_SPELLINGS:
        phrases = AnyOf(tuple(Phrase(field, terms) for terms in product(*choices)))
        candidates = AllOf((candidates, phrases))
    words = [token for token in query.tokens if token.is_word]
    headword = language.cite(query, words) if len(words) > 1 else words[0].lemma
    return scan(scope, candidates, lambda view: find_runs(view, pattern), [headword])
