"""Scores a stored sentence against a new one, by the edit distance between their words."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from diglot_core.languages import Language
from diglot_core.languages.base import TextUnit
from diglot_core.model.pairs import Side

LEAST_SCORE = 60
_SMALL_DIFFERENCE = 0.25
"""Another form of the same word costs this share of a different word."""


class SentenceDiff(NamedTuple):
    score: int
    old: list[TextUnit]
    """The stored sentence's units that are missing from the new one, or have another form."""
    new: list[TextUnit]


class SentenceScorer:
    """Compares units: lemmas, Chinese characters or Tibetan syllables."""

    def __init__(self, language: Language, text: str) -> None:
        self._language, self.sentence = language, language.analyse(text)
        self._units: list[TextUnit] = []
        self._by_form: dict[str, str] = {}
        self._by_key: dict[str, str] = {}
        self.keys: dict[str, set[str]] = {}
        """For each distinct word, the index keys under which a stored sentence may have it."""
        # A stored lemma was chosen with the translation's help, so any reading counts as equal.
        choices = language.unit_choices(self.sentence)
        for unit, own in zip(language.units(self.sentence), choices, strict=True):
            if self.sentence.tokens[unit.token].is_word:
                self._units.append(unit)
                form = self._form(self.sentence, unit)
                word = self._by_form.setdefault(form, self._by_key.get(unit.key, unit.key))
                self.keys.setdefault(word, set()).update(own, [unit.key])
                for key in sorted({unit.key, *own}):
                    self._by_key.setdefault(key, word)
        self._words = self._as_words(self.sentence, self._units)

    def __len__(self) -> int:
        return len(self._units)

    def compare(self, stored: Side) -> SentenceDiff | None:
        """None if the score is under LEAST_SCORE. Only the very same text scores 100."""
        units = [unit for unit in self._language.units(stored) if stored.tokens[unit.token].is_word]
        words, longest = self._as_words(stored, units), max(len(units), len(self))
        cost: float = Levenshtein.distance(words, self._words)
        if not longest or 100 * (longest - cost) < LEAST_SCORE * longest:
            return None
        old, new = list[TextUnit](), list[TextUnit]()
        for step in Levenshtein.opcodes(words, self._words):
            theirs = units[step.src_start : step.src_end]
            ours = self._units[step.dest_start : step.dest_end]
            if step.tag != "equal":
                old += theirs
                new += ours
                continue
            for was, now in zip(theirs, ours, strict=True):
                if self._form(stored, was) != self._form(self.sentence, now):
                    cost += _SMALL_DIFFERENCE
                    old.append(was)
                    new.append(now)
        score = int(100 * (longest - cost) / longest)
        if stored.text.split() != self.sentence.text.split():  # script, case or punctuation
            score = min(score, 99)
        return SentenceDiff(score, old, new) if score >= LEAST_SCORE else None

    def _as_words(self, side: Side, units: list[TextUnit]) -> list[str]:
        by_form, by_key = self._by_form, self._by_key
        return [by_form.get(self._form(side, u)) or by_key.get(u.key, u.key) for u in units]

    def _form(self, side: Side, unit: TextUnit) -> str:
        language = self._language
        return language.fold(side.text[unit.start : unit.end]) if language.spaced else unit.key
