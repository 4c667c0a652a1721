"""Turns a text into sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from diglot_core.languages import Language
from diglot_core.model.pairs import MAX_TOKENS
from indexer.sentences.bead import MAX_SENTENCES
from indexer.sentences.layout import TextKind, paragraphs
from indexer.sentences.sentence_layout import PROSE, SentenceLayout, sentence_layouts
from indexer.structure import Structure

_MOST_TOKENS = MAX_TOKENS // MAX_SENTENCES
_CUTS = ("。.!?！？…།༎༔", ";；", ":：", ",，、")
"""Where to cut an overlong sentence, best first."""
_LINE_END = regex.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class InputSentence:
    text: str
    starts_paragraph: bool = False
    kind: TextKind = TextKind.BODY
    layout: SentenceLayout = PROSE


def split_text(
    text: str, language: Language, structure: Structure | None = None
) -> list[InputSentence]:
    sentences = []
    for paragraph in paragraphs(text, language, structure):
        whole, kind = paragraph.text, paragraph.kind
        spans = language.split(whole) if kind != TextKind.HEADING else [(0, len(whole))]
        pieces = [
            piece for start, end in spans for piece in cut_to_length(whole[start:end], language)
        ]
        layouts = enumerate(zip(pieces, sentence_layouts(paragraph, pieces), strict=True))
        sentences += [InputSentence(piece, not n, kind, layout) for n, (piece, layout) in layouts]
    return sentences


def presplit(text: str) -> list[InputSentence]:
    """Reads a sentence a line. Blank lines are counted too, and mark paragraphs."""
    lines = [line.strip() for line in _LINE_END.split(text)]
    if not text or text[-1] in "\r\n":
        lines.pop()
    return [InputSentence(line, not n or not lines[n - 1]) for n, line in enumerate(lines)]


def cut_to_length(sentence: str, language: Language) -> Iterator[str]:
    tokens = language.analyse(sentence).tokens if len(sentence) > _MOST_TOKENS else ()
    first = start = 0
    while len(tokens) - first > _MOST_TOKENS:
        choices = range(first + _MOST_TOKENS - 1, first + _MOST_TOKENS // 4, -1)
        at_marks = (n for marks in _CUTS for n in choices if sentence[tokens[n].start] in marks)
        first = next(at_marks, choices[0]) + 1
        yield sentence[start : tokens[first].start].strip()
        start = tokens[first].start
    yield sentence[start:]
