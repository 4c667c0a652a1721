"""Parses word links in Pharaoh format: i-j is sure, and ipj or i?j is possible."""

import re
from collections.abc import Iterator

from diglot_core.languages.base import SPACED_TOKEN
from diglot_core.model.errors import InputError
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import File
from diglot_core.readers.units import Unit
from indexer.sources import GoldLinks, Skipped

_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})")


def are_links(text: str) -> bool:
    return all(map(_LINK.fullmatch, text.split()))


def parse_links(text: str, sides: tuple[str, str], *, swapped: bool) -> GoldLinks:
    """Parses one pair's links, or raises ValueError with the reason to report."""
    if not are_links(text):
        raise ValueError("its links are not of the form 0-0 1p2")
    sure: set[tuple[int, int]] = set()
    possible: set[tuple[int, int]] = set()
    lengths = [len(SPACED_TOKEN.findall(side)) for side in sides]
    for first, mark, second in _LINK.findall(text):
        link = (int(second), int(first)) if swapped else (int(first), int(second))
        if link[0] >= lengths[0] or link[1] >= lengths[1]:
            raise ValueError("a link points past its space-separated tokens, counted from 0")
        (sure if mark == "-" else possible).add(link)
    return GoldLinks(frozenset(sure), frozenset(possible - sure))


def with_links(units: Iterator[Unit | Skipped], file: File) -> Iterator[Unit | Skipped]:
    """Gives each row its line of a links file."""
    remaining = lines(file)
    rows = 0
    for unit in units:
        if isinstance(unit, Skipped):
            yield unit
            continue
        rows += 1
        links = next(remaining, None)
        if links is None and any(text.strip() for _, text in unit.texts):
            raise InputError(
                f"{file.line(rows)}: the links end before {unit.place}. Give a line for each row."
            )
        yield unit._replace(links=links or "")
    if any(line.strip() for line in remaining):
        raise InputError(
            f"{file.line(rows + 1)}: the links go on after the last row. Give a line for each row."
        )
