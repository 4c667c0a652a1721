"""Splits a hit's texts into highlighted runs. Scripts cannot, as they count in UTF-16."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from diglot_core.concordance.lines import centres
from diglot_core.languages import language
from diglot_core.languages.tibetan.script import TSHEG, TSHEGS
from diglot_core.languages.tibetan.wylie import has_wylie
from diglot_core.model.pairs import Span
from diglot_core.model.schemas import Hit, Passage, Source
from portal.pages.trimming import trimmed_parts
from portal.preferences import Preferences, scripted

Piece = tuple[str, str, str]
"""A piece of a run: its text, the numbers of its word's links, and its pinyin."""


class Run(NamedTuple):
    kind: str
    """core, also, attached, trimmed, or empty."""
    pieces: list[Piece]


class Column(NamedTuple):
    lang: str
    role: str
    """match, translation or version."""
    runs: list[Run]
    is_trimmed: bool
    centre: int | None
    """The index of the run on which a concordance line is centred."""
    edges: list[int]
    """The offsets at which the pieces start, and then the text's length."""


class ExampleLayout(NamedTuple):
    hit: Hit
    columns: tuple[Column, Column]
    is_trimmed: bool
    versions: list[tuple[Source, Column]]
    """The other translators' translations."""


def example(
    hit: Hit,
    preferences: Preferences,
    *,
    trim: bool = True,
    brief: bool = False,
    cuts: Sequence[Sequence[Span]] = ((), ()),
) -> ExampleLayout:
    """`cuts` are more spans, of the match and of its translation, to keep in separate pieces."""
    # A side with no highlight is trimmed around the same relative position as the match.
    focus = hit.match.spans[0][0] / len(hit.match.text) if hit.match.spans else 0.0
    here, there = [link.match for link in hit.links], [link.translation for link in hit.links]
    column = partial(_column, focus=focus if trim else None, brief=brief, preferences=preferences)
    first, its_translation = centres(hit)
    match = column(hit.match, "match", here, first, cuts[0])
    translation = column(hit.translation, "translation", there, its_translation, cuts[1])
    columns = (translation, match) if preferences.swap else (match, translation)
    versions = [(v.document, column(v.translation, "version", (), None, ())) for v in hit.versions]
    is_trimmed = any(each.is_trimmed for each in (*columns, *(other for _, other in versions)))
    return ExampleLayout(hit, columns, is_trimmed, versions)


def plain_runs(passage: Passage, preferences: Preferences) -> list[Run]:
    """Lays out a text that has no links, and is not to be trimmed."""
    return _column(passage, "", (), None, (), focus=None, brief=False, preferences=preferences).runs


def _column(
    passage: Passage,
    role: str,
    linked: Sequence[Span],
    centre: Span | None,
    cuts: Sequence[Span],
    *,
    focus: float | None,
    brief: bool,
    preferences: Preferences,
) -> Column:
    text, trimmed = passage.text, [] if focus is None else _trimmed(passage, focus, brief=brief)
    marks = (
        dict.fromkeys(passage.attached, "attached")
        | dict.fromkeys(passage.also, "also")
        | dict.fromkeys(passage.spans, "core")
    )
    kinds = dict.fromkeys(trimmed, "trimmed")
    kinds.update(zip(_with_tshegs(text, list(marks)), marks.values(), strict=True))
    words: dict[Span, str] = {}
    for number, span in enumerate(_with_tshegs(text, linked)):
        words[span] = f"{words[span]} {number}" if span in words else str(number)
    run_edges = _edges(text, kinds)
    pinyin = _ruby(passage, _edges(text, [*kinds, *cuts])) if preferences.pinyin else {}
    edges = _edges(text, [*kinds, *words, *pinyin, *cuts])
    runs = [Run(kinds.get(span, ""), []) for span in pairwise(run_edges)]
    word_at = {start: (end, links) for (start, end), links in words.items()}
    word_end, links = 0, ""
    letters = (
        _stressed(passage)
        if preferences.stress and passage.stress
        else scripted(text, passage.lang)
    )
    for start, end in pairwise(edges):
        word_end, links = word_at.get(start, (word_end, links))
        shown = "".join(letters[start:end])
        piece = shown, links if start < word_end else "", pinyin.get((start, end), "")
        runs[bisect_right(run_edges, start) - 1].pieces.append(piece)
    middle = run_edges.index(centre[0]) if centre else None
    return Column(passage.lang, role, runs, bool(trimmed), middle, edges)


def _ruby(passage: Passage, run_edges: Sequence[int]) -> dict[Span, str]:
    """Pinyin by whole words, or by syllables in a word that a highlight divides."""
    ruby: dict[Span, str] = {}
    for (start, end), word in passage.pinyin_words:
        if run_edges[bisect_right(run_edges, start)] >= end:
            ruby[start, end] = word
        else:
            ruby.update((span, each) for span, each in passage.pinyin if start <= span[0] < end)
    return ruby


def _trimmed(passage: Passage, focus: float, *, brief: bool) -> list[Span]:
    place = int(focus * len(passage.text))
    highlights = [*passage.spans, *passage.attached, *passage.also] or [(place, place)]
    if has_wylie(language(passage.lang)):
        return trimmed_parts(passage.text, highlights, spaced=True, space=TSHEG, brief=brief)
    spaced = language(passage.lang).spaced
    return trimmed_parts(passage.text, highlights, spaced=spaced, brief=brief)


def _with_tshegs(text: str, spans: Sequence[Span]) -> list[Span]:
    """Extends each span over the Tibetan syllable dot after it, unless a span starts there."""
    starts = {start for start, _ in spans}
    return [
        (start, end + (text.startswith(tuple(TSHEGS), end) and end not in starts))
        for start, end in spans
    ]


def _stressed(passage: Passage) -> Sequence[str]:
    """Adds stress marks, keeping one item for each code point so that spans stay valid."""
    letters = list(passage.text)
    for end in passage.stress:
        letters[end - 1] += "\N{COMBINING ACUTE ACCENT}"
    return letters


def _edges(text: str, spans: Iterable[Span]) -> list[int]:
    return sorted({0, len(text)}.union(*spans))
