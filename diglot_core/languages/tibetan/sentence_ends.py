"""Where Tibetan sentences end. A shad is a comma too, so the word before it decides."""

from collections.abc import Iterator

import regex

from diglot_core.languages.sentence_ends import CLOSERS, between
from diglot_core.languages.tibetan.grammar import CLAUSE_ENDS, SENTENCE_ENDS
from diglot_core.languages.tibetan.script import (
    SHADS,
    SYLLABLE,
    TSHEGS,
    normalise,
    without_particle,
)
from diglot_core.model.pairs import Span

_HEAD_MARKS = "༁༂༃༄༅༆༇࿓࿔"
_STOP = regex.compile(
    rf"""(?P<last>{SYLLABLE.pattern}|[\p{{Latin}}\p{{Han}}\d%]++)
         (?: [{TSHEGS}]?[{CLOSERS}"'༽]*+\s?(?P<marks>[{SHADS}?!？！。](?:\s*+[{SHADS}?!？！])*+) )?
         (?: \s?[{CLOSERS}༽] | [."']++(?=\s|$) )*+""",
    regex.VERBOSE,
)
"""A syllable or a foreign word, with the marks that close it, if any."""
# The long stroke of ཀ or ག stands for the shad.
_UNWRITTEN_SHAD = regex.compile(rf"(?<=[ཀག][\u0f72\u0f74\u0f7a\u0f7c]?[{CLOSERS}\"]*)\s")
_OPENING = regex.compile(rf"(?<![{_HEAD_MARKS}])[{_HEAD_MARKS}]")
_QUOTING = regex.compile(rf"""["'\s]*+(?:ཞེས|ཅེས|ཟེར)(?![^{TSHEGS}{SHADS}\s])""")
_SHORTEST = 3
"""Syllables. Fewer, with no closing word, are an item of a list or a number."""


def split_tibetan(paragraph: str) -> list[Span]:
    openings = (found.start() for found in _OPENING.finditer(paragraph))
    return between(paragraph, (*openings, *_ends(paragraph)))


def _ends(paragraph: str) -> Iterator[int]:
    length = 0
    for found in _STOP.finditer(paragraph):
        length += 1
        marks = "".join((found["marks"] or "").split())
        is_stop = marks or _UNWRITTEN_SHAD.match(paragraph, found.end())
        if is_stop and not _QUOTING.match(paragraph, found.end()):
            if _closes(normalise(found["last"]), marks, length):
                yield found.end()
            length = 0


def _closes(last: str, marks: str, length: int) -> bool:
    # After ཀ and ག, one shad is written for two.
    if marks not in ("", "།", "༔") or (marks and _UNWRITTEN_SHAD.search(f"{last} ")):
        return True
    particle = without_particle(last)[1]
    if last in CLAUSE_ENDS or particle in ("འི", "འང"):
        return False
    return length >= _SHORTEST or last in SENTENCE_ENDS or particle == "འོ"
