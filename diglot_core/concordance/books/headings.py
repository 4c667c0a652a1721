"""Finds a book's headings: those that its file declared, or else those that its text shows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

import regex
from msgspec import Meta, Struct

from diglot_core.model.layout import PairKind
from diglot_core.model.pairs import SIDES
from diglot_core.store.pair_texts import PairText

_HAN_NUMBER = "[〇零一二三四五六七八九十百]{1,5}"
_ROMAN = "[IVXLCХІ]{1,7}"  # scanned Russian has Cyrillic look-alikes
_NUMBER = rf"(?:\d{{1,4}}|{_ROMAN}|{_HAN_NUMBER})"
_TITLE = r"(?:[.:]? [^!?]{0,80}(?<![,;])|[.:])?"
_ORDINAL = (
    r"(?i:(?:перв|втор|трет|четв[её]рт|пят|шест|седьм|восьм|девят|десят|\w+дцат|последн)\w{2}"
    r"|one|two|three|four|five|six|seven|eight|nine|ten)"
)


def _division(words: str, characters: str) -> regex.Pattern[str]:
    return regex.compile(
        rf"(?=\p{{Lu}})(?i:{words}) (?:{_NUMBER}|{_ORDINAL})\b(?! \p{{Ll}}){_TITLE}"
        rf"|第 ?{_NUMBER} ?[{characters}][^。，！？]{{0,30}}"
    )


_PART = _division("часть|книга|том|part|book|volume|teil|buch|partie|livre", "卷部篇")
_CHAPTER = _division("глава|chapter|kapitel|chapitre", "章回节節")
_NAMED = regex.compile(
    r"(?=\P{Ll})(?i:пролог|эпилог|предисловие|послесловие|вступление|заключение|примечания"
    r"|[eé]pilog(?:ue)?|prolog(?:ue)?|pr[eé]face|vorwort|nachwort"
    r"|序言?|前言|引子|楔子|尾 ?[声聲]|[后後][记記])\.?"
)
_NUMERAL = regex.compile(rf"(?:{_NUMBER})\.?")
_NUMBERED = regex.compile(r"\d{1,3}\. ?[\p{Lu}\p{Han}][^.,:;!?。，：；！？]{0,40}")
_SUBTITLE = regex.compile(r"[«《]?[\p{Lu}\p{Han}].{0,58}[\p{L}\p{N}][»》]?")
_SHORTEST_CHAPTER = 10
"""Pairs. It tells chapters that are only numbered from numbered notes."""
_LONGEST_TITLE = 120


class Chapter(Struct, frozen=True):
    pair: Annotated[str, Meta(description="The id of the pair that it starts with.")]
    position: int
    level: Annotated[int, Meta(description="1 for the largest divisions.")]
    titles: Annotated[tuple[str, str], Meta(description="On each side. One may be empty.")]


def find_headings(pairs: Sequence[PairText]) -> tuple[list[Chapter], dict[str, int]]:
    """Gives the contents, and the level of each pair that is wholly a heading, by id."""
    is_declared = any(pair.layout.level for pair in pairs)
    found = dict(_declared(pairs) if is_declared else _inferred(pairs))
    ranks = {level: rank for rank, level in enumerate(sorted(set(found.values())), 1)}
    contents: list[Chapter] = []
    levels = {}
    for n, level in found.items():
        pair, lines = pairs[n], _lines(pairs[n])
        subtitles = (line for own in lines for line in own[1:])
        is_whole = pair.layout.kind == PairKind.HEADING or all(map(_SUBTITLE.fullmatch, subtitles))
        if is_whole:
            levels[pair.id] = ranks[level]
        else:
            lines = [own[:1] for own in lines]
        titles = _joined(*lines[0]), _joined(*lines[1])
        if found.get(n - 1) == level and pairs[n - 1].id in levels:
            first = contents.pop()  # a number and its title, or two sides that were not paired
            left, right = (_joined(first.titles[side], titles[side]) for side in SIDES)
            contents.append(Chapter(first.pair, first.position, first.level, (left, right)))
        else:
            contents.append(Chapter(pair.id, pair.position, ranks[level], titles))
    return contents, levels


def _declared(pairs: Sequence[PairText]) -> Iterator[tuple[int, int]]:
    return ((n, pair.layout.level) for n, pair in enumerate(pairs) if pair.layout.level)


def _inferred(pairs: Sequence[PairText]) -> Iterator[tuple[int, int]]:
    """Yields each heading's index and level. In ready pairs, a bare number is no heading."""
    has_paragraphs = any(pair.starts_paragraph for pair in pairs)
    last, level, number = -_SHORTEST_CHAPTER, 0, 0
    for n, pair in enumerate(pairs):
        titles = [own[0] for own in _lines(pair) if own]
        if (
            pair.layout.kind == PairKind.NOTE
            or min(map(len, titles), default=_LONGEST_TITLE) >= _LONGEST_TITLE
        ):
            continue
        if any(map(_PART.fullmatch, titles)):
            last, level, number = n, 1, 0
        elif any(_CHAPTER.fullmatch(title) or _NAMED.fullmatch(title) for title in titles):
            last, level = n, 2
        elif not has_paragraphs:
            continue
        elif pair.lone_side is not None and titles[0].isdecimal():
            # Most likely a page number, unless it counts on from the last chapter.
            is_next = pair.starts_paragraph and int(titles[0]) in (number + 1, number or 2)
            if not is_next or (n - last < _SHORTEST_CHAPTER and level != 1):
                continue
            last, level, number = n, 2, int(titles[0])
        elif _is_numbered(pair, titles):
            last, level = n, 2
            number = next((int(title) for title in titles if title.isdecimal()), number)
        elif not (n in (0, last + 1) and all(map(_SUBTITLE.fullmatch, titles))):
            continue
        yield n, level or 1


def _is_numbered(pair: PairText, titles: Sequence[str]) -> bool:
    if pair.lone_side is not None and titles[0] == "I":
        return False  # as often a scanner's speck as a number
    starts_line = pair.starts_paragraph or any(0 in lines for lines in pair.layout.lines)
    return starts_line and any(_NUMERAL.fullmatch(t) or _NUMBERED.fullmatch(t) for t in titles)


def _lines(pair: PairText) -> list[list[str]]:
    return [
        [
            line
            for start, end in pairwise((0, *starts, len(text)))
            if (line := text[start:end].strip())
        ]
        for text, starts in zip(pair.texts, pair.layout.lines, strict=True)
    ]


def _joined(*titles: str) -> str:
    return " · ".join(filter(None, titles))[: 2 * _LONGEST_TITLE]
