"""A hit's two texts, cut where their marks change. Browsers count UTF-16, so it is done here."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpus.languages import language
from corpus.shapes import Hit, Passage
from corpus.types import Span
from portal.pages.trimming import trimmed_parts
from portal.preferences import Preferences

Piece = tuple[str, str, str]
"""Its text, the numbers of its word's links, and its pinyin."""


class Run(NamedTuple):
    kind: str
    """core, attached, trimmed, or empty."""
    pieces: list[Piece]


class Column(NamedTuple):
    lang: str
    role: str
    """match or translation."""
    runs: list[Run]
    is_trimmed: bool


class Example(NamedTuple):
    hit: Hit
    columns: tuple[Column, Column]
    is_trimmed: bool


def example(hit: Hit, preferences: Preferences) -> Example:
    # A side with no highlight is kept where its partner's is, as a share of the length.
    focus = hit.match.spans[0][0] / len(hit.match.text) if hit.match.spans else 0.0
    here, there = [link.match for link in hit.links], [link.translation for link in hit.links]
    match = _column(hit.match, "match", here, focus, preferences)
    translation = _column(hit.translation, "translation", there, focus, preferences)
    columns = (translation, match) if preferences.swap else (match, translation)
    return Example(hit, columns, match.is_trimmed or translation.is_trimmed)


def _column(
    passage: Passage, role: str, linked: Sequence[Span], focus: float, preferences: Preferences
) -> Column:
    text, centre = passage.text, int(focus * len(passage.text))
    highlights = [*passage.spans, *passage.attached] or [(centre, centre)]
    trimmed = trimmed_parts(text, highlights, spaced=language(passage.lang).spaced)
    kinds = (
        dict.fromkeys(trimmed, "trimmed")
        | dict.fromkeys(passage.attached, "attached")
        | dict.fromkeys(passage.spans, "core")
    )
    pinyin = dict(passage.pinyin) if preferences.pinyin else {}
    words: dict[Span, str] = {}
    for number, span in enumerate(linked):
        words[span] = f"{words[span]} {number}" if span in words else str(number)
    run_edges = _edges(text, kinds)
    edges = _edges(text, [*kinds, *words, *pinyin])
    runs = [Run(kinds.get(span, ""), []) for span in pairwise(run_edges)]
    word_at = {start: (end, links) for (start, end), links in words.items()}
    word_end, links = 0, ""
    for start, end in pairwise(edges):
        word_end, links = word_at.get(start, (word_end, links))
        piece = text[start:end], links if start < word_end else "", pinyin.get((start, end), "")
        runs[bisect_right(run_edges, start) - 1].pieces.append(piece)
    return Column(passage.lang, role, runs, bool(trimmed))


def _edges(text: str, spans: Iterable[Span]) -> list[int]:
    return sorted({0, len(text)}.union(*spans))
