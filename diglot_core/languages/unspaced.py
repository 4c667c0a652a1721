"""Scripts without spaces are searched by character or syllable, whatever the segmenter did."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from regex import Match, Pattern

from diglot_core.languages.base import CACHED_WORDS, Language
from diglot_core.model.pairs import Side, Span, Token
from diglot_core.system.memo import memoised

BREAK = "|"
"""The unit for punctuation, which a phrase does not cross unless the query has some too."""


class Unspaced(Language, ABC):
    spaced = False
    joiners = ""
    """Marks that stand inside words, and so break no phrase."""

    def __init__(self, tag: str) -> None:
        super().__init__(tag)
        self._known_keys = memoised(self._word_keys, CACHED_WORDS)
        self._joiners_to_spaces = dict.fromkeys(map(ord, self.joiners), " ")

    def keys(self, side: Side) -> list[Sequence[str]]:
        keys: list[Sequence[str]] = []
        pause, is_begun = None, False
        for token, word in zip(side.tokens, self._keyed_words(side), strict=True):
            if token.pos != "PUNCT":
                if pause is not None:
                    keys[pause], pause = (BREAK,), None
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
        # A character that folds into several units has no separate span for each.
        return places if len(places) == count else [(token.start, token.end)] * count

    def _analyse_runs(
        self, text: str, runs: Pattern[str], segment: Callable[[Match[str]], Iterator[Token]]
    ) -> Side:
        """Segments each run of the language's own script, and tokenises what lies between."""
        tokens: list[Token] = []
        done = 0
        for run in runs.finditer(text):
            tokens += *self._other_tokens(text, done, run.start()), *segment(run)
            done = run.end()
        return Side(text, (*tokens, *self._other_tokens(text, done, len(text))))

    def _other_tokens(self, text: str, start: int, end: int) -> Iterator[Token]:
        for first, last in self._token_spans(text[start:end].translate(self._joiners_to_spaces)):
            lemma, pos, *_ = self.readings(text[start + first : start + last])[0]
            yield Token(start + first, start + last, lemma, pos)

    @abstractmethod
    def _keyed_words(self, side: Side) -> list[str]:
        """For each token, the spelling that its keys are made from."""

    @abstractmethod
    def _word_keys(self, word: str) -> tuple[str, ...]: ...

    @abstractmethod
    def _places(self, side: Side, token: Token) -> Sequence[Span]:
        """The spans of a token's characters or syllables. Empty for another script."""
