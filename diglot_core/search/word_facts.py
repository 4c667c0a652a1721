"""Adds what a reply tells of one word beside its translations: phrases, places and grammar."""

import dataclasses

from msgspec.structs import replace

from diglot_core.dictionary.caching import version_of_entries
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.languages.base import clip
from diglot_core.model.schemas import Places, Results
from diglot_core.search.phrases import phrase_in_context, phrases_with
from diglot_core.search.planning import Plan, headwords_typed, place_query
from diglot_core.search.word_grammar import grammar_of


def with_word_facts(plan: Plan, results: Results) -> Results:
    scope = plan.scope
    is_known = results.total or scope.conditions or scope.wanted_translation
    if not (results.entry and is_known and headwords_typed(scope)):
        return results
    headword, version = clip(scope.language.fold(results.entry)), version_of_entries(scope.corpus)
    return replace(
        results,
        phrases=phrases_with(scope, version, headword),
        context_phrase=phrase_in_context(scope, version, headword),
        places=_count_places(plan, results.total) if plan.counts_places else None,
        grammar=grammar_of(scope, version, results.entry, next(iter(results.parts_of_speech), "")),
    )


def _count_places(plan: Plan, total: int) -> Places:
    scope = plan.scope
    others = dataclasses.replace(scope.conditions, place=None).queries
    counts = [AllOf((place_query(scope, "own"), *others))]
    if scope.search.place or scope.wanted_translation:  # then the total is not of all its pairs
        counts.append(AllOf((plan.fetcher.pattern().candidates, *others)))
    request = EngineRequest(Terms(fields.MARKS, ()), counts=counts)
    own, *whole = scope.corpus.engine.search(request).counts
    return Places(own, max(0, (whole[0] if whole else total) - own))
