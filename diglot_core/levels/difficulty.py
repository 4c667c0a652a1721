"""How hard a sentence is for a learner."""

from bisect import bisect_left

from diglot_core.languages import Language
from diglot_core.levels.lists import LevelList
from diglot_core.model.pairs import Side, Token

MAX_EFFORTS = 3, 6, 10, 16, 26
"""The upper bound of each difficulty but the last."""
DIFFICULTIES = range(len(MAX_EFFORTS) + 1)
_UNLISTED = 5.0
_ANY_WORD = 0.25


class Grader:
    """Grades a sentence by summing its words' effort: 0 at the first level, 5 if unlisted."""

    def __init__(self, level_list: LevelList, language: Language) -> None:
        self._fold = language.fold
        steps = sorted({level.step for level in level_list.words.values()})
        efforts = {step: _UNLISTED * number / len(steps) for number, step in enumerate(steps)}
        self._words = {word: efforts[level.step] for word, level in level_list.words.items()}
        self._characters: dict[str, float] = {}
        if not language.spaced:
            for word in sorted(self._words, key=self._words.__getitem__, reverse=True):
                self._characters.update(dict.fromkeys(word, self._words[word]))

    def difficulty(self, side: Side) -> int:
        return bisect_left(MAX_EFFORTS, sum(self.effort(side, token) for token in side.tokens))

    def effort(self, side: Side, token: Token) -> float:
        return _ANY_WORD + self._effort(side, token) if token.is_word else 0

    def _effort(self, side: Side, token: Token) -> float:
        key = self._fold(token.lemma)
        if (effort := self._words.get(key)) is not None:
            return min(effort, self._words.get(self._fold(side.form(token)), effort))
        if key[:1].isdigit():
            return 0
        if token.pos == "PROPN":
            return 1
        if self._characters:  # no list has 很多 or 两个, and every beginner reads them
            hardest = max(
                (self._characters.get(character, _UNLISTED) for character in key), default=0
            )
            return min(_UNLISTED, hardest + 1)
        spellings = side.form(token), *token.alternatives
        return min(self._words.get(self._fold(spelling), _UNLISTED) for spelling in spellings)
