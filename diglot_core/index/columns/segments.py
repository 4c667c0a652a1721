"""Makes a searchable segment of a chunk, by adding attributes, pointers and inverted indexes."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from msgspec import json

from diglot_core.index.attributes import STORED_ATTRIBUTES, attribute_keys
from diglot_core.index.columns.arrays import (
    Array,
    firsts,
    narrowed,
    numbering,
    numbers,
    ranges,
)
from diglot_core.index.columns.chunks import (
    BEFORE_WHOLE,
    SOURCE_COLUMNS,
    TABLE_OF,
    Chunk,
    TokenKind,
    TokenType,
    kind_of,
    token_type,
)
from diglot_core.index.columns.counts import word_counts
from diglot_core.index.columns.derived import with_derived
from diglot_core.index.columns.packing import whole
from diglot_core.index.columns.reading import END, Columns, ColumnSegment, string_hashes
from diglot_core.index.fields import unit_term
from diglot_core.languages import Language, Languages
from diglot_core.languages.collation import order_prefixes
from diglot_core.languages.unspaced import Unspaced
from diglot_core.model.pairs import SIDES, Side, Token

_PAIR = "pair.head"


def make_segment(chunk: Chunk, languages: Languages) -> ColumnSegment:
    """Takes a chunk whose tables are sorted. Gives the columns to store, without derived ones."""
    builder = _SegmentBuilder(chunk)
    for side in SIDES:
        builder.add_side(side, languages[side], languages[1 - side])
    columns = Columns([with_derived(ColumnSegment(builder.arrays, builder.targets))])
    for side in SIDES:
        for name, counts in word_counts(columns, side, np.arange(len(chunk.arrays[_PAIR]))).items():
            builder.put(name, counts)
    return ColumnSegment(builder.arrays, builder.targets)


def chunk_of(segment: ColumnSegment) -> Chunk:
    tables = {table: segment.strings(table) for table in TABLE_OF.values()}
    return Chunk({name: narrowed(whole(segment.arrays[name])) for name in SOURCE_COLUMNS}, tables)


class _SegmentBuilder:
    def __init__(self, chunk: Chunk) -> None:
        self.arrays, self._tables = dict(chunk.arrays), chunk.tables
        self.targets = {name: f"{table}.hash" for name, table in TABLE_OF.items()}
        for name, strings in chunk.tables.items():
            self._table(name, strings)

    def add_side(self, side: int, language: Language, target: Language) -> None:
        tokens, arrays = f"token{side}", self.arrays
        types = list(map(token_type, self._tables[f"type{side}"]))
        kinds = np.array([kind_of(t[0], t[2]) if t[2] else TokenKind.EDGE for t in types], np.uint8)
        for rows in tokens, f"part{side}", f"reading{side}":
            self._point_to(rows, next(name for name in SOURCE_COLUMNS if name.startswith(rows)))
        for rows in tokens, f"part{side}":
            self.put(f"{rows}.pair", _owners(arrays[f"pair.{rows}"]), _PAIR)
        pair = arrays[f"{tokens}.pair"]
        arrays[f"{tokens}.kind"] = kinds[arrays[f"{tokens}.type"]]
        is_word = arrays[f"{tokens}.kind"] >= TokenKind.FUNCTION
        self.put(f"{tokens}.word", firsts(is_word))
        self.put(f"pair.words{side}", np.bincount(pair[is_word], minlength=len(arrays[_PAIR])))
        self.put(f"{tokens}.link", firsts(arrays.pop(f"{tokens}.links")), f"link{side}.target")
        self.put(f"type{side}.length", np.array([len(each[0]) for each in types]))
        self.put(f"type{side}.form_size", np.array([len(json.encode(t[0])) - 2 for t in types]))
        self._invert(f"{tokens}.type", len(types))
        self._invert(f"part{side}.headword", len(self._tables[f"inside{side}"]))
        keys = zip(*(attribute_keys(*each, language) for each in types), strict=True)
        values = dict(zip(STORED_ATTRIBUTES, keys, strict=True))
        self._attributes(side, values)
        words = sorted(set(values["word"]))
        self.put(f"{tokens}.words.order", order_prefixes(language, words))
        texts = (each.decode().rpartition(BEFORE_WHOLE)[0] for each in self._tables[f"text{side}"])
        self.put(f"text{side}.key", numbers(numbering(""), map(target.fold, texts)))
        if isinstance(language, Unspaced):
            self._units(side, language, types)

    def put(self, name: str, values: Array, target: str = "") -> None:
        self.arrays[name] = narrowed(values)
        if target:
            self.targets[name] = target

    def _attributes(self, side: int, values: Mapping[str, Sequence[str]]) -> None:
        tokens, inside = f"token{side}", [each.decode() for each in self._tables[f"inside{side}"]]
        uses, table = self.arrays[f"{tokens}.type.size"], f"{tokens}.headwords"
        for attribute, own in values.items():
            if attribute != "headword":
                self._attribute(tokens, attribute, own, uses)
        # A linked part is a headword too, even if it never stands alone.
        known = self._attribute(tokens, "headword", values["headword"], uses, inside)
        self.put(f"inside{side}.headword", numbers(known, inside), f"{table}.hash")
        as_part = np.zeros(len(known), np.int64)
        as_part[self.arrays[f"inside{side}.headword"]] = np.arange(len(inside))
        self.put(f"{table}.inside", as_part)
        for name in table, f"{tokens}.words", f"{tokens}.lemmas":
            self.put(f"{name}.by_hash", np.argsort(self.arrays[f"{name}.hash"]))
            self.arrays[f"{name}.sorted.hash"] = np.sort(self.arrays[f"{name}.hash"])

    def _units(self, side: int, language: Unspaced, types: Sequence[TokenType]) -> None:
        """Adds a second stream, of characters or syllables. A type's units are its pieces."""
        units, tokens, arrays = f"unit{side}", f"token{side}", self.arrays
        pieces = [_pieces(each, language) for each in types]
        sizes = narrowed(np.array([len(each) for each in pieces]))
        keys, begins, ends = zip(*chain.from_iterable(pieces), strict=True)
        of_token, places = sizes[arrays[f"{tokens}.type"]], ranges(np.zeros(len(sizes), int), sizes)
        self.put(f"{units}.token", _owners(of_token), f"{tokens}.type")
        self.put(f"{tokens}.unit", firsts(of_token), f"{units}.token")
        self.put(f"type{side}.piece", firsts(sizes), f"piece{side}.type")
        self.put(f"piece{side}.type", _owners(sizes), f"type{side}.hash")
        self.put(f"piece{side}.begin", np.array(begins))
        self.put(f"piece{side}.end", np.array(ends))
        self.put(f"piece{side}.is_first", places == 0)
        self.put(f"piece{side}.is_last", places + 1 == np.repeat(sizes, sizes))
        by_pair = np.bincount(arrays[f"{tokens}.pair"], of_token, len(arrays[_PAIR]))
        self.put(f"pair.{units}", by_pair.astype(np.int64))
        self._point_to(units, f"{units}.token")
        self._attribute(units, "unit", keys, np.repeat(arrays[f"{tokens}.type.size"], sizes))

    def _point_to(self, rows: str, one_of_their_columns: str) -> None:
        self.put(f"pair.{rows}.first", firsts(self.arrays[f"pair.{rows}"]), one_of_their_columns)

    def _attribute(
        self,
        rows: str,
        attribute: str,
        values: Sequence[str],
        uses: Array,
        more: Sequence[str] = (),
    ) -> dict[str, int]:
        """Adds each type's value, the table of values, and the types that have each."""
        name, table = f"{rows}.type.{attribute}", f"{rows}.{attribute}s"
        strings = sorted(dict.fromkeys(chain(values, more)))
        known = dict(zip(strings, range(len(strings)), strict=True))
        self._table(table, list(map(str.encode, strings)))
        self.put(name, numbers(known, values), f"{table}.hash")
        self._invert(name, len(strings))
        totals = np.bincount(self.arrays[name], uses, len(strings))
        self.put(f"{table}.uses", totals.astype(np.int64))
        return known

    def _invert(self, name: str, values: int) -> None:
        """Adds, for each value of a column, the rows that have it."""
        column = self.arrays[name].astype(np.int64)
        sizes = np.bincount(column, minlength=values)
        column <<= 32
        column |= np.arange(len(column))
        column.sort()
        column &= 0xFFFFFFFF
        self.put(f"{name}.rows", column, name)
        self.put(f"{name}.first", firsts(sizes), f"{name}.rows")
        self.put(f"{name}.size", sizes)

    def _table(self, name: str, strings: Sequence[bytes]) -> None:
        self.arrays[f"{name}.bytes"] = np.frombuffer(END.join([*strings, b""]), np.uint8)
        self.arrays[f"{name}.hash"] = string_hashes(strings)
        sizes = np.fromiter(map(len, strings), np.int64) + len(END)
        self.put(f"{name}.offsets", np.concatenate([[0], np.cumsum(sizes)]))


def _owners(sizes: Array) -> Array:
    """Like `owners`, in half the memory."""
    return np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)


def _pieces(of_type: TokenType, language: Unspaced) -> list[tuple[str, int, int]]:
    """The key and span of each unit of a word. Punctuation and edges have one with no key."""
    form, lemma, pos, grammar = of_type
    if pos in ("", "PUNCT"):
        return [] if pos and not form.strip(language.joiners) else [("", 0, len(form))]
    units = language.units(Side(form, (Token(0, len(form), lemma, pos, grammar),)))
    return [(unit_term(unit.key), unit.start, unit.end) for unit in units]
