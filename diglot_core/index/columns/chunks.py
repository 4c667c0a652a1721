"""Which columns a batch of pairs has, and how the columns of several batches are joined.

A column is named ROWS.FIELD. Rows of tokens, links, parts and readings belong to one side, whose
number ends their name, and `pair.ROWS` says how many of them each pair has. No column of a chunk
points outside its own pair, so chunks can be joined and filtered freely.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex
from msgspec import json

from diglot_core.index.columns.arrays import Array, flags, narrowed, numbering, numbers
from diglot_core.index.engines.base import GRADE_SHIFT
from diglot_core.index.pair_view import FUNCTION_WORDS
from diglot_core.model.pairs import SIDES, Side, Token
from diglot_core.store.packing import SideText

_FIELDS = {
    "token": ("type", "opens", "is_spaced", "links"),
    "link": ("target", "probability", "similarity", "mark", "claims", "text", "evidence"),
    "part": ("token", "begin", "end", "headword", "text", "evidence"),
    "reading": ("term",),
}
"""`opens` marks a sentence's first token. A token's links are those that make its translation, and
each has that translation's `text` and `evidence`. A reading is a term of index/sounds.py.
`is_spaced` and `is_plain` are for texts.py."""
_PAIR_FIELDS = (
    "head", "tail", "stamp", "hash", "document", "position", "is_repeat", "is_paired", "is_plain",
    "rank",
)  # fmt: skip
_ROWS = [f"{rows}{side}" for side in SIDES for rows in _FIELDS]
SOURCE_COLUMNS = [
    *(f"pair.{field}" for field in (*_PAIR_FIELDS, *_ROWS)),
    *(f"{rows}.{field}" for rows in _ROWS for field in _FIELDS[rows[:-1]]),
]
TABLE_OF = {
    "pair.document": "document",
    **{f"token{side}.type": f"type{side}" for side in SIDES},
    **{f"{rows}{side}.text": f"text{side}" for side in SIDES for rows in ("link", "part")},
    **{f"part{side}.headword": f"inside{side}" for side in SIDES},
    **{f"reading{side}.term": f"sound{side}" for side in SIDES},
}
"""The columns that hold the number of a string, and the tables of those strings."""

STRONG, SIMILARITY_SHIFT, SIMILARITY_ZERO, CLUES = 1 << 27, 19, 128, (1 << 18) - 1
"""A translation's evidence is one number, so the greater is the better. 0 means no link."""
PROBABILITY_ONE = 60_000
BEFORE_WHOLE = "\x1f"
"""In a table of translations, it stands before the longer word that one was cut from."""
STOP = regex.compile(r"[\p{Sentence_Terminal}…།༎]")
_HEAD_DIGITS = GRADE_SHIFT // 4

TokenType = tuple[str, str, str, str]
"""A token's form, lemma, part of speech and grammar tags."""
_read_type = json.Decoder(list[str]).decode


class TokenKind(IntEnum):
    EDGE = 0
    """Not a token. One stands before and after each side, so that no match leaves its pair."""
    PAUSE = 1
    STOP = 2
    """Punctuation that can end a sentence. Any other is a pause."""
    FUNCTION = 3
    CONTENT = 4


class LinkMark(IntEnum):
    NONE = 0
    POSSIBLE = 1
    SURE = 2
    VOUCHED = 3


class Chunk(NamedTuple):
    arrays: dict[str, Array]
    tables: dict[str, list[bytes]]
    """Each starts with the empty string."""


def kind_of(form: str, pos: str) -> TokenKind:
    if pos == "PUNCT":
        return TokenKind.STOP if STOP.search(form) else TokenKind.PAUSE
    return TokenKind.FUNCTION if pos in FUNCTION_WORDS else TokenKind.CONTENT


def split_id(pair_id: str) -> tuple[int, int]:
    return int(pair_id[:_HEAD_DIGITS], 16), int(pair_id[_HEAD_DIGITS:], 16)


def stamp_of(sides: Sequence[Side | SideText]) -> int:
    """Tells whether token numbers and offsets that were indexed still suit a stored pair."""
    first, second = sides
    return crc32(f"{first.text}\0{second.text}\0{len(first.tokens)} {len(second.tokens)}".encode())


def token_type(written: str | bytes) -> TokenType:
    """Reads a string of a table of types. The form's other possible lemmas are left out."""
    form, lemma, pos, grammar, *_ = _read_type(written) if written else ("",) * 4
    return form, lemma, pos, grammar


def as_token(written: str | bytes) -> tuple[Side, Token]:
    """The same as a token, in a text of its own."""
    form, lemma, pos, grammar, *others = _read_type(written) if written else ("",) * 4
    token = Token(0, len(form), lemma, pos, grammar, tuple(others))
    return Side(form, (token,)), token


class ChunkJoiner:
    """Joins chunks, and keeps each string once."""

    def __init__(self) -> None:
        self.pairs = 0
        self._arrays: dict[str, list[Array]] = {n: [np.zeros(0, np.uint8)] for n in SOURCE_COLUMNS}
        self._ids = {name: numbering(b"") for name in TABLE_OF.values()}

    def add(self, chunk: Chunk) -> None:
        self.pairs += len(chunk.arrays["pair.head"])
        renumbered = {name: numbers(ids, chunk.tables[name]) for name, ids in self._ids.items()}
        for name, values in chunk.arrays.items():
            table = TABLE_OF.get(name)
            self._arrays[name].append(narrowed(renumbered[table])[values] if table else values)

    def finish(self) -> Chunk:
        """Empties the joiner. The tables are sorted, so that a prefix is found by bisection."""
        arrays = {name: np.concatenate(self._arrays.pop(name)) for name in SOURCE_COLUMNS}
        tables = {name: sorted(ids) for name, ids in self._ids.items()}
        places = {name: np.argsort(numbers(self._ids.pop(name), tables[name])) for name in tables}
        for name, table in TABLE_OF.items():
            arrays[name] = narrowed(places[table])[arrays[name]]
        return Chunk(arrays, tables)


def only(chunk: Chunk, kept: Array) -> Chunk:
    """The pairs that a mask keeps, without the strings that only the others had."""
    masks = {rows: np.repeat(kept, chunk.arrays[f"pair.{rows}"]) for rows in _ROWS} | {"pair": kept}
    arrays = {name: each[masks[name.split(".")[0]]] for name, each in chunk.arrays.items()}
    tables = {}
    for table, strings in chunk.tables.items():
        used = np.concatenate([arrays[name] for name in TABLE_OF if TABLE_OF[name] == table])
        marked = zip(strings, flags(len(strings), used).tolist(), strict=True)
        tables[table] = [string if is_used else b"" for string, is_used in marked]
    return Chunk(arrays, tables)
