"""The types that every format of ready-made pairs is read into."""

from collections.abc import Sequence
from typing import NamedTuple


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
