"""One of the two texts, encoded a window at a time."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diglot_core.languages import Language
from diglot_core.model.pairs import MAX_TOKENS, Side
from indexer.encoder.encoder import Encoder, Words
from indexer.encoder.encoding import Encoding
from indexer.sentences.arrays import Ints
from indexer.sentences.layout import TextKind
from indexer.sentences.splitting import InputSentence


@dataclass(frozen=True)
class EncodedSentence:
    number: int
    sentence: InputSentence
    side: Side
    words: Words
    encoding: Encoding


class PairableText:
    """A text's sentences, less blank ones, overlong ones and notes. A *place* indexes those."""

    def __init__(
        self, sentences: Sequence[InputSentence], language: Language, encoder: Encoder
    ) -> None:
        self.sentences, self.language, self._encoder = sentences, language, encoder
        self.numbers: list[int] = []
        self.words: list[Words] = []
        # Analyses are too large to keep for a whole book, so `read` makes them again.
        for number, sentence in enumerate(sentences):
            words = language.words(language.analyse(sentence.text))
            if 0 < len(words) <= MAX_TOKENS and sentence.kind != TextKind.NOTE:
                self.numbers.append(number)
                self.words.append(tuple(map(sys.intern, words)))
        self.sizes: Ints = np.array([len(words) for words in self.words], np.int64)
        self._held: dict[int, EncodedSentence] = {}

    def read(self, places: range) -> list[EncodedSentence]:
        """Encodes the sentences at these places, reusing those of the previous call."""
        self._held = {place: held for place, held in self._held.items() if place in places}
        new = [place for place in places if place not in self._held]
        encodings = self._encoder.encode([self.words[place] for place in new])
        for place, encoding in zip(new, encodings, strict=True):
            number = self.numbers[place]
            sentence = self.sentences[number]
            side = self.language.analyse(sentence.text)
            self._held[place] = EncodedSentence(number, sentence, side, self.words[place], encoding)
        return [self._held[place] for place in places]
