"""Finds the paragraphs, headings and notes of a plain text."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import regex

from diglot_core.languages import Language
from diglot_core.model.layout import ANCHOR_LENGTH, without_spaces
from indexer.sentences.line_roles import with_roles
from indexer.sentences.lines import Line, PageLayout, read_lines
from indexer.structure import Structure

_NUMERAL = r"(?:\d{1,4}|[IVXLC]{1,7}|[〇零一二三四五六七八九十百]{1,5})"
_DIVISION = "глава|часть|книга|том|chapter|part|book|kapitel|teil|chapitre|partie|livre"
_HEADING = regex.compile(
    rf"(?:\d{{1,3}}|[IVXLC]{{1,7}}\.?|[一二三四五六七八九十]{{1,3}})$"
    rf"|(?=\p{{Lu}})(?i:{_DIVISION}) (?:{_NUMERAL}\b[^!?]{{0,60}}(?<![,.])|\w+\.?)$"
    rf"|第 ?{_NUMERAL} ?[章回卷部节節篇](?:[ :：][^。，！？]{{0,30}})?$"
)
_HEADING_COLUMNS = 60
_UNFINISHED = regex.compile(r"^[-–—“«\"]|[,，;；、—–-]$")
_PAGE_NUMBER = regex.compile(r"[-–—·•]? ?\d{1,4} ?[-–—·•]?$")
_SPECKS = regex.compile(r"[^\p{L}\p{N}”]+$")
_FOOTNOTE = regex.compile(r"[①-⑳]|〔\d+〕|\[\d+\] ")
_LONGEST_FOOT = 16
"""The most lines from a page's first footnote to its page number."""
_INLINE_NOTE = regex.compile(
    r" ?(\[\d+ [-–] (?:[^\[\]]|\[[^\[\]]*\])+\]"
    r"|[(（](?:[译譯编編原]者?)?[注註][:：](?:[^()（）]|[(（][^()（）]*[)）])+[)）]"
    r"|[(（][^()（）]+(?:[译譯编編]者?[注註]|[Пп]рим\. (?:пер|перев|ред|авт)\.)[)）])"
)


class TextKind(IntEnum):
    BODY = 0
    HEADING = 1
    NOTE = 2
    """A footnote, a page number, or specks that a scanner read as a line. Never paired."""


class Paragraph(NamedTuple):
    text: str
    kind: TextKind
    lines: Sequence[Line] = ()
    anchor: str = ""
    """For a note whose mark is not in the text: what stood before the mark."""


def paragraphs(
    text: str, language: Language, structure: Structure | None = None
) -> Iterator[Paragraph]:
    """Yields the paragraphs. A note that interrupts one, or is marked in it, comes after it."""
    lines = read_lines(text)
    if not lines:
        return
    lines = with_roles(lines, structure)
    page = PageLayout(lines, language)
    groups = list(_groups(lines, page))
    # Where most paragraphs start with a mark, it is their numbering.
    if 2 * sum(len(group) for group, kind in groups if kind == TextKind.NOTE) > len(lines):
        groups = [
            (group, TextKind.BODY if kind == TextKind.NOTE else kind) for group, kind in groups
        ]
    for group, kind in groups:
        paragraph = page.join(group)
        if kind == TextKind.HEADING:
            yield Paragraph(" ".join(line.text for line in group), kind, group)
        else:
            yield from _without_inline_notes(paragraph, kind, group)
        for anchor, note in (each for line in group for each in line.notes):
            yield Paragraph(note, TextKind.NOTE, anchor=anchor)


def _without_inline_notes(text: str, kind: TextKind, lines: Sequence[Line]) -> Iterator[Paragraph]:
    pieces = _INLINE_NOTE.split(text)
    if rest := "".join(pieces[::2]).strip():
        yield Paragraph(rest, kind, lines)
    anchor = ""
    for before, note in zip(pieces[::2], pieces[1::2], strict=False):
        anchor = without_spaces(anchor + before)[-ANCHOR_LENGTH:]
        yield Paragraph(note, TextKind.NOTE, anchor=anchor)


def _groups(lines: Sequence[Line], page: PageLayout) -> Iterator[tuple[list[Line], TextKind]]:
    body: list[Line] = []
    notes: list[list[Line]] = []
    n = 0
    while n < len(lines):
        line = lines[n]
        if found := _notes_at(lines, n, page, is_open=bool(body) and not body[-1].is_ended):
            notes += found
            n += sum(map(len, found))
            continue
        if not body or _is_title(body[-1]) or _is_title(line) or not page.continues(body[-1], line):
            yield from _finished(body, notes)
            body, notes = [], []
        body.append(line)
        n += 1
    yield from _finished(body, notes)


def _finished(body: list[Line], notes: list[list[Line]]) -> Iterator[tuple[list[Line], TextKind]]:
    if body:
        line = body[0]
        is_bare = not line.is_ended and not _UNFINISHED.search(line.text)
        is_heading = _is_title(line) or (is_bare and line.width - line.indent <= _HEADING_COLUMNS)
        yield body, TextKind.HEADING if len(body) == 1 and is_heading else TextKind.BODY
    for note in notes:
        yield note, TextKind.NOTE


def is_chapter_number(text: str) -> bool:
    return _HEADING.match(text) is not None


def _is_title(line: Line) -> bool:
    return line.level > 0 or is_chapter_number(line.text)


def _notes_at(
    lines: Sequence[Line], n: int, page: PageLayout, *, is_open: bool
) -> list[list[Line]]:
    """Returns the notes that start at line `n`. `is_open`: the text before ends mid-sentence."""
    line = lines[n]
    if line.level:
        return []
    if _PAGE_NUMBER.match(line.text) or (line.after_blank and _SPECKS.match(line.text)):
        interrupts = page.is_wrapped or (n + 1 < len(lines) and lines[n + 1].goes_on)
        return [[line]] if is_open and interrupts else []
    may_be_wrapped = n and not line.after_blank and is_open and page.is_full(lines[n - 1])
    if not _FOOTNOTE.match(line.text) or may_be_wrapped:
        return []
    foot = lines[n : n + _LONGEST_FOOT] if page.is_wrapped else [line]
    number = next((at for at, below in enumerate(foot) if _PAGE_NUMBER.match(below.text)), None)
    notes = [[line]]
    for at in range(n + 1, len(lines) if number is None else n + number):
        below = lines[at]
        if (
            not below.after_blank
            and page.continues(lines[at - 1], below)
            and not _FOOTNOTE.match(below.text)
        ):
            notes[-1].append(below)
        elif number is None:
            break
        else:
            notes.append([below])
    return notes if number is None else [*notes, [foot[number]]]
