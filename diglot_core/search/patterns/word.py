"""Finds one word: as any of its headwords and, where words are not spaced, inside longer ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.dictionary.matches import Match, find_runs, translation_key
from diglot_core.index import fields
from diglot_core.index.engines.query import AnyOf, Phrase, Query, Terms
from diglot_core.index.pair_view import PairView


@dataclass(frozen=True)
class WordPattern:
    side: int
    headwords: frozenset[str]
    characters: list[list[str]]
    """For each character of the word, its spellings. Empty in a language with spaces."""
    curated: CuratedEntries

    def query(self) -> Query:
        """The pairs that have the word."""
        return self._query(self.headwords, fields.TEXT)

    def whole_query(self) -> Query:
        """The pairs that have it as a word of its own."""
        return self._query(self.headwords)

    def linked_query(self, *, in_parts: bool = True) -> Query:
        """The pairs in which it has a link."""
        linked = map(fields.translated, self.headwords)
        return self._query(linked, fields.LINKED_TEXT if in_parts else None)

    def find_headwords(self, view: PairView) -> Iterator[Match]:
        for headword, span, token, is_whole, translation in view.occurrences(self.headwords):
            tokens, key = range(token, token + 1), translation_key(view, translation)
            match = Match(span, tokens, is_whole, bool(translation), translation, key)
            yield self.curated.judged(match, headword)

    def find(self, view: PairView) -> Iterator[Match]:
        spans = set()
        for match in self.find_headwords(view):
            spans.add(match.span)
            yield match
        for span, tokens, is_whole in find_runs(view, self.characters) if self.characters else ():
            if span not in spans:
                # The longer word's translation is highlighted, but does not count for this one.
                is_linked = all(map(view.is_translated, tokens))
                translation = view.translate(tokens) if is_linked else None
                yield Match(span, tokens, is_whole, is_linked, translation, None)

    def _query(self, terms: Iterable[str], text: tuple[str, str] | None = None) -> Query:
        words = Terms(fields.WORDS[self.side], tuple(sorted(terms)))
        if text and self.characters:
            runs = product(*self.characters)
            return AnyOf((words, *(Phrase(text[self.side], run) for run in runs)))
        return words
