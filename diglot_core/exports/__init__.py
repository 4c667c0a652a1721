"""Writes pairs, hits and the dictionary as files, a module for each format.

The writers in FORMATS stream text and leave out lone sentences. Save it as UTF-8 with newline="",
so that line breaks inside a text stay as they are.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from diglot_core.exports.jsonl import write_jsonl
from diglot_core.exports.pharaoh import write_pharaoh
from diglot_core.exports.tmx import write_tmx
from diglot_core.exports.tsv import write_tsv
from diglot_core.model.pairs import Document, Langs, Pair

__all__ = ["FORMATS", "Writer"]

Writer: TypeAlias = Callable[[Langs, Iterable[tuple[Document, Pair]]], Iterator[str]]

FORMATS: dict[str, Writer] = {
    "tmx": write_tmx,
    "tsv": write_tsv,
    "pharaoh": write_pharaoh,
    "jsonl": write_jsonl,
}
