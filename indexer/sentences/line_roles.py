"""Marks a text's lines as headings or verse, and gives them their notes."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import regex

from diglot_core.model.layout import ANCHOR_LENGTH, PairKind, without_spaces
from indexer.sentences.lines import Line
from indexer.structure import Structure

_VERSE_COLUMNS = range(8, 51)
_LEAST_LINES = 4
_VERSE_LINE = regex.compile(r"[«\"„“(]?\p{Lu}.* |\p{Han}.*[，。；！？]$")
"""Several words that start with a capital, or Chinese that ends with a punctuation mark."""


def with_roles(lines: Sequence[Line], structure: Structure | None) -> list[Line]:
    marked = _with_plain_verse(lines)
    return _with_declared(marked, structure) if structure else marked


def _with_plain_verse(lines: Sequence[Line]) -> list[Line]:
    """Verse is a run of short lines of which many end in the middle of a sentence."""
    marked: list[Line] = []
    for is_short, group in groupby(lines, _may_be_verse):
        run = list(group)
        open_ended = sum(not line.is_ended for line in run)
        has_commas = any(line.text[-1] in ",，" for line in run)
        if is_short and has_commas and len(run) >= _LEAST_LINES and 5 * open_ended >= 2 * len(run):
            is_double_spaced = all(line.after_blank for line in run[1:])
            run = [
                replace(
                    line,
                    is_verse=True,
                    starts_stanza=not n or (line.after_blank and not is_double_spaced),
                )
                for n, line in enumerate(run)
            ]
        marked += run
    return marked


def _may_be_verse(line: Line) -> bool:
    return line.width - line.indent in _VERSE_COLUMNS and bool(_VERSE_LINE.match(line.text))


def _with_declared(lines: list[Line], structure: Structure) -> list[Line]:
    starts, repeated = [line.start for line in lines], set[int]()
    for block in structure.blocks:
        numbers = range(bisect_left(starts, block.start), bisect_left(starts, block.end))
        for n in numbers:
            if block.kind == PairKind.NOTE:
                repeated.add(n)
            elif block.kind == PairKind.HEADING:
                lines[n] = replace(lines[n], level=block.level)
            else:
                # Where each line is a block of its own, only the first starts a stanza.
                is_first = n == numbers[0] and (len(numbers) > 1 or not lines[n - 1].is_verse)
                starts_stanza = is_first or (lines[n].is_verse and lines[n].starts_stanza)
                lines[n] = replace(lines[n], is_verse=True, starts_stanza=starts_stanza)
    for at, text in structure.notes:
        line = lines[n := max(bisect_left(starts, at) - 1, 0)]
        anchor = without_spaces(line.text)[: at - line.start][-ANCHOR_LENGTH:]
        lines[n] = replace(line, notes=(*line.notes, (anchor, text)))
    return [line for n, line in enumerate(lines) if n not in repeated]
