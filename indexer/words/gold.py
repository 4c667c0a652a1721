"""Tokenised pairs, with or without links that people made."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from corpus.errors import InputError
from indexer.sources import GoldLinks

MAX_TOKENS = 2000
"""The most tokens on one side of a pair."""

_LINK = re.compile(r"(\d+)([-p?])(\d+)")
_SEPARATOR = re.compile(r"(?:^|(?<=\s))\|\|\|(?=\s|$)")
_SPACES = re.compile(r"[^ \t\r]+")


@dataclass(frozen=True)
class TokenPair:
    left: tuple[str, ...]
    right: tuple[str, ...]
    links: GoldLinks


def parse_pairs(text: str, name: str) -> Iterator[TokenPair]:
    """Lines of `tokens ||| tokens`, then perhaps `||| links`. Tabs may stand for the bars."""
    for number, line in enumerate(text.removesuffix("\n").split("\n"), start=1):
        try:
            yield _parse(line)
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}.") from None


def pharaoh(links: Iterable[tuple[int, int, bool]]) -> str:
    return " ".join(f"{left}{'-' if sure else 'p'}{right}" for left, right, sure in links)


def _parse(line: str) -> TokenPair:
    cells = _SEPARATOR.split(line) if _SEPARATOR.search(line) else line.split("\t")
    if line.strip() and len(cells) not in (2, 3):
        raise ValueError("expected `tokens ||| tokens`")
    left, right, marks = (tuple(_SPACES.findall(cell)) for cell in [*cells, "", ""][:3])
    if max(len(left), len(right)) > MAX_TOKENS:
        raise ValueError(f"a side has more than {MAX_TOKENS:,} tokens")
    sure: set[tuple[int, int]] = set()
    possible: set[tuple[int, int]] = set()
    for mark in marks:
        found = _LINK.fullmatch(mark)
        if not found or int(found[1]) >= len(left) or int(found[3]) >= len(right):
            raise ValueError(f"{mark} is not a link between two of its tokens, counted from 0")
        (sure if found[2] == "-" else possible).add((int(found[1]), int(found[3])))
    return TokenPair(left, right, GoldLinks(frozenset(sure), frozenset(possible - sure)))
