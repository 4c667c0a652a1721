"""Lays a book's pairs out as words that can be tapped, with their lines and footnote marks."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from diglot_core.concordance.books.pages import BookPair, Footnote
from diglot_core.model.pairs import SIDES, Langs
from portal.pages.passages import Column, Run, example
from portal.preferences import Preferences


class Segment(NamedTuple):
    """A word, a printed footnote mark, or what stands between them."""

    runs: list[Run]
    word_at: int | None
    starts_line: bool
    mark_of: Footnote | None
    notes_after: list[Footnote]
    """Those whose marks are not in the text, and belong at its end."""


class BookColumn(NamedTuple):
    side: int
    lang: str
    role: str
    segments: list[Segment]
    starts_line: bool


class BookRow(NamedTuple):
    pair: BookPair
    columns: list[BookColumn]


def lay_out(
    pair: BookPair, footnotes: Sequence[Footnote], langs: Langs, preferences: Preferences
) -> BookRow:
    notes = [
        [each for each in footnotes if (each.note.pair, each.note.side) == (pair.hit.id, side)]
        for side in SIDES
    ]
    cuts = [
        [*pair.words[side], *((at, at) for at in pair.lines[side])]
        + [each.note.mark for each in notes[side]]
        for side in SIDES
    ]
    searched = langs.index(pair.hit.match.lang)
    laid = example(pair.hit, preferences, trim=False, cuts=(cuts[searched], cuts[1 - searched]))
    columns = []
    # The sides keep their places whichever was searched, so that reading on does not swap them.
    for side in SIDES[::-1] if preferences.swap else SIDES:
        column = next(each for each in laid.columns if each.lang == langs[side])
        segments = _segments(column, pair, side, notes[side])
        columns.append(BookColumn(side, column.lang, column.role, segments, 0 in pair.lines[side]))
    return BookRow(pair, columns)


def translation_column(
    pairs: Sequence[BookPair], side: int, langs: Langs, preferences: Preferences
) -> list[tuple[BookPair, BookColumn]]:
    """Lays out one side of another translator's pairs, without those that lack it."""
    rows = (lay_out(pair, (), langs, preferences) for pair in pairs)
    return [(row.pair, c) for row in rows for c in row.columns if c.side == side and c.segments]


def _segments(
    column: Column, pair: BookPair, side: int, notes: Sequence[Footnote]
) -> list[Segment]:
    pieces = [Run(run.kind, [piece]) for run in column.runs for piece in run.pieces]
    words = {at: start for start, end in pair.words[side] for at in range(start, end)}
    marks = {at: each for each in notes for at in range(*each.note.mark)}
    unprinted = [each for each in notes if each.note.mark[0] == each.note.mark[1]]
    stops = {*pair.lines[side], *(each.note.mark[1] for each in unprinted)}
    edges, segments = column.edges, []

    def key(n: int) -> tuple[Footnote | None, int | None, int]:
        mark = marks.get(edges[n])
        return mark, None if mark else words.get(edges[n]), sum(at <= edges[n] for at in stops)

    for (mark, word, _), group in groupby(range(len(pieces)), key):
        numbers = list(group)
        start, end = edges[numbers[0]], edges[numbers[-1] + 1]
        after = [each for each in unprinted if each.note.mark[1] == end]
        starts_line = start > 0 and start in pair.lines[side]
        segments.append(Segment([pieces[n] for n in numbers], word, starts_line, mark, after))
    return segments
