"""One of two comparable texts: all the sentences of one language."""

import sys
from collections.abc import Sequence

import numpy as np

from diglot_core.languages import Language
from diglot_core.model.pairs import MAX_TOKENS
from indexer.encoder.encoder import Words
from indexer.sentences import InputSentence, TextKind
from indexer.sentences.arrays import Flags, Ints

Files = Sequence[Sequence[InputSentence]]


class ComparableText:
    """A text's sentences, less wordless ones, overlong ones and notes. A *place* indexes those."""

    def __init__(self, files: Files, language: Language) -> None:
        self.language = language
        self.numbers: list[int] = []
        self.words: list[Words] = []
        self.texts: list[str] = []
        follows = []
        number = 0
        for file in files:
            is_open = False
            for sentence in file:
                side = language.analyse(sentence.text)
                has_words = any(token.is_word for token in side.tokens)
                fits = (
                    has_words and len(side.tokens) <= MAX_TOKENS and sentence.kind != TextKind.NOTE
                )
                if fits:
                    self.numbers.append(number)
                    self.words.append(tuple(map(sys.intern, language.words(side))))
                    self.texts.append(sentence.text)
                    follows.append(is_open and sentence.kind == TextKind.BODY)
                is_open = fits and sentence.kind == TextKind.BODY
                number += 1
        self.follows: Flags = np.array([*follows, False])
        """Whether each place may share a pair with the one before it, plus a final False."""
        self._words_before = np.cumsum([0, *map(len, self.words)])
        self._letters_before = np.cumsum([0, *map(len, self.texts)])

    def __len__(self) -> int:
        return len(self.numbers)

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """Converts a range of places to a range of sentence indices."""
        return self.numbers[start], self.numbers[stop - 1] + 1

    def joined(self, start: int, stop: int) -> str:
        return (" " if self.language.spaced else "").join(self.texts[start:stop])

    def word_counts(self, runs: Ints) -> Ints:
        """Counts the words of each (start, stop) row of places."""
        return np.diff(self._words_before[runs])[:, 0]

    def lengths(self, runs: Ints) -> Ints:
        return np.diff(self._letters_before[runs])[:, 0]


Texts = tuple[ComparableText, ComparableText]


def wording(texts: Texts, runs: Sequence[Sequence[int]]) -> tuple[str, str]:
    return texts[0].joined(*runs[0]), texts[1].joined(*runs[1])
