"""The headings, verse and notes that a book's markup declares, kept beside its plain text.

Positions count the characters that are not whitespace, so they hold however the text is spaced.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from diglot_core.model.layout import PairKind


class Block(NamedTuple):
    """A heading, a stanza, or a note that stands in the text as well as in `Structure.notes`."""

    start: int
    end: int
    kind: PairKind
    level: int = 0


class MarkedFootnote(NamedTuple):
    at: int
    """The position of its mark."""
    text: str


@dataclass
class Structure:
    blocks: list[Block] = field(default_factory=list)
    notes: list[MarkedFootnote] = field(default_factory=list)
