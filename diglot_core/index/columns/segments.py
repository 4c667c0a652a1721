"""Makes a searchable segment of a chunk, by adding attributes, pointers and inverted indexes."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from msgspec import json

from diglot_core.index.attributes import STORED_ATTRIBUTES, attribute_keys
from diglot_core.index.columns.arrays import Array, count_pairs, firsts, narrowed, owners, ranges
from diglot_core.index.columns.chunks import SOURCE_COLUMNS, TABLE_OF, Chunk, TokenKind, kind_of
from diglot_core.index.fields import unit_term
from diglot_core.languages import Language, Languages
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import SIDES, Side, Token

END = b"\xff"
"""Ends each string of a table. UTF-8 never has this byte."""

TokenType = tuple[str, str, str, str]
"""A token's form, lemma, part of speech and grammar tags."""
_decode_type = json.Decoder(TokenType).decode
_PAIR = "pair.head"


class ColumnSegment(NamedTuple):
    arrays: dict[str, Array]
    targets: dict[str, str]
    """For a column of row numbers: a column that has those rows."""

    @property
    def pairs(self) -> int:
        return len(self.arrays[_PAIR])

    def chunk(self) -> Chunk:
        tables = {t: self.arrays[f"{t}.bytes"].tobytes().split(END)[:-1] for t in TABLE_OF.values()}
        return Chunk({name: self.arrays[name] for name in SOURCE_COLUMNS}, tables)


def token_type(written: str | bytes) -> TokenType:
    return _decode_type(written) if written else ("", "", "", "")


def string_hash(string: bytes) -> bytes:
    return blake2b(string, digest_size=8).digest()


def make_segment(chunk: Chunk, languages: Languages) -> ColumnSegment:
    """Takes a chunk whose tables are sorted."""
    builder = _SegmentBuilder(chunk)
    for side in SIDES:
        builder.add_side(side, languages[side], [*map(token_type, chunk.tables[f"type{side}"])])
    return ColumnSegment(builder.arrays, builder.targets)


class _SegmentBuilder:
    def __init__(self, chunk: Chunk) -> None:
        self.arrays = dict(chunk.arrays)
        self.targets = {name: f"{table}.hash" for name, table in TABLE_OF.items()}
        for name, strings in chunk.tables.items():
            self._table(name, strings)

    def add_side(self, side: int, language: Language, types: Sequence[TokenType]) -> None:
        tokens, arrays = f"token{side}", self.arrays
        kinds = np.array([kind_of(t[0], t[2]) if t[2] else TokenKind.EDGE for t in types], np.uint8)
        self._stream(tokens, kinds, arrays[f"pair.{tokens}"])
        of_token, pair = arrays[f"{tokens}.type"], arrays[f"{tokens}.pair"]
        first = arrays[f"pair.{tokens}.first"]
        is_word = kinds[of_token] >= TokenKind.FUNCTION
        words_before = firsts(is_word)
        self._put(f"{tokens}.word", words_before - words_before[first][pair])
        self._put(f"pair.words{side}", np.bincount(pair[is_word], minlength=len(first)))
        self._put(f"{tokens}.link", firsts(arrays[f"{tokens}.links"]), f"link{side}.target")
        self._put(f"type{side}.length", np.array([len(each[0]) for each in types]))
        for rows in f"part{side}", f"reading{side}":
            self._put(f"{rows}.pair", owners(arrays[f"pair.{rows}"]), _PAIR)
        keys = zip(*(attribute_keys(*each, language) for each in types), strict=True)
        for attribute, values in zip(STORED_ATTRIBUTES, keys, strict=True):
            self._attribute(tokens, attribute, values)
        for attribute in "word", "lemma":
            table, value = f"{tokens}.{attribute}s", arrays[f"{tokens}.type.{attribute}"]
            counts = np.zeros(len(arrays[f"{table}.hash"]), np.int64)
            found, pairs = count_pairs(value[of_token[is_word]], pair[is_word])
            counts[found] = pairs
            self._put(f"{table}.pairs", counts)
        if isinstance(language, Unspaced):
            self._units(side, language, types, kinds)

    def _units(
        self, side: int, language: Unspaced, types: Sequence[TokenType], kinds: Array
    ) -> None:
        """Adds a second stream, of characters or syllables. A type's units are its pieces."""
        units, tokens = f"unit{side}", f"token{side}"
        pieces = [_pieces(each, language) for each in types]
        sizes = np.array([len(each) for each in pieces])
        keys, begins, ends = zip(*(piece for each in pieces for piece in each), strict=True)
        of_token, places = self.arrays[f"{tokens}.type"], ranges(np.zeros_like(sizes), sizes)
        token = owners(sizes[of_token])
        self._put(f"{units}.type", ranges(firsts(sizes)[of_token], sizes[of_token]))
        self.targets[f"{units}.type"] = f"{units}.type.size"
        self._put(f"{units}.token", token, f"{tokens}.type")
        self._put(f"piece{side}.begin", np.array(begins))
        self._put(f"piece{side}.end", np.array(ends))
        self._put(f"piece{side}.is_first", places == 0)
        self._put(f"piece{side}.is_last", places == np.repeat(sizes, sizes) - 1)
        pair = self.arrays[f"{tokens}.pair"][token]
        by_pair = np.bincount(pair, minlength=len(self.arrays[_PAIR]))
        self._stream(units, np.repeat(kinds, sizes), by_pair)
        self._attribute(units, "unit", keys)

    def _stream(self, rows: str, kinds: Array, by_pair: Array) -> None:
        self._put(f"pair.{rows}", by_pair)
        self._put(f"pair.{rows}.first", firsts(by_pair), f"{rows}.type")
        self._put(f"{rows}.pair", owners(by_pair), _PAIR)
        self._put(f"{rows}.kind", kinds[self.arrays[f"{rows}.type"]])
        self._invert(f"{rows}.type", len(kinds))

    def _attribute(self, rows: str, attribute: str, values: Sequence[str]) -> None:
        """Adds each type's value, the table of values, and the types that have each."""
        name, table, strings = f"{rows}.type.{attribute}", f"{rows}.{attribute}s", sorted({*values})
        ids = {string: number for number, string in enumerate(strings)}
        self._table(table, [string.encode() for string in strings])
        self._put(name, np.array([ids[value] for value in values]), f"{table}.hash")
        self._invert(name, len(strings))
        uses = np.bincount(self.arrays[name], self.arrays[f"{rows}.type.size"], len(strings))
        self._put(f"{table}.uses", uses.astype(np.int64))

    def _invert(self, name: str, values: int) -> None:
        """Adds, for each value of a column, the rows that have it."""
        column = self.arrays[name].astype(np.int64)
        sizes = np.bincount(column, minlength=values)
        self._put(f"{name}.rows", np.sort(column << 32 | np.arange(len(column))) & 0xFFFFFFFF, name)
        self._put(f"{name}.first", firsts(sizes), f"{name}.rows")
        self._put(f"{name}.size", sizes)

    def _table(self, name: str, strings: Sequence[bytes]) -> None:
        self.arrays[f"{name}.bytes"] = np.frombuffer(END.join([*strings, b""]), np.uint8)
        self.arrays[f"{name}.hash"] = np.frombuffer(b"".join(map(string_hash, strings)), np.int64)
        self._put(f"{name}.offsets", np.cumsum([0, *(len(string) + 1 for string in strings)]))

    def _put(self, name: str, values: Array, target: str = "") -> None:
        self.arrays[name] = narrowed(values.astype(np.int64, copy=False))
        if target:
            self.targets[name] = target


def _pieces(of_type: TokenType, language: Unspaced) -> list[tuple[str, int, int]]:
    """The key and span of each unit of a word. Punctuation and edges have one with no key."""
    form, lemma, pos, grammar = of_type
    if pos in ("", "PUNCT"):
        return [] if pos and not form.strip(language.joiners) else [("", 0, len(form))]
    units = language.units(Side(form, (Token(0, len(form), lemma, pos, grammar),)))
    return [(unit_term(unit.key), unit.start, unit.end) for unit in units]
