"""Step 5 of a search: makes the reply, with highlights, neighbours and learners' levels."""

import dataclasses
import math

from msgspec.structs import replace

from diglot_core.dictionary.curated import as_translations
from diglot_core.dictionary.parts_of_speech import fits_translations
from diglot_core.dictionary.senses import Senses
from diglot_core.index.engines.base import EngineRequest
from diglot_core.languages import Language
from diglot_core.levels import levels_of
from diglot_core.model.schemas import Changes, Results, SenseExample, Translation
from diglot_core.search.fetching import Fetched
from diglot_core.search.fetching.word import WordFetcher
from diglot_core.search.hits import make_hit
from diglot_core.search.neighbours import with_neighbours
from diglot_core.search.planning import Plan, headwords_typed, text_fetcher, with_change
from diglot_core.search.ranking import Page
from diglot_core.search.scope import SearchScope
from diglot_core.search.versions import with_versions
from diglot_core.store.edits.entries import key_of


def present(plan: Plan, fetched: Fetched, page: Page) -> Results:
    scope, search, language = plan.scope, plan.scope.search, plan.scope.language
    headwords = (
        list(dict.fromkeys([search.q, *plan.homophones])) if plan.homophones else fetched.headwords
    )
    levels = levels_of(scope.corpus.store.database)
    translations = as_translations(fetched.translations)
    if plan.is_plain:
        translations = _with_senses(translations, fetched.senses, scope.target)
    examples = fetched.examples if plan.is_plain else {}
    graded = {h: levels.name(h, language) for h in headwords if levels.covers(language.tag)}
    if graded and plan.is_plain and not _is_another_headword(scope, headwords):
        # A list may have what was typed, раньше, where the entry is of ранний.
        graded[headwords[0]] = levels.name(search.q.strip(), language) or graded[headwords[0]]
    hits = [make_hit(scope, pair) for pair in page.pairs]
    if not search.alone:
        hits = with_versions(scope, page.pairs, hits, fetched.all_translations)
    return Results(
        total=fetched.total,
        exact=True,
        too_many_translations=not fetched.are_all_listed,
        next=page.next,
        side=language.tag,
        headwords=headwords,
        parts_of_speech=[
            pos
            for pos in fetched.parts_of_speech
            if fits_translations(pos, translations, language, scope.target)
        ],
        forms=list(fetched.forms),
        translations=_annotated(plan, translations, headwords),
        hits=with_neighbours(scope, hits, search.around) if search.around else hits,
        sampled=fetched.is_sampled,
        read_as=search.q if plan.homophones else "",
        is_plain=plan.is_plain,
        entry=fetched.entry if plan.is_plain else "",
        usage=fetched.usage,
        levels={headword: name for headword, name in graded.items() if name},
        changes=_count_changes(scope) if plan.counts_changes else None,
        is_fitted=any(math.isfinite(each.fit) for each in fetched.translations.values()),
        sense_examples=[SenseExample(n, make_hit(scope, pair)) for n, pair in examples.items()],
    )


def _is_another_headword(scope: SearchScope, headwords: list[str]) -> bool:
    """Whether the query is the dictionary form of another word: вина, in the entry of вино."""
    language, typed = scope.language, scope.language.fold(scope.search.q.strip())
    lemmas = [*headwords[1:], *(reading.lemma for reading in language.readings(typed))]
    return " " not in typed and typed in map(language.fold, lemmas)


def _with_senses(
    translations: list[Translation], senses: Senses, target: Language
) -> list[Translation]:
    numbers = (senses.get(key_of(target, t.text)) for t in translations)
    return [replace(t, sense=n) if n else t for t, n in zip(translations, numbers, strict=True)]


def _annotated(
    plan: Plan, translations: list[Translation], headwords: list[str]
) -> list[Translation]:
    """Adds each translation's level, and in one language whether it is the headword itself."""
    scope, target = plan.scope, plan.scope.target
    if (levels := levels_of(scope.corpus.store.database)).covers(target.tag):
        translations = [replace(t, level=levels.name(t.text, target)) for t in translations]
    if scope.is_one_language and plan.is_plain:
        own = headwords_typed(scope) | set(map(scope.language.fold, headwords))
        translations = [replace(t, kept=target.fold(t.text) in own) for t in translations]
    return translations


def _count_changes(scope: SearchScope) -> Changes:
    whole = dataclasses.replace(scope, search=replace(scope.search, translation=""))
    scopes = (with_change(whole, change) for change in Changes.__struct_fields__)
    fetchers = (text_fetcher(each, each.search.q) for each in scopes)
    queries = (each.index_query() for each in fetchers if isinstance(each, WordFetcher))
    return Changes(*(scope.corpus.engine.search(EngineRequest(q)).total for q in queries))
