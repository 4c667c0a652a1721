"""The terms by which Chinese words are found from their pinyin, and divided by reading."""

from collections.abc import Sequence

from diglot_core.index import fields
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.chinese.polyphones import reading_in, readings_of
from diglot_core.languages.chinese.typed_pinyin import pinyin_key
from diglot_core.model.pairs import Pair, Side, Span, Token
from diglot_core.system.memo import memoised

_Syllables = tuple[str, ...]


def word_term(lemma: str, syllables: Sequence[str]) -> str:
    return fields.ARROW.join(map(clip, (pinyin_key(syllables), lemma, " ".join(syllables))))


def character_term(character: str, reading: str) -> str:
    """For a character with several readings, wherever it stands: 行 as háng in 银行."""
    return word_term(fields.inside(character), [reading])


def tells_readings_apart(term: str) -> bool:
    """Whether it is of a character with several readings. The engines hold only these terms."""
    lemma = term.partition(fields.ARROW)[2].partition(fields.ARROW)[0]
    return lemma.startswith(fields.inside("")) or (len(lemma) == 1 and bool(readings_of(lemma)))


class SoundTerms:
    """Makes the terms of words and of their linked parts, and caches them."""

    def __init__(self, language: Language, cache_size: int) -> None:
        self._language = language
        self._terms = memoised(self._make, cache_size)
        self.of_word = memoised(self._of_word, cache_size)
        """None if the terms depend on the sentence, as 长 is cháng or zhǎng."""

    def of(self, lemma: str, syllables: _Syllables) -> Sequence[str]:
        return self._terms((lemma, syllables))

    def syllables(self, pair: Pair, side: int, number: int) -> _Syllables:
        return self._language.syllables(
            pair.sides[side].tokens, number, pair.partners(side, number)
        )

    def of_part(
        self, side: Side, number: int, part: Span, said: _Syllables | None
    ) -> Sequence[str]:
        """`said` are the whole token's syllables, if they depend on the sentence."""
        language, token, (start, end) = self._language, side.tokens[number], part
        syllables = said or language.syllables(side.tokens, number)
        places = zip(language.places(side, token), syllables, strict=False)
        read = tuple([syllable for (at, _), syllable in places if start <= at < end])
        return self.of(language.lemma_of_part(side, token, part), read)

    def _of_word(self, lemma: str) -> Sequence[str] | None:
        if self._language.sounds_vary(lemma):
            return None
        return self._make((lemma, self._language.syllables([Token(0, len(lemma), lemma, "X")], 0)))

    def _make(self, read_as: tuple[str, _Syllables]) -> Sequence[str]:
        lemma, syllables = read_as
        if not any(syllables):
            return ()
        each = zip(self._language.fold(lemma), syllables, strict=False)
        characters = [character_term(c, reading_in(c, s)) for c, s in each if readings_of(c)]
        return word_term(lemma, [*filter(None, syllables)]), *characters
