"""Answers a search, the same for the pages, the API and the command line."""

from functools import partial

from corpus.corpus import Corpus
from corpus.errors import QueryError
from corpus.languages import Languages
from corpus.lookup.phrases import look_up_phrase
from corpus.lookup.pinyin_input import look_up_pinyin
from corpus.lookup.scope import Scope
from corpus.lookup.sides import possible_sides
from corpus.lookup.words import WordLookup
from corpus.shapes import Results, Search

__all__ = ["Results", "Search", "look_up"]


def look_up(corpus: Corpus, search: Search) -> Results:
    languages = corpus.languages()
    as_typed = partial(_look_up_as_typed, corpus, languages)
    return look_up_pinyin(corpus, languages, search, as_typed) or as_typed(search)


def _look_up_as_typed(corpus: Corpus, languages: Languages, search: Search) -> Results:
    sides = possible_sides(search.q, search.side, languages)
    scopes = [Scope(corpus, languages, side, search) for side in sides]
    if len(scopes) > 1:
        # Chosen by the query alone, so that no filter or page moves the search to the other side.
        bare = Search(search.q, limit=0)
        scopes.sort(key=lambda s: -_look_up(Scope(corpus, languages, s.side, bare)).total)
    return _look_up(scopes[0])


def _look_up(scope: Scope) -> Results:
    query = scope.language.analyse(scope.search.q)
    words = [token for token in query.tokens if token.is_word]
    if not words:
        raise QueryError("The query holds no word to look up.")
    if len(words) == 1:
        lookup = WordLookup(scope, query, words[0])
        # A Chinese word that the segmenter never set apart may still be in the text.
        if lookup.is_headword or scope.language.spaced:
            return lookup.results()
    return look_up_phrase(scope, query)
