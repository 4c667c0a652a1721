"""Step 2 of a search: chooses the side, the conditions, and how the hits are fetched.

One word is answered by the engine alone. Anything else is found in the columns.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.attributes import search_key
from diglot_core.index.engines.query import AllOf, Query, Terms
from diglot_core.languages import Language, Languages
from diglot_core.languages.base import clip
from diglot_core.languages.sides import possible_sides
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import MATCH_FILTERS, Search
from diglot_core.query import head_text
from diglot_core.query.tree import (
    Alternatives,
    AttributeTest,
    LinkCondition,
    ParsedQuery,
    PlainText,
    QueryPart,
    Value,
)
from diglot_core.query.values import matcher
from diglot_core.search.conditions import Conditions, ExtraWord, LinkTest
from diglot_core.search.fetching import Fetcher
from diglot_core.search.fetching.columns import ColumnFetcher
from diglot_core.search.fetching.word import WordFetcher
from diglot_core.search.filters import document_filter
from diglot_core.search.matching.finders import EitherPattern, Pattern, TokenPattern
from diglot_core.search.patterns.phrase import box_pattern, phrase_pattern, phrase_query
from diglot_core.search.pronunciations import reading_query
from diglot_core.search.scope import SearchScope


class ParsedSearch(NamedTuple):
    search: Search
    query: ParsedQuery
    homophones: list[str]
    """The words that it can mean, if it was typed in pinyin or Wylie."""
    typed: str = ""
    """The query before it was turned into its script."""


class Plan(NamedTuple):
    scope: SearchScope
    fetcher: Fetcher
    is_plain: bool
    homophones: list[str]
    typed: str = ""

    @property
    def counts_changes(self) -> bool:
        """Whether it is one word in a corpus of one language, and so kept, replaced or dropped."""
        is_word = self.is_plain and isinstance(self.fetcher, WordFetcher)
        return is_word and self.scope.is_one_language

    @property
    def counts_places(self) -> bool:
        """Whether it is one word that is also found inside longer ones."""
        is_word = self.is_plain and isinstance(self.fetcher, WordFetcher)
        return is_word and not self.scope.language.spaced


def make_plan(corpus: Corpus, readings: Sequence[ParsedSearch]) -> Plan:
    """Plans the first reading that has candidates."""
    plan, *others = plans = [_plan(corpus, reading) for reading in readings]
    return next((each for each in plans if each.fetcher.size()), plan) if others else plan


def with_change(scope: SearchScope, change: str) -> SearchScope:
    """Narrows a search for one word to where it was kept, replaced or dropped."""
    own = headwords_typed(scope) | {scope.language.fold(scope.search.headword)}
    test = {
        "kept": LinkTest(own.__contains__, is_negated=False),
        "replaced": LinkTest(lambda key: key not in own, is_negated=False),
        "dropped": LinkTest(None, is_negated=True),
    }[change]
    return replace(scope, conditions=replace(scope.conditions, change=test))


def place_query(scope: SearchScope, place: str) -> Query:
    """A word's own uses include those where it is the translated part of another: 手 in 手里."""
    words = sorted(map(clip, headwords_typed(scope)))
    own = Terms(fields.WORDS[scope.side], (*words, *map(fields.inside, words)))
    return own if place == "own" else AllOf(exceptions=(own,))


def headwords_typed(scope: SearchScope) -> set[str]:
    """The headwords that the query can be. None unless it is one word."""
    query = scope.language.analyse(head_text(scope.search.q))
    words = [token for token in query.tokens if token.is_word]
    headwords = scope.language.headwords(query, words[0]) if len(words) == 1 else {}
    return set(map(scope.language.fold, headwords))


def text_fetcher(scope: SearchScope, text: str) -> Fetcher:
    """The fetcher for a word or phrase, with no syntax."""
    query = scope.language.analyse(text)
    words = [token for token in query.tokens if token.is_word]
    if not words:
        raise QueryError("The query holds no word to look up.")
    if len(words) == 1:
        fetcher = WordFetcher(scope, query, words[0])
        # A Chinese word that the segmenter never set apart may still be in the text.
        if scope.language.spaced or fetcher.is_headword():
            return fetcher
    headword = scope.language.cite(query, words) if len(words) > 1 else words[0].lemma
    return ColumnFetcher(scope, phrase_pattern(scope, query), headword)


def text_query(scope: SearchScope, text: str) -> Query:
    """For the engine: the pairs that have a word, or a phrase with no punctuation."""
    if isinstance(fetcher := text_fetcher(scope, text), WordFetcher):
        return fetcher.bare_word().query()
    return phrase_query(scope, scope.language.analyse(text))


def _plan(corpus: Corpus, reading: ParsedSearch) -> Plan:
    (search, query, homophones, typed), languages = reading, corpus.languages()
    # The query alone chooses the side, so that no filter or page moves the search to the other.
    sides = _sides(query, search.side, languages)
    bare, *others = scopes = [SearchScope(corpus, languages, s, Search(search.q)) for s in sides]
    if others:
        bare = max(scopes, key=lambda scope: _fetcher(scope, query.head).size())
    for part in query.head, *query.others:
        _check_tags(corpus, part)
    conditions = Conditions(
        document_filter(corpus, search, bare.side),
        tuple(_extra_word(bare, part) for part in query.others),
        _link_test(query.linked, bare.target) if query.linked else None,
        _spellings(search, bare.language),
        reading=reading_query(bare, search),
    )
    scope = replace(bare, search=search, conditions=conditions, is_plain=query.is_plain)
    if search.place or search.change:
        scope = _with_word_options(scope, query.head)
    if search.sense:
        whole = structs.replace(search, sense=0, translation="", limit=0, cursor="")
        plain = replace(bare, search=whole, is_plain=True)
        senses = _fetcher(plain, query.head).fetch().senses
        scope = replace(scope, of_sense=frozenset(k for k in senses if senses[k] == search.sense))
    fetcher = _fetcher(scope, query.head)
    if conditions.are_on_matches and isinstance(fetcher, WordFetcher):
        fetcher = ColumnFetcher(scope, fetcher.pattern(), query.head.words, fetcher)
    return Plan(scope, fetcher, query.is_plain and not conditions.spellings, homophones, typed)


def _sides(query: ParsedQuery, named: str, languages: Languages) -> list[int]:
    """A first part with no telling letters is beside its near words, and opposite the others."""
    near = " ".join(part.words for part in query.others if part.distance)
    clues = [
        possible_sides(query.head.words, named, languages),
        possible_sides(near, "", languages),
    ]
    opposite = [(query.linked.words, "")] if query.linked else []
    opposite += [(part.words, part.side) for part in query.others if not part.distance]
    clues += [[1 - side for side in possible_sides(*each, languages)] for each in opposite]
    return next((sides for sides in clues if len(sides) == 1), clues[0])


def _with_word_options(scope: SearchScope, head: QueryPart) -> SearchScope:
    is_word = isinstance(_fetcher(scope, head), WordFetcher) and headwords_typed(scope)
    if place := scope.search.place:
        if not is_word or scope.language.spaced:
            raise QueryError("`place` needs one word of a language that is written without spaces.")
        scope = replace(
            scope, conditions=replace(scope.conditions, place=place_query(scope, place))
        )
    if not (change := scope.search.change):
        return scope
    if not (is_word and scope.is_one_language):
        raise QueryError("Only one word in a corpus of one language is kept, replaced or dropped.")
    return with_change(scope, change)


def _spellings(search: Search, language: Language) -> tuple[tuple[str, tuple[str, ...]], ...]:
    given = ((name.removeprefix("match_"), getattr(search, name).split()) for name in MATCH_FILTERS)
    return tuple(
        (name, tuple(search_key(w, str.lower if name == "pos" else language.fold) for w in words))
        for name, words in given
        if words
    )


def _check_tags(corpus: Corpus, part: QueryPart) -> None:
    """A tag that no word has is most likely another tagset's name for one."""
    for value in part.tags:
        tables = (corpus.columns.snapshot().table(f"token{side}.tags") for side in (0, 1))
        tags = {tag for table in tables for each in table.all_strings for tag in each.split()}
        if not any(map(matcher(value, str.lower), tags)):
            raise QueryError(
                "No word here has the tag “%(tag)s”. The tags are: %(tags)s.",
                tag=value.expression or "|".join(map(".*".join, value.alternatives)),
                tags=", ".join(sorted(tags)) or "—",
            )


def _fetcher(scope: SearchScope, part: QueryPart) -> Fetcher:
    language, node = scope.language, part.node
    if isinstance(node, PlainText):
        return text_fetcher(scope, node.text)
    is_lemma = isinstance(node, AttributeTest) and node.attribute == "lemma"
    lemma = node.value.literal if isinstance(node, AttributeTest) and is_lemma else None
    if lemma and lemma.isalpha() and language.spaced and not part.distance:
        picked = structs.replace(scope.search, headword=scope.search.headword or lemma)
        return text_fetcher(replace(scope, search=picked), lemma)
    pattern: Pattern
    if part.is_cql:
        pattern = TokenPattern(scope.side, node, part.in_sentence)
    elif isinstance(node, Alternatives):
        bare = replace(scope, search=Search(scope.search.q))
        choices = (_fetcher(bare, part._replace(node=each)).pattern() for each in node.nodes)
        pattern = EitherPattern(scope.side, tuple(choices))
    else:
        pattern = box_pattern(scope, node)
    return ColumnFetcher(scope, pattern, scope.search.q)


def _extra_word(head: SearchScope, part: QueryPart) -> ExtraWord:
    """If its letters do not tell its side, a word after & is on the other, and after ~ on this."""
    sides = possible_sides(part.words, part.side, head.languages)
    side = head.side if part.distance else 1 - head.side
    if side not in sides and part.distance:
        raise QueryError("Only words of one language can be near each other. Use & for ~.")
    scope = replace(head, side=side if side in sides else sides[0])
    return ExtraWord(_fetcher(scope, part).pattern(), part.distance, part.way)


def _link_test(linked: LinkCondition, target: Language) -> LinkTest:
    if linked.translations is None:
        return LinkTest(None, linked.is_negated, linked.token)
    tests = [_translation_test(value, target) for value in linked.translations]
    return LinkTest(
        lambda key: any(test(key) for test in tests), linked.is_negated, None, linked.words
    )


def _translation_test(value: Value, target: Language) -> Callable[[str], bool]:
    """A translation is listed in its dictionary form, but may be asked for in any form."""
    if value.literal is None:
        return matcher(value, target.fold_piece if value.has_pieces else target.fold)
    query = target.analyse(value.literal)
    words = [token for token in query.tokens if token.is_word]
    keys = {target.fold(value.literal)}
    if len(words) > 1:
        keys.add(target.fold(target.cite(query, words)))
    elif words:
        lemmas = target.headwords(query, words[0])
        # As in a lookup, whoever types дорога does not mean дорогой.
        form = target.fold(query.form(words[0]))
        keys.update([form] if lemmas.get(form) else map(target.fold, lemmas))
    return keys.__contains__
