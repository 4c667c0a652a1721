"""Files of tokenised pairs, with or without links that people made."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from diglot_core.languages.base import SPACED_TOKEN
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import MAX_TOKENS, Link, Tier
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import on_disk
from indexer.readers.gold import parse_links
from indexer.sources import GoldLinks

_BARS = re.compile(r"(?:^|(?<=\s))\|\|\|(?=\s|$)")


@dataclass(frozen=True)
class TokenPair:
    left: tuple[str, ...]
    right: tuple[str, ...]
    links: GoldLinks = field(default_factory=GoldLinks)


def read_pairs(path: Path, encoding: str | None = None) -> list[TokenPair]:
    """Reads lines of `tokens ||| tokens`, with optional `||| links`. Tabs may replace the bars."""
    file, pairs = on_disk(path, encoding), []
    for number, line in enumerate(lines(file), start=1):
        try:
            pairs.append(_parse(line))
        except ValueError as error:
            raise InputError(f"{file.line(number)}: {error}.") from None
    if not any(pair.left or pair.right for pair in pairs):
        raise InputError(f"{file}: it is empty. Give a line of `tokens ||| tokens` for each pair.")
    return pairs


def read_gold(path: Path) -> list[TokenPair]:
    pairs = read_pairs(path)
    if not any(pair.links.sure for pair in pairs):
        raise InputError(f"{path}: it has no links. Give lines of `tokens ||| tokens ||| 0-0 1p2`.")
    return pairs


def pharaoh(links: Iterable[Link]) -> str:
    return " ".join(f"{k.left}{'-' if k.tier == Tier.SURE else 'p'}{k.right}" for k in links)


def _parse(line: str) -> TokenPair:
    cells = _BARS.split(line) if _BARS.search(line) else line.split("\t")
    if line.strip() and len(cells) not in (2, 3):
        raise ValueError("it is not of the form `tokens ||| tokens`")
    first, second, links = [*cells, "", ""][:3]
    left, right = tuple(SPACED_TOKEN.findall(first)), tuple(SPACED_TOKEN.findall(second))
    if max(len(left), len(right)) > MAX_TOKENS:
        raise ValueError(f"a side has more than {MAX_TOKENS:,} tokens. Split it into sentences")
    return TokenPair(left, right, parse_links(links, (first, second), swapped=False))
