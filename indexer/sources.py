"""What the readers hand to the pipeline: one source for each document."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpus.types import Langs, Metadata


@dataclass(frozen=True, slots=True)
class GoldLinks:
    """Links that came with a pair. They count its space-separated tokens from 0."""

    sure: frozenset[tuple[int, int]]
    possible: frozenset[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Row:
    texts: tuple[str, str]
    """Both hold text, in the order of the source's languages."""
    place: str
    """For messages: "pairs.tsv, line 12"."""
    gold: GoldLinks | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    place: str
    reason: str
    """The same words for each row with the same fault, so that a summary can count them."""


@dataclass(frozen=True)
class PairSource:
    """Ready pairs."""

    metadata: Metadata
    langs: Langs
    rows: Callable[[], Iterator[Row | Skipped]]
    """Reads from the start on each call, so that a large file is never held whole."""


@dataclass(frozen=True)
class TextSource:
    """A text and its translation, whose sentences are still to be paired."""

    metadata: Metadata
    langs: Langs
    texts: tuple[str, str]
    """Plain text with \\n for line ends. It may be hard-wrapped."""


Source = PairSource | TextSource
