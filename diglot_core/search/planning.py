"""Chooses how a search is answered: by the index alone, wherever it can be."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

from msgspec import structs

from diglot_core import query
from diglot_core.corpus import Corpus
from diglot_core.dictionary.matches import MatchedPair
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import Query
from diglot_core.languages import Language, Languages
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Results, Search
from diglot_core.query.tree import AttributeTest, LinkCondition, PlainText, QueryPart, Value
from diglot_core.query.values import matcher
from diglot_core.search.conditions import Companion, Conditions, LinkTest, Pattern
from diglot_core.search.filters import document_filter
from diglot_core.search.phrases import phrase_pattern
from diglot_core.search.pinyin_input import read_pinyin
from diglot_core.search.scan import Scan
from diglot_core.search.scope import SearchScope
from diglot_core.search.tokens import token_pattern
from diglot_core.search.words import WordLookup
from diglot_core.search.wylie_input import read_wylie


class Lookup(Protocol):
    def results(self) -> Results: ...

    def every_hit(self) -> Iterator[MatchedPair]:
        """With no cap, in flat memory."""

    def index_query(self) -> Query | None:
        """One that finds exactly the hits, if there is one."""

    def pattern(self) -> Pattern:
        """Its matches, whatever the conditions."""


class Plan(NamedTuple):
    scope: SearchScope
    lookup: Lookup
    is_plain: bool
    homophones: list[str]
    """If the query was read as pinyin or Wylie."""


def plan(corpus: Corpus, search: Search) -> Plan:
    languages = corpus.languages()

    def as_typed(typed: Search) -> Results:
        return _plan(corpus, languages, typed).lookup.results()

    wylie = read_wylie(languages, search, as_typed)
    search, homophones = wylie or read_pinyin(corpus, languages, search, as_typed)
    return _plan(corpus, languages, search)._replace(homophones=homophones)


def _plan(corpus: Corpus, languages: Languages, search: Search) -> Plan:
    asked = query.parse(search.q, search.mode)
    sides = possible_sides(asked.head.words, search.side, languages)
    if len(sides) > 1:  # a Latin name is on the side of the words that it must be near
        near = " ".join(part.words for part in asked.others if part.distance)
        sides = possible_sides(near, "", languages)
    # Chosen by the query alone, so that no filter or page moves the search to the other side.
    bare = [SearchScope(corpus, languages, side, Search(search.q)) for side in sides]
    first = max(bare, key=lambda s: _candidates(s, asked.head)) if len(bare) > 1 else bare[0]
    conditions = Conditions(
        document_filter(corpus, search),
        tuple(_companion(first, part) for part in asked.others),
        _link_test(asked.linked, first.target) if asked.linked else None,
    )
    scope = replace(first, search=search, conditions=conditions)
    lookup = _lookup(scope, asked.head)
    if conditions.unchecked and isinstance(lookup, WordLookup):
        lookup = Scan(scope, lookup.pattern(), asked.head.words)
    return Plan(scope, lookup, asked.is_plain, [])


def _candidates(scope: SearchScope, part: QueryPart) -> int:
    return scope.corpus.engine.search(
        EngineRequest(_lookup(scope, part).pattern().candidates)
    ).total


def _lookup(scope: SearchScope, part: QueryPart) -> Lookup:
    language, node = scope.language, part.node
    if isinstance(node, PlainText):
        return text_lookup(scope, node.text)
    lemma = (
        node.value.literal
        if isinstance(node, AttributeTest) and node.attribute == "lemma"
        else None
    )
    if lemma and lemma.isalpha() and language.spaced:
        picked = structs.replace(scope.search, headword=scope.search.headword or lemma)
        return text_lookup(replace(scope, search=picked), lemma)
    return Scan(scope, token_pattern(part, scope.side, language), scope.search.q)


def text_lookup(scope: SearchScope, text: str) -> Lookup:
    query = scope.language.analyse(text)
    words = [token for token in query.tokens if token.is_word]
    if not words:
        raise QueryError("The query holds no word to look up.")
    if len(words) == 1:
        lookup = WordLookup(scope, query, words[0])
        # A Chinese word that the segmenter never set apart may still be in the text.
        if scope.language.spaced or lookup.is_headword:
            return lookup
    headword = scope.language.cite(query, words) if len(words) > 1 else words[0].lemma
    return Scan(scope, phrase_pattern(scope, query), headword)


def _companion(head: SearchScope, part: QueryPart) -> Companion:
    """Where its letters do not tell its side, a word that need not be near is on the other."""
    sides = possible_sides(part.words, part.side, head.languages)
    side = head.side if part.distance else 1 - head.side
    if side not in sides and part.distance:
        raise QueryError("Only words of one language can be near each other. Use & for ~.")
    scope = replace(head, side=side if side in sides else sides[0])
    return Companion(_lookup(scope, part).pattern(), part.distance)


def _link_test(linked: LinkCondition, target: Language) -> LinkTest:
    if linked.translations is None:
        return LinkTest(None, linked.is_negated)
    tests = [_translation_test(value, target) for value in linked.translations]
    return LinkTest(lambda key: any(test(key) for test in tests), linked.is_negated)


def _translation_test(value: Value, target: Language) -> Callable[[str], bool]:
    """A translation is listed in its dictionary form, and may be asked for in any."""
    if value.literal is None:
        return matcher(value, target.fold)
    query = target.analyse(value.literal)
    words = [token for token in query.tokens if token.is_word]
    keys = {target.fold(value.literal)}
    if len(words) > 1:
        keys.add(target.fold(target.cite(query, words)))
    elif words:
        lemmas = target.headwords(query, words[0])
        # As in a lookup, whoever types дорога does not mean дорогой.
        form = target.fold(query.form(words[0]))
        keys.update([form] if lemmas.get(form) else lemmas)
    return keys.__contains__
