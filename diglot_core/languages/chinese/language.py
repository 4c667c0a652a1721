"""Chinese: jieba's words over simplified characters, searchable character by character."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import regex
import rjieba
from opencc import OpenCC

from diglot_core.languages.base import (
    Analysis,
    Partners,
    SpokenWord,
    WordPart,
    untranslated,
)
from diglot_core.languages.chinese import pinyin
from diglot_core.languages.chinese.compounds import cuts, halves
from diglot_core.languages.chinese.segmenter import is_foreign_name, part_of_speech, segment
from diglot_core.languages.folding import INVISIBLE, normalise
from diglot_core.languages.sentence_ends import split_chinese
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import Side, Span, Token

_HAN = regex.compile(r"\p{Han}")
# A line break or an invisible mark may fall inside a word.
_HAN_RUN = regex.compile(rf"\p{{Han}}(?:(?:[{INVISIBLE}]|[ \t]*[\r\n]+[ \t]*)*\p{{Han}})*")
_LOOK_ALIKE = regex.compile("[\u2e80-\u2fd5\u3038-\u303a\uf900-\ufad9\U0002f800-\U0002fa1d]")
_SAME_WORD = str.maketrans("著妳牠祂", "着你它他")
"""Spellings that differ by region or by word, and so are one character for search."""
_LONGEST_CUT, _LONGEST_COMPOUND = 5, 10

_PLACE_WORDS = frozenset("市州县省区镇村街路河湖山岛人语队")
"""After a name, these say what it names."""


@cache
def _converters() -> tuple[OpenCC, OpenCC]:
    return OpenCC("t2s"), OpenCC("tw2s")


@cache
def _to_traditional() -> OpenCC:
    return OpenCC("s2t")


@cache
def _fold_character(character: str) -> str:
    return str(_converters()[0].convert(character)).translate(_SAME_WORD)


def _standard(text: str) -> str:
    """Replaces radicals and compatibility forms by the characters that they look like."""
    return _LOOK_ALIKE.sub(lambda found: normalise(found[0]), text)


def _simplify(run: str, *, traditional: bool) -> str:
    """Converts to simplified script, keeping the length.

    Taiwan's rules would spoil simplified text. There they only tell where 著 is 着, as in 看著.
    """
    simplified: str = _converters()[traditional].convert(run)
    if "著" in simplified and not traditional:
        both = zip(
            simplified, _converters()[1].convert(_to_traditional().convert(run)), strict=False
        )
        simplified = "".join(taiwan if own == "著" else own for own, taiwan in both)
    return simplified if len(simplified) == len(run) else run


class Chinese(Unspaced):
    script = _HAN
    between_sentences = ""
    guesses_parts_of_speech = True
    has_frequencies = True

    def split(self, paragraph: str) -> list[Span]:
        return split_chinese(paragraph)

    def analyse(self, text: str) -> Side:
        standard = _standard(text)
        traditional = _converters()[0].convert(standard) != standard
        return self._analyse_runs(text, _HAN_RUN, partial(_han_tokens, traditional=traditional))

    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        return {self.fold(token.lemma): 1.0}

    def words(self, side: Side) -> list[str]:
        return [token.lemma for token in side.tokens]

    def forms(self, lemma: str) -> set[str]:
        return {_to_traditional().convert(lemma)}

    def cite(self, side: Side, tokens: Sequence[Token]) -> str:
        return "".join(token.lemma for token in tokens)

    def can_be_phrase(self, tokens: Sequence[Token]) -> bool:
        edges = tokens[0], tokens[-1]
        is_wrapped = any(token.pos in ("PART", "ADP") or token.lemma in "地得过" for token in edges)
        return super().can_be_phrase(tokens) and not is_wrapped and edges[0].lemma != edges[1].lemma

    def is_name(self, token: Token) -> bool:
        return token.lemma.istitle() or is_foreign_name(token.lemma, token.grammar)

    def can_be_name(self, tokens: Sequence[Token]) -> bool:
        is_loose = any(len(token.lemma) == 1 or self.is_name(token) for token in tokens)
        return (
            is_loose
            and tokens[-1].lemma not in _PLACE_WORDS
            and all(
                _HAN_RUN.fullmatch(token.lemma) and (len(token.lemma) == 1 or token.pos == "PROPN")
                for token in tokens
            )
        )

    def can_be_compound(self, tokens: Sequence[Token]) -> bool:
        return (
            len(tokens) == 2
            and tokens[-1].pos != "ADJ"
            and all(
                token.pos in ("NOUN", "PROPN", "ADJ") and not self.is_name(token)
                for token in tokens
            )
        )

    def ends_in_a(self, token: Token) -> bool:
        return ("".join(self.syllables([token], 0)) or token.lemma).endswith(tuple("aāáǎà"))

    def recut(self, side: Side, number: int) -> tuple[Token, Token] | None:
        before, token = side.tokens[max(number - 1, 0)], side.tokens[number]
        rest, word = before.lemma[:-1], before.lemma[-1] + token.lemma
        is_plain = rest and len(token.lemma) == 1 and token.end - before.start == len(rest + word)
        if not (is_plain and rjieba.has_word(word) and rjieba.has_word(rest)):
            return None
        first, second = self.readings(rest)[0], self.readings(word)[0]
        return (
            Token(before.start, before.end - 1, rest, first.pos, first.grammar),
            Token(before.end - 1, token.end, word, second.pos, second.grammar),
        )

    def parts(self, side: Side, token: Token) -> list[WordPart]:
        word, places = token.lemma, _places(side, token)
        if token.grammar == "i" or not 1 < len(places) <= _LONGEST_COMPOUND:
            return []
        is_cut = token.pos != "PROPN" and len(places) <= _LONGEST_CUT
        return [
            WordPart((places[start], places[end - 1] + 1), word[start:end], rest)
            for start, end, rest in (*(cuts(word) if is_cut else ()), *halves(word))
        ]

    def lemma_of_part(self, side: Side, token: Token, part: Span) -> str:
        if len(token.lemma) == token.end - token.start:
            return token.lemma[part[0] - token.start : part[1] - token.start]
        characters = zip(token.lemma, _places(side, token), strict=False)
        return "".join(c for c, at in characters if part[0] <= at < part[1])

    def syllables(
        self, tokens: Sequence[Token], number: int, translation: str = ""
    ) -> tuple[str, ...]:
        return pinyin.syllables(tokens, number, translation)

    def read_aloud(self, side: Side, partners: Partners = untranslated) -> list[SpokenWord]:
        tokens, words = side.tokens, []
        linked = [
            partners(number) if token.pos == "PROPN" or pinyin.varies(token.lemma) else ""
            for number, token in enumerate(tokens)
        ]
        read = [pinyin.syllables(tokens, *each) for each in enumerate(linked)]
        for token, own, translation in zip(
            tokens, pinyin.spoken(tokens, read), linked, strict=True
        ):
            if any(own):
                places = zip(self.places(side, token), own, strict=False)
                syllables = [(span, syllable) for span, syllable in places if syllable]
                span = token.start, token.end
                words.append(SpokenWord(span, pinyin.written(token, own, translation), syllables))
        return words

    def sounds_vary(self, lemma: str) -> bool:
        return pinyin.varies(lemma)

    def _keyed_words(self, side: Side) -> list[str]:
        return self.words(side)

    def _word_keys(self, word: str) -> tuple[str, ...]:
        return tuple(map(self.fold, word)) if _HAN_RUN.fullmatch(word) else (self.fold(word),)

    def _places(self, side: Side, token: Token) -> Sequence[Span]:
        return [(at, at + 1) for at in _places(side, token)]

    def _fold(self, text: str) -> str:
        return "".join(map(_fold_character, super()._fold(text)))

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        if not _HAN_RUN.fullmatch(word):
            return (Analysis(word, "X"),)
        simplified = _simplify(word, traditional=False)
        tag = rjieba.tag(simplified)[-1][1]
        return (Analysis(simplified, part_of_speech(tag), tag),)


def _han_tokens(run: regex.Match[str], *, traditional: bool) -> Iterator[Token]:
    characters = list(_HAN.finditer(run.string, *run.span()))
    written = "".join(found[0] for found in characters)
    simplified = _simplify(_standard(written), traditional=traditional)
    at = 0
    for word, tag in segment(simplified):
        start, end = characters[at].start(), characters[at + len(word) - 1].end()
        yield Token(start, end, word, part_of_speech(tag), tag)
        at += len(word)


def _places(side: Side, token: Token) -> Sequence[int]:
    """The offset of each character of a Chinese word. Empty for any other token."""
    if not _HAN_RUN.fullmatch(side.text, token.start, token.end):
        return ()
    if token.end - token.start == len(token.lemma):
        return range(token.start, token.end)
    return [found.start() for found in _HAN.finditer(side.text, token.start, token.end)]
