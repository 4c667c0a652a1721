"""Answers a search, the same for the pages, the API and the command line."""

from corpus.corpus import Corpus
from corpus.errors import QueryError
from corpus.languages import Languages
from corpus.lookup.phrases import look_up_phrase
from corpus.lookup.scope import Scope
from corpus.lookup.words import WordLookup
from corpus.shapes import Results, Search
from corpus.types import SIDES

__all__ = ["Results", "Search", "look_up"]


def look_up(corpus: Corpus, search: Search) -> Results:
    languages = corpus.languages()
    scopes = [Scope(corpus, languages, side, search) for side in _sides(search, languages)]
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


def _sides(search: Search, languages: Languages) -> list[int]:
    """The sides that the query may be meant for."""
    if named := search.side.strip().lower():
        for side in SIDES:
            if named in (languages[side].tag, str(side)):
                return [side]
        raise QueryError(f"The side must be {languages[0].tag} or {languages[1].tag}.")
    scripts = [language.script for language in languages]
    return [n for n, script in enumerate(scripts) if script and script.search(search.q)] or [*SIDES]
