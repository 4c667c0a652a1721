"""Turns a text into sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from diglot_core.languages import Language
from diglot_core.model.pairs import MAX_TOKENS
from indexer.sentences.bead import MAX_SENTENCES
from indexer.sentences.layout import TextKind, paragraphs

__all__ = ["Sentence", "TextKind", "presplit", "split_text"]

_LONGEST = MAX_TOKENS // MAX_SENTENCES
"""Tokens in a sentence."""
_CUTS = ("。.!?！？…།༎༔", ";；", ":：", ",，、")
"""Where to cut an endless sentence, best first."""
_LINE_END = regex.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    starts_paragraph: bool = False
    kind: TextKind = TextKind.BODY


def split_text(text: str, language: Language) -> list[Sentence]:
    sentences = []
    for paragraph, kind in paragraphs(text, language):
        spans = language.split(paragraph) if kind != TextKind.HEADING else [(0, len(paragraph))]
        pieces = (piece for start, end in spans for piece in _cut(paragraph[start:end], language))
        sentences += [Sentence(piece, not n, kind) for n, piece in enumerate(pieces)]
    return sentences


def presplit(text: str) -> list[Sentence]:
    """A sentence a line. Blank lines keep their numbers, and mark paragraphs."""
    lines = [line.strip() for line in _LINE_END.split(text)]
    if not text or text[-1] in "\r\n":
        lines.pop()
    return [Sentence(line, not n or not lines[n - 1]) for n, line in enumerate(lines)]


def _cut(sentence: str, language: Language) -> Iterator[str]:
    tokens = language.analyse(sentence).tokens if len(sentence) > _LONGEST else ()
    first = start = 0
    while len(tokens) - first > _LONGEST:
        choices = range(first + _LONGEST - 1, first + _LONGEST // 4, -1)
        at_marks = (n for marks in _CUTS for n in choices if sentence[tokens[n].start] in marks)
        first = next(at_marks, choices[0]) + 1
        yield sentence[start : tokens[first].start].strip()
        start = tokens[first].start
    yield sentence[start:]
