"""Turns pairs into columns, and joins the columns of several batches.

A column is named ROWS.FIELD. Rows of tokens, links, parts and readings belong to one side, whose
number ends their name, and `pair.ROWS` says how many of them each pair has. No column of a chunk
points outside its own pair, so chunks can be joined and filtered freely.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex
from msgspec import json

from diglot_core.index.columns.arrays import Array, flags, narrowed
from diglot_core.index.engines.base import GRADE_SHIFT
from diglot_core.index.pair_view import FUNCTION_WORDS, Occurrence, PairTranslation, PairView
from diglot_core.languages.base import LONGEST
from diglot_core.model.pairs import SIDES, Pair, Tier

_FIELDS = {
    "token": ("type", "opens", "text", "evidence", "links"),
    "link": ("target", "probability", "similarity", "mark", "claims"),
    "part": ("token", "begin", "end", "headword", "text", "evidence"),
    "reading": ("term",),
}
"""`opens` marks a sentence's first token. `text` and `evidence` are of a token's translation."""
_PAIR_FIELDS = (
    "head", "tail", "stamp", "document", "is_repeat", "is_paired", "rank", "ease0", "ease1",
)  # fmt: skip
_ROWS = [f"{rows}{side}" for side in SIDES for rows in _FIELDS]
SOURCE_COLUMNS = [
    *(f"pair.{field}" for field in (*_PAIR_FIELDS, *_ROWS)),
    *(f"{rows}.{field}" for rows in _ROWS for field in _FIELDS[rows[:-1]]),
]
TABLE_OF = {
    "pair.document": "document",
    **{f"token{side}.type": f"type{side}" for side in SIDES},
    **{f"{rows}{side}.text": f"text{side}" for side in SIDES for rows in ("token", "part")},
    **{f"part{side}.headword": f"inside{side}" for side in SIDES},
    **{f"reading{side}.term": f"sound{side}" for side in SIDES},
}
"""The columns that hold the number of a string, and the tables of those strings."""

STRONG, SIMILARITY_SHIFT, SIMILARITY_ZERO, CLUES = 1 << 27, 19, 128, (1 << 18) - 1
"""A translation's evidence is one number, so the greater is the better. 0 means no link."""
PROBABILITY_ONE = 60_000
BEFORE_WHOLE = "\x1f"
"""In a table of translations, it stands before the longer word that one was cut from."""
_STOP = regex.compile(r"[\p{Sentence_Terminal}…།༎]")
_HEAD_DIGITS = GRADE_SHIFT // 4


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
        return TokenKind.STOP if _STOP.search(form) else TokenKind.PAUSE
    return TokenKind.FUNCTION if pos in FUNCTION_WORDS else TokenKind.CONTENT


def split_id(pair_id: str) -> tuple[int, int]:
    return int(pair_id[:_HEAD_DIGITS], 16), int(pair_id[_HEAD_DIGITS:], 16)


def stamp_of(pair: Pair) -> int:
    """Tells whether token numbers and offsets that were indexed still suit a stored pair."""
    first, second = pair.sides
    return crc32(f"{first.text}\0{second.text}\0{len(first.tokens)} {len(second.tokens)}".encode())


class ChunkBuilder:
    """Call `add_pair`, and then `add_side` for each of its sides."""

    def __init__(self) -> None:
        self._columns: dict[str, list[int]] = defaultdict(list)
        self._rows: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        self._ids: dict[str, dict[object, int]] = {name: {"": 0} for name in TABLE_OF.values()}

    def add_pair(
        self, pair: Pair, pair_id: str, document: str, is_repeat: bool, grades: Iterable[int]
    ) -> None:
        about = stamp_of(pair), self._id("document", document), is_repeat, pair.is_paired
        self._rows["pair"].append((*split_id(pair_id), *about, *grades))

    def add_side(
        self,
        view: PairView,
        translations: Iterable[tuple[int, PairTranslation]] = (),
        parts: Iterable[Occurrence] = (),
        readings: Iterable[str] = (),
    ) -> None:
        side, text, tokens = view.side, view.here.text, view.here.tokens
        ids, text_ids = self._ids[f"type{side}"], self._ids[f"text{side}"]
        types = [
            ids.setdefault((text[t.start : t.end], t.lemma, t.pos, t.grammar), len(ids))
            for t in tokens
        ]
        texts, evidence, link_counts = ([0] * (len(tokens) + 2) for _ in range(3))
        for number, found in translations:
            texts[number + 1] = text_ids.setdefault(_text(found), len(text_ids))
            evidence[number + 1] = _evidence(found)
        links = []
        for number, link, claims, is_vouched in view.chosen_links():
            link_counts[number + 1] += 1
            similarity = link.phrases[0] or link.phrases[1] or link.similarity
            links.append(
                (
                    link.left if side else link.right,
                    round(link.probability * PROBABILITY_ONE),
                    round(100 * similarity) + SIMILARITY_ZERO,
                    1 + (link.mark == Tier.SURE) + is_vouched if link.mark else 0,
                    claims,
                )
            )
        own = [0, *types, 0], _sentence_starts(view), texts, evidence, link_counts
        for field, values in zip(_FIELDS["token"], own, strict=True):
            self._columns[f"token{side}.{field}"] += values
        self._columns[f"pair.token{side}"].append(len(texts))
        self._add(f"link{side}", links)
        self._add(f"part{side}", [self._part(view, part) for part in parts])
        self._add(f"reading{side}", [(self._id(f"sound{side}", term),) for term in readings])

    def finish(self) -> Chunk:
        arrays = {name: np.array(self._columns[name], np.int64) for name in SOURCE_COLUMNS}
        for rows, values in self._rows.items():
            fields = _PAIR_FIELDS if rows == "pair" else _FIELDS[rows[:-1]]
            table = np.array(values, np.int64).reshape(-1, len(fields))
            arrays |= {f"{rows}.{field}": table[:, n] for n, field in enumerate(fields)}
        tables = {
            name: [key.encode() if isinstance(key, str) else json.encode(key) for key in ids]
            for name, ids in self._ids.items()
        }
        return Chunk({name: narrowed(values) for name, values in arrays.items()}, tables)

    def _add(self, rows: str, values: Sequence[tuple[int, ...]]) -> None:
        self._rows[rows] += values
        self._columns[f"pair.{rows}"].append(len(values))

    def _id(self, table: str, string: str) -> int:
        return self._ids[table].setdefault(string, len(self._ids[table]))

    def _part(self, view: PairView, part: Occurrence) -> tuple[int, ...]:
        assert part.translation
        start, side = view.here.tokens[part.token].start, view.side
        place = part.token, part.span[0] - start, part.span[1] - start
        text = self._id(f"text{side}", _text(part.translation))
        return *place, self._id(f"inside{side}", part.headword), text, _evidence(part.translation)


class ChunkJoiner:
    """Joins chunks, and keeps each string once."""

    def __init__(self) -> None:
        self.pairs = 0
        self._arrays: dict[str, list[Array]] = {n: [np.zeros(0, np.uint8)] for n in SOURCE_COLUMNS}
        self._ids: dict[str, dict[bytes, int]] = {name: {b"": 0} for name in TABLE_OF.values()}

    def add(self, chunk: Chunk) -> None:
        self.pairs += len(chunk.arrays["pair.head"])
        renumbered = {
            name: np.array([ids.setdefault(each, len(ids)) for each in chunk.tables[name]])
            for name, ids in self._ids.items()
        }
        for name, values in chunk.arrays.items():
            table = TABLE_OF.get(name)
            self._arrays[name].append(narrowed(renumbered[table])[values] if table else values)

    def finish(self) -> Chunk:
        """Its tables are sorted, so that a string or a prefix is found by bisection."""
        arrays = {name: np.concatenate(parts) for name, parts in self._arrays.items()}
        tables = {name: sorted(ids) for name, ids in self._ids.items()}
        for name, table in TABLE_OF.items():
            old = np.array([self._ids[table][each] for each in tables[table]])
            arrays[name] = narrowed(np.argsort(old))[arrays[name]]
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


def _text(found: PairTranslation) -> str:
    return found.text[:LONGEST] + BEFORE_WHOLE + found.whole[:LONGEST]


def _evidence(found: PairTranslation) -> int:
    similarity = round(100 * found.similarity) + SIMILARITY_ZERO
    return found.is_strong * STRONG | similarity << SIMILARITY_SHIFT | found.clues


def _sentence_starts(view: PairView) -> list[int]:
    """Marks each sentence's first token, and the edge after the last sentence."""
    text, tokens = view.here.text, view.here.tokens
    marks = [0] * (len(tokens) + 2)
    marks[1] = marks[-1] = 1
    last_word = next((token.start for token in reversed(tokens) if token.pos != "PUNCT"), 0)
    if _STOP.search(text, 0, last_word):
        starts = {start for start, _ in view.language.split(text)}
        marks[2:-1] = [token.start in starts for token in tokens[1:]]
    return marks
