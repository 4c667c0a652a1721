"""Scripts without spaces are searched by character or syllable, whatever the segmenter did."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from diglot_core.languages.base import CACHED_WORDS, Language
from diglot_core.model.pairs import Side, Span, Token
from diglot_core.system.memo import memoised

_BREAK = "|"
"""The unit for punctuation, which a phrase does not cross unless the query has some too."""


class Unspaced(Language, ABC):
    spaced = False
    joiners = ""
    """Marks that stand inside words, and so break no phrase."""

    def __init__(self, tag: str) -> None:
        super().__init__(tag)
        self._known_keys = memoised(self._word_keys, CACHED_WORDS)

    def keys(self, side: Side) -> list[Sequence[str]]:
        keys: list[Sequence[str]] = []
        pause, is_begun = None, False
        for token, word in zip(side.tokens, self._keyed_words(side), strict=True):
            if token.pos != "PUNCT":
                if pause is not None:
                    keys[pause], pause = (_BREAK,), None
                keys.append(self._known_keys(word))
                is_begun = True
            else:
                if is_begun and pause is None and word.strip(self.joiners):
                    pause = len(keys)
                keys.append(())
        return keys

    def places(self, side: Side, token: Token) -> Sequence[Span]:
        (word,) = self._keyed_words(Side(side.text, (token,)))
        places, count = self._places(side, token), len(self._known_keys(word))
        # What only turns into this script when it is folded has no place for each unit.
        return places if len(places) == count else [(token.start, token.end)] * count

    @abstractmethod
    def _keyed_words(self, side: Side) -> list[str]:
        """For each token, the spelling that its keys are made from."""

    @abstractmethod
    def _word_keys(self, word: str) -> tuple[str, ...]: ...

    @abstractmethod
    def _places(self, side: Side, token: Token) -> Sequence[Span]:
        """Of a token's characters or syllables. None for a token in another script."""
