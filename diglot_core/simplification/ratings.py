"""Adds levels and editors' verdicts to the counted substitutions. Both can change at any time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from diglot_core.languages import Language
from diglot_core.levels import Level, Levels, levels_of
from diglot_core.simplification.cache import WordListCache
from diglot_core.simplification.counting import Key, Substitution, WordList
from diglot_core.simplification.roots import share_root
from diglot_core.store.edits.entries import BY_SCORE, EntryEdits, key_of, topic_of
from diglot_core.system.memo import cached_per_owner

NOISE, SYNONYMS = 0, 2
Basis = Literal["level", "frequency", ""]


class RatedSubstitution(NamedTuple):
    substitution: Substitution
    levels: tuple[Level | None, Level | None]
    is_simpler: bool | None
    basis: Basis
    score: int | None = None
    """The editors' verdict."""


class RatedList:
    """The whole list: what editors called synonyms, and then the rest, likeliest first."""

    def __init__(self, cache: WordListCache, listed: WordList, levels: Levels) -> None:
        self.listed, self._levels = listed, levels
        languages = cache.corpus.languages()
        self._language, simple = languages[cache.original], languages[1 - cache.original]
        self._rows = dict(_graded(listed, levels, self._language))
        by_topic = cache.corpus.curations.by_topic

        def entries(language: Language) -> Iterator[tuple[str, EntryEdits]]:
            start = topic_of(language, "")
            return ((t.removeprefix(start), c) for t, c in by_topic.items() if t.startswith(start))

        # A verdict in the simple word's entry counts too, unless the original's has one.
        for headword, curation in entries(simple):
            for key in curation.rulings:
                self._score((key, headword), curation, key)
        for headword, curation in entries(self._language):
            for key in curation.rulings:
                self._merge((headword, key), curation)
            for key in curation.rulings:
                self._score((headword, key), curation, key)
        self.rows = sorted(self._rows.values(), key=lambda row: row.score != SYNONYMS)

    def _score(self, row: Key, curation: EntryEdits, key: str) -> None:
        verdict = curation.rulings[key].verdict
        if row in self._rows and curation.filed_under(key, self._language) is None:
            self._rows[row] = self._rows[row]._replace(score=NOISE)
        elif row in self._rows and verdict in BY_SCORE:
            self._rows[row] = self._rows[row]._replace(score=BY_SCORE.index(verdict))

    def _merge(self, row: Key, curation: EntryEdits) -> None:
        """Moves a variant's count to its main form, or drops it if that is the word itself."""
        into = curation.filed_under(row[1], self._language)
        main = row[0], key_of(self._language, into or row[1])
        if not into or main == row or row not in self._rows:
            return
        variant = self._rows.pop(row).substitution
        if known := self._rows.get(main):
            count = min(known.substitution.count + variant.count, variant.word_count)
            self._rows[main] = known._replace(substitution=replace(known.substitution, count=count))
        elif main[0] != main[1]:
            same_root = share_root(*main, self._language)
            renamed = replace(variant, key=main, replacement=into, same_root=same_root)
            self._rows[main] = _grade(renamed, self._levels, self._language)


def rate(cache: WordListCache, listed: WordList) -> RatedList:
    corpus = cache.corpus
    levels, version = levels_of(corpus.store.database), corpus.curations.refreshed().version
    return _rate(cache, listed, levels, version)


@cached_per_owner(1)
def _rate(cache: WordListCache, listed: WordList, levels: Levels, _verdicts: int) -> RatedList:
    return RatedList(cache, listed, levels)


@lru_cache(1)
def _graded(listed: WordList, levels: Levels, language: Language) -> dict[Key, RatedSubstitution]:
    return {row.key: _grade(row, levels, language) for row in listed.substitutions}


def _grade(row: Substitution, levels: Levels, language: Language) -> RatedSubstitution:
    """Says whether the replacement is simpler: by level if that tells, or else by frequency."""
    both = levels.of(row.key[0], language), levels.of(row.key[1], language)
    before, after = (level.step if level else float("inf") for level in both)
    if before != after:
        return RatedSubstitution(row, both, after < before, "level")
    if row.uses[0] != row.uses[1]:
        return RatedSubstitution(row, both, row.uses[1] > row.uses[0], "frequency")
    return RatedSubstitution(row, both, None, "")
