"""The tokens of a batch of pairs as arrays. Equal tokens share a type, which is described once."""

from collections.abc import Callable
from zlib import crc32

import numpy as np
from msgspec import Struct, json

from diglot_core.index import fields
from diglot_core.index.columns.arrays import (
    Array,
    distinct,
    field_of,
    firsts,
    flags,
    numbering,
    owners,
    ranges,
)
from diglot_core.index.columns.chunks import STOP, TokenKind, kind_of
from diglot_core.index.pair_view import neighbour_hash, word_class
from diglot_core.languages import Language
from diglot_core.languages.base import clip
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import Side, Token

TypeKey = tuple[str, str, str, str, tuple[str, ...]]
"""A token's form, and its fields from the lemma to the alternatives."""
_EDGE_KEY: TypeKey = "", "", "", "", ()


class WordType(Struct, gc=False):
    """What holds for a token in any sentence."""

    written: bytes = b""
    """Its string in a table of types."""
    length: int = 0
    lemma: str = ""
    kind: int = TokenKind.EDGE
    has_stop: bool = False
    word_class: int = 0
    """See `class_number`."""
    neighbour: int = 0
    """The `neighbour_hash` that it gives the words beside it."""
    headword: str = ""
    units: str = ""
    """The terms of its units, with spaces between them."""
    size: int = 0
    """How many units it has."""
    is_pause: bool = False
    """Whether it is punctuation that breaks a phrase."""


def class_number(pos: str) -> int:
    return crc32(pos.encode())


def describe(language: Language, key: TypeKey) -> WordType:
    form, lemma, pos, grammar, alternatives = key
    if key == _EDGE_KEY:
        return WordType()
    token = Token(0, len(form), lemma, pos, grammar, alternatives)
    described = WordType(
        json.encode((form, lemma, pos, grammar, *alternatives)),
        len(form),
        lemma,
        kind_of(form, pos).value,
        not form.isalpha() and bool(STOP.search(form)),
        class_number(word_class(token, language)),
        neighbour_hash(token),
    )
    if token.is_word:
        (keys,) = language.keys(Side(form, (token,)))
        described.units, described.size = fields.units_text(keys), len(keys)
        described.headword = clip(language.headword(lemma))
    else:
        described.is_pause = not isinstance(language, Unspaced) or bool(
            form.strip(language.joiners)
        )
    return described


class TokenReader:
    """Gathers one side's tokens, pair by pair."""

    def __init__(self) -> None:
        self.sides: list[Side] = []
        self.known, self.types, self.starts = numbering(_EDGE_KEY), list[int](), list[int]()

    def read(self, side: Side) -> None:
        known, text = self.known, side.text
        self.sides.append(side)
        self.starts += [token.start for token in side.tokens]
        self.types += [
            known[text[t.start : t.end], t.lemma, t.pos, t.grammar, t.alternatives]
            for t in side.tokens
        ]


class BatchTokens:
    """One side of a batch. A place is a row of these arrays, and an edge has one too."""

    def __init__(
        self, read: TokenReader, language: Language, describer: Callable[[TypeKey], WordType]
    ) -> None:
        self.sides, self.language = read.sides, language
        self.types = list(map(describer, read.known))
        self.sizes = np.array([len(side.tokens) + 2 for side in self.sides], np.int64)
        self.first = firsts(self.sizes) + 1
        """For each pair, the place of its first token."""
        self.pair = owners(self.sizes)
        self.type = np.zeros(len(self.pair), np.int64)
        self._start, places = np.zeros_like(self.type), ranges(self.first, self.sizes - 2)
        self.type[places], self._start[places] = read.types, read.starts
        self.kind = self.each("kind")
        self.is_word: Array = self.kind >= TokenKind.FUNCTION
        self.word_class, self.neighbour = self.each("word_class"), self.each("neighbour")

    def each(self, name: str) -> Array:
        """A number from `WordType`, for each place."""
        return field_of(self.types, name).take(self.type)

    def located(self, places: Array) -> list[tuple[int, int]]:
        """The number of each one's pair, and of its token in that pair."""
        pairs = self.pair[places]
        return list(zip(pairs.tolist(), (places - self.first[pairs]).tolist(), strict=True))

    def count(self, values: Array) -> Array:
        """Sums a value for each place over each pair."""
        return np.bincount(self.pair, values, len(self.sides)).astype(np.int64)

    def spacing(self) -> tuple[Array, Array]:
        """Whether a space comes before each token, and whether each pair has no other gaps."""
        texts = [side.text for side in self.sides]
        lengths, starts = np.fromiter(map(len, texts), np.int64), self._start.copy()
        starts[self.first + self.sizes - 2] = lengths
        gaps = np.diff(starts, prepend=0) - np.roll(self.each("length"), 1)
        gaps[self.first - 1] = 0
        letters = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4")
        single = np.flatnonzero((gaps == 1) & (self.kind != TokenKind.EDGE))
        before = letters[firsts(lengths)[self.pair[single]] + starts[single] - 1]
        is_spaced = flags(len(gaps), single[before == ord(" ")])
        return is_spaced, self.count(gaps != is_spaced) == 0

    def sentence_starts(self) -> Array:
        """Marks each sentence's first token, and the edge after the last sentence."""
        opens, edges = np.zeros(len(self.pair), bool), self.first + self.sizes - 2
        opens[self.first] = opens[edges] = True
        words, stops = np.cumsum(self.is_word), np.flatnonzero(self.each("has_stop"))
        for pair in distinct(
            self.pair[stops[words[stops] < words[edges[self.pair[stops]]]]]
        ).tolist():
            side = self.sides[pair]
            starts = {start for start, _ in self.language.split(side.text)}
            opens[self.first[pair] + 1 : edges[pair]] = [t.start in starts for t in side.tokens[1:]]
        return opens
