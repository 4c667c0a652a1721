"""A hit as a row of a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from corpus.lookup.matches import Found
from corpus.types import Span

_COLUMNS = (
    "match", "translation", "tier", "document", "author", "translator", "year", "genre",
    "position", "id",
)  # fmt: skip


class Row(NamedTuple):
    cells: Sequence[str | float | None]
    highlights: Sequence[Sequence[Span]] = ()
    """For the first cells."""


def header(searched: str, other: str) -> Row:
    return Row((searched, other, *_COLUMNS))


def row(found: Found) -> Row:
    stored, view, matches, tier = found
    about, highlights = stored.document.metadata, found.spans
    words = (view.here.text[start:end] for start, end in highlights[0])
    translations = (m.rendering.text for m in matches if m.rendering and m.translation is not None)
    cells = (
        view.here.text,
        view.there.text,
        "; ".join(dict.fromkeys(words)),
        "; ".join(dict.fromkeys(translations)),
        tier.value,
        *(about.title, about.author, about.translator, about.year, about.genre),
        stored.position,
        stored.id,
    )
    return Row(cells, highlights)
