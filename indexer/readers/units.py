"""The common types that every format of ready-made pairs is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from diglot_core.model.pairs import Metadata
from indexer.readers.files import File
from indexer.sources import Skipped


class Label(NamedTuple):
    """Names a text within a unit: its column, its JSON key or its XML language."""

    name: str
    tag: str | None = None
    is_side: bool = False
    """Headed with a word such as "source" or "translation"."""
    position: int = 0
    """Tells apart columns that have one heading."""


class Unit(NamedTuple):
    """A row of a table or a translation unit, in all the languages that it has."""

    place: str
    texts: Sequence[tuple[Label, str]]
    links: str = ""
    """Word links in Pharaoh format, from the earlier text to the later."""
    problem: str = ""


@dataclass(frozen=True)
class Bitext:
    """Units whose two sides are still to be chosen."""

    name: str
    file: File
    units: Callable[[], Iterator[Unit | Skipped]]
    """A Skipped is something outside the rows, such as a title above the header."""
    metadata: Metadata | None = None
    hints: tuple[str | None, str | None] = (None, None)
    """The languages that file names suggest."""
