"""Carries a paragraph's layout to its sentences, and theirs to the pair that joins them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from diglot_core.languages import Languages
from diglot_core.model.layout import PLAIN, Layout, PairKind, without_spaces
from indexer.sentences.layout import Paragraph, TextKind


class SentenceLayout(NamedTuple):
    kind: PairKind = PairKind.TEXT
    level: int = 0
    lines: tuple[int, ...] = ()
    """The offsets at which a paragraph or a line of verse starts."""
    anchor: str = ""
    starts_stanza: bool = False
    time: tuple[float, float] | None = None
    """In subtitles: when it starts and ends, in seconds."""


PROSE = SentenceLayout()


def sentence_layouts(paragraph: Paragraph, sentences: Sequence[str]) -> Iterator[SentenceLayout]:
    kind, lines = _kind(paragraph), paragraph.lines
    level = lines[0].level if lines else 0
    # Lines and sentences are matched by counting the characters that are not spaces.
    lengths = (len(without_spaces(line.text)) for line in lines)
    starts = {
        at: line.starts_stanza
        for at, line in zip(accumulate(lengths, initial=0), lines, strict=False)
        if line.is_verse
    }
    count = 0
    for number, text in enumerate(sentences):
        places = [at for at, letter in enumerate(text) if not letter.isspace()] if starts else []
        own = {at for n, at in enumerate(places, count) if n in starts}
        if not number:
            own.add(0)
        anchor = "" if number else paragraph.anchor
        yield SentenceLayout(kind, level, tuple(sorted(own)), anchor, starts.get(count, False))
        count += len(places)


def pair_layout(
    sides: Sequence[Sequence[tuple[str, SentenceLayout]]],
    languages: Languages,
    *,
    starts_paragraph: bool,
) -> Layout | None:
    """Joins the layouts of each side's sentences. None if the pair is plain prose."""
    lines = []
    for sentences, language in zip(sides, languages, strict=True):
        lengths = (len(text) + len(language.between_sentences) for text, _ in sentences)
        placed = zip(accumulate(lengths, initial=0), sentences, strict=False)
        starts = (start + at for start, (_, layout) in placed for at in layout.lines)
        lines.append(tuple(at for at in starts if at or not starts_paragraph))
    firsts = [sentences[0][1] for sentences in sides if sentences]
    kinds = ({layout.kind for _, layout in sentences} for sentences in sides)
    # One file may declare a kind that the other, in plain text, does not show.
    declared = [kind for own in kinds if len(own) == 1 for kind in own if kind != PairKind.TEXT]
    is_run_in = declared[:1] == [PairKind.HEADING] and any(
        at and sentences[0][1].kind != PairKind.HEADING
        for own, sentences in zip(lines, sides, strict=True)
        for at in own
    )
    layout = Layout(
        declared[0] if declared and not is_run_in else PairKind.TEXT,
        next((first.level for first in firsts if first.level), 0),
        (lines[0], lines[1]),
        firsts[0].anchor,
        any(first.starts_stanza for first in firsts),
        (_start(sides[0]), _start(sides[1])),
    )
    return None if layout == PLAIN else layout


def _start(sentences: Sequence[tuple[str, SentenceLayout]]) -> int | None:
    time = sentences[0][1].time if sentences else None
    return int(time[0]) if time else None


def _kind(paragraph: Paragraph) -> PairKind:
    if paragraph.kind == TextKind.NOTE:
        return PairKind.NOTE
    if any(line.level for line in paragraph.lines):
        return PairKind.HEADING
    return PairKind.VERSE if any(line.is_verse for line in paragraph.lines) else PairKind.TEXT
