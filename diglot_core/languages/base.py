"""The interface that every language has, with the behaviour that suits most of them."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import regex

from diglot_core.languages.folding import INVISIBLE, normalise
from diglot_core.languages.frequencies import USUAL, zipf
from diglot_core.languages.sentence_ends import split_generic
from diglot_core.model.pairs import Side, Span, Token
from diglot_core.system.memo import memoised

CACHED_WORDS = 1 << 16
"""How many words each language remembers the analysis of."""

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_TOKEN = regex.compile(
    rf"\d+(?:[.,]\d+)+|\p{{Han}}|(?:(?:(?!\p{{Han}}){_LETTERS})(?:\p{{Cf}}+(?=\p{{L}}))?)+"
    rf"|([^\s\p{{Cc}}{INVISIBLE}])\1*"
)
SPACED_TOKEN = regex.compile(r"[^ \t\r\n]+")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
LONGEST = 100


def clip(key: str) -> str:
    """Truncates a key, since search engines limit the length of a term."""
    return key[:LONGEST]


class Analysis(NamedTuple):
    """One reading of a word form: its lemma, part of speech and tags."""

    lemma: str
    pos: str
    grammar: str = ""
    weight: float = 1.0


class TextUnit(NamedTuple):
    """The unit of phrase matching: a lemma, a Chinese character or a Tibetan syllable."""

    key: str
    start: int
    end: int
    token: int


class Rest(Enum):
    """What is left of a token when a part is taken out."""

    COUNTING = auto()  # 一 in 一天
    GRAMMAR = auto()  # 里 in 手里
    WORD = auto()  # 喝 in 喝茶
    HALF = auto()  # 英国 in 英国政府, 黑 in 黑猫: it must have a translation of its own
    COMPLEMENT = auto()  # 起来 in 跳起来
    VERB_ENDING = auto()  # པ in བཤད་པ, "say", but not in ཚོགས་པ, "party"


class WordPart(NamedTuple):
    span: Span
    lemma: str
    rest: Rest


class SpokenWord(NamedTuple):
    span: Span
    text: str
    """Its syllables, joined as they are printed."""
    syllables: list[tuple[Span, str]]


Partners = Callable[[int], str]
"""Gives the translation of a token, by its number."""


def untranslated(_number: int) -> str:
    return ""


def is_word(form: str) -> bool:
    return _LETTER_OR_DIGIT.search(form) is not None


class Language:
    spaced = True
    """Whether spaces stand between words. Without them, a query can match inside a word."""
    between_sentences = " "
    script: regex.Pattern[str] | None = None
    """Matches a letter of the language's own script, where that is known."""
    false_likeness = 0.0
    """The encoder's bias towards finding this language's words similar to unrelated ones."""
    guesses_parts_of_speech = False
    """Whether its tagger is wrong too often to be believed by itself."""
    has_frequencies = False

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.fold = memoised(self._fold, CACHED_WORDS)
        self.headword = memoised(self._headword, CACHED_WORDS)
        self.spelling = memoised(self._spelling, CACHED_WORDS)
        self.readings = lru_cache(CACHED_WORDS)(self._readings)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """Another process gets its own instance, with its own caches."""
        from diglot_core.languages import language

        return language, (self.tag,)

    def split(self, paragraph: str) -> list[Span]:
        """The sentences of a paragraph."""
        return split_generic(paragraph, self.tag)

    def analyse(self, text: str) -> Side:
        """Tokenises a text, and gives each token its likeliest lemma."""
        return self._analyse_spans(text, list(self._token_spans(text)))

    def analyse_spaced(self, text: str) -> Side:
        """The same for a text that was tokenised already, with spaces between its tokens."""
        return self._analyse_spans(text, [found.span() for found in SPACED_TOKEN.finditer(text)])

    def readings_at(self, forms: Sequence[str], number: int) -> Sequence[Analysis]:
        """The readings of a form in its context, likeliest first."""
        return self.readings(forms[number])

    def rare_readings(self, form: str) -> Sequence[Analysis]:
        """Readings that only a translation can give a form."""
        return ()

    def name_readings(self, form: str) -> Sequence[Analysis]:
        """The readings of a form whose translation is a name. Empty if it cannot be one."""
        return ()

    def is_name(self, token: Token) -> bool:
        """Whether a token is so surely a name that its translation must be one too."""
        return token.pos == "PROPN"

    def tags_out_of_context(self, side: Side, token: Token) -> str:
        """The tags that `analyse` gives it. The indexer may have chosen others by its sentence."""
        return token.grammar

    def ends_in_a(self, token: Token) -> bool:
        """Whether a name's last sound is a. Translation keeps it, and it tells the nominative."""
        return self.fold(token.lemma).endswith("a")

    def headwords(self, query: Side, token: Token) -> dict[str, float]:
        """The headwords that a word of a query can be, each with its likelihood."""
        form = query.form(token)
        weights: dict[str, float] = {}
        for reading in self.readings(self.fold(form)):
            headword = self.headword(reading.lemma)
            weights[headword] = weights.get(headword, 0) + reading.weight
        for headword in map(self.headword, (token.lemma, form)):
            weights.setdefault(headword, 0)
        return weights

    def commonness(self, lemma: str) -> float:
        """On the Zipf scale. A name, or a word of a language with no table, counts as usual."""
        return zipf(self.fold(lemma)) if self.has_frequencies and not lemma[:1].isupper() else USUAL

    def inflections(self, form: str, lemma: str) -> list[tuple[str, ...]]:
        """What form of the lemma this can be, such as ("genitive", "singular")."""
        return []

    def forms(self, lemma: str) -> set[str]:
        """The ways in which a text may write a lemma, as far as they can be made by rule."""
        return set()

    def plain(self, form: str) -> str:
        """A form in standard letters and spelling, as the model, the analyser and search see it."""
        return normalise(form)

    def fold_piece(self, piece: str) -> str:
        """Folds a part of a word, such as the letters beside a wildcard."""
        return self.fold(piece)

    def words(self, side: Side) -> list[str]:
        """The encoder's input for a side: one string for each token."""
        return [self.plain(side.form(token)) for token in side.tokens]

    def keys(self, side: Side) -> list[Sequence[str]]:
        """For each token, the keys of its units."""
        fold = self.fold
        return [(fold(token.lemma),) if token.pos != "PUNCT" else () for token in side.tokens]

    def places(self, side: Side, token: Token) -> Sequence[Span]:
        """The span of each unit of a token."""
        return [(token.start, token.end)]

    def units(self, side: Side) -> list[TextUnit]:
        return [
            TextUnit(key, *span, number)
            for number, (token, keys) in enumerate(zip(side.tokens, self.keys(side), strict=True))
            for key, span in zip(keys, self.places(side, token), strict=False)
        ]

    def unit_choices(self, query: Side) -> list[set[str]]:
        """For each unit of a query, the keys that match it."""
        units = self.units(query)
        if self.spaced:
            choices = (self.headwords(query, query.tokens[unit.token]) for unit in units)
            return [set(map(self.fold, headwords)) for headwords in choices]
        return [{unit.key} for unit in units]

    def cite(self, side: Side, tokens: Sequence[Token]) -> str:
        """The dictionary form of a phrase. Only capitals that the lemmas have are kept."""
        forms = ((self.plain(side.form(token)), token.lemma) for token in tokens)
        return " ".join(form.lower() if lemma.islower() else form for form, lemma in forms)

    def can_be_phrase(self, tokens: Sequence[Token]) -> bool:
        """Whether a dictionary could list these neighbours together."""
        return all(token.is_word for token in tokens) and tokens[-1].pos not in ("ADP", "CCONJ")

    def can_be_word(self, tokens: Sequence[Token]) -> bool:
        """Whether a possible phrase may well be one word that was cut up."""
        return False

    def can_be_name(self, tokens: Sequence[Token]) -> bool:
        """Whether a phrase that translates a name may be one name that was cut up."""
        return self.can_be_word(tokens)

    def can_be_compound(self, tokens: Sequence[Token]) -> bool:
        """Whether a possible phrase is built like one noun: 公爵小姐."""
        return False

    def recut(self, side: Side, number: int) -> tuple[Token, Token] | None:
        """Another way to divide a token and the one before it: 长 沙发 for 长沙 发."""
        return None

    def parts(self, side: Side, token: Token) -> list[WordPart]:
        """The parts of a token that may be the real translation of a word."""
        return []

    def lemma_of_part(self, side: Side, token: Token, part: Span) -> str:
        return self.plain(side.text[slice(*part)])

    def syllables(
        self, tokens: Sequence[Token], number: int, translation: str = ""
    ) -> tuple[str, ...]:
        """The pronunciation of each unit of a token. Empty in most languages."""
        return ()

    def sounds_vary(self, lemma: str) -> bool:
        """Whether a word's neighbours or its translation can change its syllables."""
        return False

    def read_aloud(self, side: Side, partners: Partners = untranslated) -> list[SpokenWord]:
        """The pronunciation to print above the text."""
        return []

    def stresses(self, side: Side, partners: Partners = untranslated) -> list[int]:
        """The offsets at which stressed vowels end, in a language whose learners need them."""
        return []

    def stressed(self, word: str, translation: str = "") -> str:
        """A headword or phrase with its stress marks. A homograph needs its translation."""
        return word

    def _analyse_spans(self, text: str, spans: Sequence[Span]) -> Side:
        forms = [text[start:end] for start, end in spans]
        tokens = (
            read_as(span, self.readings_at(forms, number)[0], self.readings(forms[number]))
            for number, span in enumerate(spans)
        )
        return Side(text, tuple(tokens))

    def _fold(self, text: str) -> str:
        """The key under which a word is searched."""
        return self.plain(text).casefold()

    def _headword(self, lemma: str) -> str:
        """The key of a lemma's entry: its folded form, unless another word folds the same way."""
        return self.fold(lemma)

    def _spelling(self, form: str) -> str:
        """Normalises a form for display in a list of word forms."""
        return "".join(self.plain(form).lower().split())

    def _token_spans(self, text: str) -> Iterator[Span]:
        return (found.span() for found in _TOKEN.finditer(text))

    def _readings(self, form: str) -> tuple[Analysis, ...]:
        """Every reading of a form, likeliest first."""
        word = self.plain(form)
        if not is_word(form) or not word.strip():
            return (Analysis(form, "PUNCT"),)
        if word[0].isdigit():
            return (Analysis(word.lower(), "NUM"),)
        return self._word_readings(word)

    def _word_readings(self, word: str) -> tuple[Analysis, ...]:
        return (Analysis(word.lower(), "X"),)


def read_as(span: Span, chosen: Analysis, readings: Sequence[Analysis]) -> Token:
    others = dict.fromkeys(r.lemma for r in readings if r.lemma != chosen.lemma)
    return Token(*span, chosen.lemma, chosen.pos, chosen.grammar, tuple(others))
