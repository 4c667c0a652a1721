"""What a corpus of one language adds to a search: was the word kept, replaced or dropped?"""

import dataclasses

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.index.engines.base import EngineRequest
from diglot_core.languages.sides import original_side
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Changes, Results, Search
from diglot_core.search.conditions import LinkTest
from diglot_core.search.planning import Plan, plan
from diglot_core.search.scope import SearchScope
from diglot_core.search.words import WordLookup


def plan_search(corpus: Corpus, search: Search) -> Plan:
    """With no side named, the originals are searched, unless only the simple texts can match."""
    langs = corpus.langs()
    original = original_side(langs)
    if original is None or search.side.strip():
        planned = plan(corpus, search)
    else:
        plans = [plan(corpus, replace(search, side=langs[n])) for n in (original, 1 - original)]
        planned = next(filter(_has_candidates, plans), plans[0])
    if search.change and (original is None or not _is_one_word(planned)):
        raise QueryError("Only one word in a corpus of one language is kept, replaced or dropped.")
    return _narrowed(planned, search.change) if search.change else planned


def with_changes(results: Results, planned: Plan) -> Results:
    scope = planned.scope
    if original_side((scope.language.tag, scope.target.tag)) is None or not planned.is_plain:
        return results
    own = _own_keys(scope) | set(map(scope.language.fold, results.headwords))
    marked = [replace(t, kept=scope.target.fold(t.text) in own) for t in results.translations]
    if not _is_one_word(planned):
        return replace(results, translations=marked)
    whole = planned._replace(
        scope=dataclasses.replace(scope, search=replace(scope.search, translation=""))
    )
    queries = (_narrowed(whole, name).lookup.index_query() for name in Changes.__struct_fields__)
    counts = (scope.corpus.engine.search(EngineRequest(query)).total for query in queries if query)
    return replace(results, translations=marked, changes=Changes(*counts))


def _has_candidates(planned: Plan) -> bool:
    return bool(
        planned.scope.corpus.engine.search(EngineRequest(planned.lookup.pattern().candidates)).total
    )


def _is_one_word(planned: Plan) -> bool:
    return planned.is_plain and isinstance(planned.lookup, WordLookup)


def _own_keys(scope: SearchScope) -> set[str]:
    """The headwords that a query of one word can be."""
    query = scope.language.analyse(scope.search.q)
    words = [token for token in query.tokens if token.is_word]
    return set(scope.language.headwords(query, words[0])) if len(words) == 1 else set()


def _narrowed(planned: Plan, change: str) -> Plan:
    own = _own_keys(planned.scope) | {planned.scope.language.fold(planned.scope.search.headword)}
    test = {
        "kept": LinkTest(own.__contains__, is_negated=False),
        "replaced": LinkTest(lambda key: key not in own, is_negated=False),
        "dropped": LinkTest(None, is_negated=True),
    }[change]
    conditions = dataclasses.replace(planned.scope.conditions, link=test)
    scope = dataclasses.replace(planned.scope, conditions=conditions)
    query = scope.language.analyse(scope.search.q)
    word = next(token for token in query.tokens if token.is_word)
    return planned._replace(scope=scope, lookup=WordLookup(scope, query, word))
