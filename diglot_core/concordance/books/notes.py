"""Finds a book's notes, and ties each to the place in the text that it explains."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple
from unicodedata import normalize

import regex
from msgspec import Meta, Struct

from diglot_core.model.layout import ANCHOR_LENGTH, PairKind, without_spaces
from diglot_core.model.pairs import SIDES, Span
from diglot_core.store.pair_texts import PairText

_BRACKETED = r"[①-⑳]|〔 ?\d{1,3} ?〕|\[\d{1,3}\]"
_LABEL = regex.compile(rf"{_BRACKETED}|(?P<bare>\d{{1,2}}|\*{{1,3}})(?= \W?\p{{L}})")
"""What a note starts with. A bare number or asterisk starts one only if its mark is found."""
_MARK = regex.compile(
    rf"{_BRACKETED}|(?<=[\p{{Ll}}!?»”\"]|\p{{L}}[.,;]+)\d{{1,2}}(?!\w)"
    r"|(?<=[^\s*] ?)\*{1,3}(?![*\w])"
)
_STRAYED_MARK = regex.compile(r"\d{1,2}(?= \p{Lu}|$)")
"""A mark after a full stop, which sentence splitting gave to the next sentence."""
_INLINE = regex.compile(
    r"\[(?P<number>\d{1,4}) [-–] |[(（](?:[译譯编編原]者?)?[注註][:：]"
    r"|[(（].*(?:[译譯编編]者?[注註]|[Пп]рим\. \p{L}+\.)[)）]$"
)
"""A note that stood in brackets in its sentence, and was moved after the paragraph."""
_NEARBY = 150
"""Pairs. Marks that start again on every page are no further than this from their notes."""
_SHORTEST_ANCHOR = 6


class FoundNote(Struct, frozen=True):
    pair: Annotated[str, Meta(description="The id of the pair that has its mark.")]
    side: int
    mark: Annotated[Span, Meta(description="In that side's text. Empty if no mark is printed.")]
    sentences: Annotated[list[str], Meta(description="The ids of the note's own sentences.")]
    number: Annotated[int, Meta(description="Its own, or its place among its side's notes.")]


class _NoteMark(NamedTuple):
    number: int
    """Its pair's index."""
    span: Span


def find_notes(pairs: Sequence[PairText]) -> tuple[list[FoundNote], set[str]]:
    """Gives the notes that have a place, and the ids of the sentences of all notes."""
    notes, ids = [], set[str]()
    for side in (side for side in SIDES if any(pair.lone_side == side for pair in pairs)):
        for count, (mark, sentences) in enumerate(_notes_of(pairs, side), 1):
            ids.update(own := [sentence.id for sentence in sentences])
            if mark:
                inline = _INLINE.match(sentences[0].texts[side])
                number = int(inline["number"] or count) if inline else count
                notes.append(FoundNote(pairs[mark.number].id, side, mark.span, own, number))
    return notes, ids


def is_filler(pair: PairText) -> bool:
    """Whether it has no words: a row of asterisks, or on one side a page number or specks."""
    text = "".join(pair.texts)
    return not any(map(str.isalpha if pair.lone_side is not None else str.isalnum, text))


def _notes_of(
    pairs: Sequence[PairText], side: int
) -> list[tuple[_NoteMark | None, list[PairText]]]:
    notes: list[tuple[_NoteMark | None, list[PairText]]] = []
    marks: dict[str, list[_NoteMark]] = defaultdict(list)
    body: list[int] = []
    is_open = False
    for n, pair in enumerate(pairs):
        if not (text := pair.texts[side]):
            continue
        is_lone, is_known = pair.lone_side == side, pair.layout.kind == PairKind.NOTE
        may_start = is_lone and pair.starts_paragraph
        label = _LABEL.match(text) if may_start else None
        mark = _claim(marks[_key(label[0])], pairs, n) if label else None
        if may_start and body and (pair.layout.anchor or _INLINE.match(text)):
            notes.append((_anchored(pairs, side, body, pair.layout.anchor), [pair]))
        elif mark or (label and not label["bare"] and is_known):
            notes.append((mark, [pair]))
        elif is_lone and is_open and (not may_start or (is_known and not is_filler(pair))):
            notes[-1][1].append(pair)
        elif is_known and not is_filler(pair):
            notes.append((None, [pair]))
        else:
            body.append(n)
            strayed = None if pair.starts_paragraph else _STRAYED_MARK.match(text)
            for found in filter(None, (strayed, *_MARK.finditer(text))):
                marks[_key(found[0])].append(_NoteMark(n, found.span()))
        is_open = body[-1:] != [n]
    return notes


def _key(label: str) -> str:
    return label if len(label) == 1 else without_spaces(normalize("NFKC", label))


def _claim(marks: list[_NoteMark], pairs: Sequence[PairText], note: int) -> _NoteMark | None:
    """Takes the nearest mark, or its paragraph's first: a paragraph may span two printed pages."""
    if not marks:
        return None
    last = marks[-1]
    is_endnote = pairs[note].texts[pairs[note].lone_side or 0][0] in "〔["
    if note - last.number > _NEARBY and not is_endnote:
        return None
    start = next((n for n in range(last.number, 0, -1) if pairs[n].starts_paragraph), 0)
    return marks.pop(next(at for at, mark in enumerate(marks) if mark.number >= start))


def _anchored(pairs: Sequence[PairText], side: int, body: Sequence[int], anchor: str) -> _NoteMark:
    """Finds the end of the quoted text in what comes before the note, or else takes the end."""
    nearby = body[-_NEARBY:]
    texts = [without_spaces(pairs[n].texts[side]) for n in nearby]
    whole = "".join(texts)
    end = next(_ends(texts, whole, anchor), len(whole))
    for n, squeezed in zip(nearby, texts, strict=True):
        if end <= len(squeezed):
            places = [at for at, c in enumerate(pairs[n].texts[side], 1) if not c.isspace()]
            return _NoteMark(n, (places[end - 1],) * 2)
        end -= len(squeezed)
    raise AssertionError("the end lies within the texts")


def _ends(texts: Sequence[str], whole: str, anchor: str) -> Iterator[int]:
    """Where the anchor may end in the joined texts, likeliest first."""
    if 0 < len(anchor) < ANCHOR_LENGTH:  # then it starts a line
        start = len(whole)
        for text in reversed(texts):
            start -= len(text)
            if whole.startswith(anchor, start):
                yield start + len(anchor)
    for quoted in (anchor, anchor[-_SHORTEST_ANCHOR:]) if anchor else ():
        if (start := whole.rfind(quoted)) >= 0:
            yield start + len(quoted)
