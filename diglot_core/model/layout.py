"""A pair's place in the layout of its book: a heading, a line of verse or a note."""

from enum import StrEnum

from msgspec import Struct

ANCHOR_LENGTH = 24


class PairKind(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    VERSE = "verse"
    NOTE = "note"
    FILLER = "filler"
    """A page number, a row of asterisks, or specks from a scanner."""


class Layout(Struct, array_like=True, frozen=True, gc=False):
    """What a file showed of a pair that its text does not. Packed by position, as pairs are."""

    kind: PairKind = PairKind.TEXT
    level: int = 0
    """If the pair starts with a heading that its file declared: that heading's level, from 1."""
    lines: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """On each side, where lines start. A pair that starts a paragraph does not list 0."""
    anchor: str = ""
    """If it starts a note whose mark was taken out: the text before the mark, without spaces.

    A quotation outlives edits of the text around it, which an offset would not.
    """
    starts_stanza: bool = False
    times: tuple[int | None, int | None] = (None, None)
    """For a side that is from subtitles: the second at which it starts."""

    def time(self, side: int) -> int | None:
        """A side's own time, or else the other's."""
        return self.times[1 - side] if self.times[side] is None else self.times[side]


PLAIN = Layout()


def without_spaces(text: str) -> str:
    return "".join(text.split())
