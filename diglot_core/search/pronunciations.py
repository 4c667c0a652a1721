"""Divides the entry of a word that is pronounced in several ways: 长, or за́мок and замо́к."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.caching import version_of_entries
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.dictionary.term_stats import parse_terms, terms_of
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.index.sounds import character_term, word_term
from diglot_core.languages import Language
from diglot_core.languages.base import Partners, untranslated
from diglot_core.languages.chinese.polyphones import reading_in, readings_of, usual
from diglot_core.languages.chinese.typed_pinyin import has_pinyin, parse_pinyin
from diglot_core.languages.russian import stress
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Side
from diglot_core.model.schemas import Pronunciation, Results, Search
from diglot_core.query import head_text
from diglot_core.search.scope import SearchScope


def chosen_reading(language: Language, search: Search) -> str:
    """The reading that the examples are narrowed to, if any.

    A pasted sentence chooses one only if it is not the usual one, which may be a mere default.
    """
    character, readings = _polyphone(language, search)
    if asked := search.reading.strip():
        typed = parse_pinyin(asked)
        fitting = [each for each in readings if typed and typed.is_syllable(each)]
        if not fitting:
            raise QueryError("“%(reading)s” is not one of this word's readings.", reading=asked)
        return asked if asked in fitting else fitting[0]
    in_context = _in_context(language, search)
    return in_context if in_context and in_context != usual(character) else ""


def reading_typed(pinyin: str, word: str) -> str:
    """The one reading of a character that was typed: háng is one of 行, but hao fits both of 好."""
    typed, readings = parse_pinyin(pinyin), readings_of(word) if len(word) == 1 else ()
    fitting = [each for each in readings if typed and typed.is_syllable(each)]
    return fitting[0] if len(fitting) == 1 else ""


def reading_query(scope: SearchScope, search: Search) -> Terms | None:
    reading = chosen_reading(scope.language, search)
    return _read_as(scope.side, _polyphone(scope.language, search)[0], reading) if reading else None


def in_chosen_reading(scope: SearchScope, found: MatchedPair) -> MatchedPair:
    """Drops the matches that are read otherwise, in a pair that has the character twice."""
    if not scope.conditions.reading or len(found.matches) < 2:
        return found
    language, view = scope.language, found.view
    character, reading = (
        _polyphone(language, scope.search)[0],
        chosen_reading(language, scope.search),
    )
    read = dict(_uses(language, view.here, character, partial(view.pair.partners, view.side)))
    matches = [match for match in found.matches if read.get(match.span[0]) == reading]
    return found._replace(matches=matches or found.matches)


def with_readings(scope: SearchScope, results: Results) -> Results:
    """Adds the readings that the corpus has, and says which one each translation belongs to."""
    language, search = scope.language, scope.search
    character, readings = _polyphone(language, search)
    if stress.has_homograph(results.entry):
        marks = (stress.by_meaning(results.entry, each.text) for each in results.translations)
        marked = [replace(t, reading=m) for t, m in zip(results.translations, marks, strict=True)]
        return replace(results, translations=marked)
    if not (readings and results.is_plain):
        return results
    chosen = chosen_reading(language, search)
    others = dataclasses.replace(scope.conditions, reading=None).queries
    queries = [AllOf((_read_as(scope.side, character, each), *others)) for each in readings]
    counts = scope.corpus.engine.search(
        EngineRequest(Terms(fields.MARKS, ()), counts=queries)
    ).counts
    found = [(each, n) for each, n in zip(readings, counts, strict=True) if n or each == chosen]
    found.sort(key=lambda item: -item[1])
    if len(found) < 2:
        return replace(results, reading=found[0][0] if found else "")
    by_key = _of_translations(scope.corpus, version_of_entries(scope.corpus), scope.side, character)
    keys = (scope.target.fold(each.text) for each in results.translations)
    translations = [
        replace(each, reading=by_key.get(key, ""))
        for each, key in zip(results.translations, keys, strict=True)
    ]
    return replace(
        results,
        reading=chosen or _in_context(language, search),
        readings=[Pronunciation(text, count, text == chosen) for text, count in found],
        translations=[t for t in translations if not chosen or t.reading in (chosen, "")],
    )


def _polyphone(language: Language, search: Search) -> tuple[str, tuple[str, ...]]:
    """The query as a character, with its readings if it has several."""
    character = language.fold(head_text(search.q))
    is_character = len(character) == 1 and has_pinyin(language)
    return character, readings_of(character) if is_character else ()


def _read_as(side: int, character: str, reading: str) -> Terms:
    return Terms(fields.SOUNDS[side], (character_term(character, reading),))


def _in_context(language: Language, search: Search) -> str:
    character, readings = _polyphone(language, search)
    if not (readings and search.context.strip()):
        return ""
    uses = list(_uses(language, language.analyse(search.context), character))
    return next((reading for at, reading in uses if at >= search.at), uses[0][1] if uses else "")


def _uses(
    language: Language, side: Side, character: str, partners: Partners = untranslated
) -> Iterator[tuple[int, str]]:
    """The offset and reading of each use of a character."""
    for number, token in enumerate(side.tokens):
        if character in (word := language.fold(token.lemma)):
            read = language.syllables(side.tokens, number, partners(number))
            for own, (at, _), syllable in zip(
                word, language.places(side, token), read, strict=False
            ):
                if own == character:
                    yield at, reading_in(character, syllable)


@lru_cache(256)
def _of_translations(corpus: Corpus, _version: str, side: int, character: str) -> dict[str, str]:
    """By folded translation: the reading of most of its pairs.

    Only the rarer readings are counted, which is quick. The rest of the pairs have the commonest.
    """
    engine, fold = corpus.engine, corpus.languages()[1 - side].fold
    facet = Facet(fields.TRANSLATIONS[side], (fields.prefix(character),))
    own = {
        r: Terms(fields.SOUNDS[side], (word_term(character, [r]),)) for r in readings_of(character)
    }
    counts = engine.search(EngineRequest(Terms(fields.MARKS, ()), counts=[*own.values()])).counts
    commonest, *rarer = Counter(dict(zip(own, counts, strict=True))).most_common()
    totals: Counter[str] = Counter()
    for term, pairs in terms_of(corpus, side, [character])[0].items():
        totals[fold(term.translation)] += pairs
    readings = dict.fromkeys(totals, commonest[0])
    for reading in (reading for reading, count in reversed(rarer) if count):
        found: Counter[str] = Counter()
        reply = engine.search(EngineRequest(own[reading], facets=[facet]))
        for term, pairs in parse_terms(reply.facets[0]).items():
            found[fold(term.translation)] += pairs
        readings |= {key: reading for key, pairs in found.items() if 2 * pairs > totals[key]}
    return readings
