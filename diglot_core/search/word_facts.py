"""Adds what a reply tells of one word beside its translations: its form, phrases and grammar."""

import dataclasses

from msgspec.structs import replace

from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.glosses import glosses
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.languages.base import clip
from diglot_core.model.schemas import OtherHeadword, Places, Results, Search, TypedForm
from diglot_core.search.phrases import phrase_in_context, phrases_with
from diglot_core.search.planning import Plan, headwords_typed, place_query, text_query
from diglot_core.search.pronunciations import reading_query, reading_typed
from diglot_core.search.scope import SearchScope
from diglot_core.search.word_grammar import grammar_of


def with_word_facts(plan: Plan, results: Results) -> Results:
    scope = plan.scope
    is_known = results.total or scope.conditions or scope.wanted is not None
    if not (results.entry and headwords_typed(scope)):
        return results
    results = replace(
        results, typed=_typed_form(scope, results), other_headwords=_others(plan, results)
    )
    if not is_known:
        return results
    headword, version = (
        clip(scope.language.headword(results.entry)),
        version_of_entries(scope.corpus),
    )
    return replace(
        results,
        phrases=phrases_with(scope, version, headword),
        context_phrase=phrase_in_context(scope, version, headword),
        places=_count_places(plan, results.total) if plan.counts_places else None,
        grammar=grammar_of(scope, version, results.entry, next(iter(results.parts_of_speech), "")),
    )


def _typed_form(scope: SearchScope, results: Results) -> TypedForm | None:
    language, query = scope.language, scope.language.analyse(scope.search.q)
    form = next(query.form(token) for token in query.tokens if token.is_word)
    is_a_form = language.fold(results.entry) in headwords_typed(scope)
    if not is_a_form or language.fold(form) == language.fold(results.entry):
        return None
    return TypedForm(form, language.inflections(form, results.entry))


def _others(plan: Plan, results: Results) -> list[OtherHeadword]:
    scope, others, queries = plan.scope, results.headwords[1:], []
    if not others:
        return []
    filters = tuple(filter(None, [scope.conditions.documents]))
    for lemma in others:
        search = Search(lemma if plan.homophones else scope.search.q, headword=lemma)
        its = SearchScope(scope.corpus, scope.languages, scope.side, search)
        read = reading_query(its, replace(search, reading=reading_typed(plan.typed, lemma)))
        candidates = text_query(its, search.q)
        queries.append(AllOf((candidates, *filters, *filter(None, [read]))))
    counts = scope.corpus.engine.search(
        EngineRequest(Terms(fields.MARKS, ()), counts=queries)
    ).counts
    found = glosses(scope.corpus, scope.languages, scope.side, others)
    return [
        OtherHeadword(gloss.text, count, gloss.translations[0].text if gloss.translations else "")
        for gloss, count in zip(found, counts, strict=True)
    ]


def _count_places(plan: Plan, total: int) -> Places:
    scope = plan.scope
    others = dataclasses.replace(scope.conditions, place=None).queries
    counts = [AllOf((place_query(scope, "own"), *others))]
    if scope.search.place or scope.wanted is not None:  # then the total is not of all its pairs
        counts.append(AllOf((text_query(scope, scope.search.q), *others)))
    request = EngineRequest(Terms(fields.MARKS, ()), counts=counts)
    own, *whole = scope.corpus.engine.search(request).counts
    return Places(own, max(0, (whole[0] if whole else total) - own))
