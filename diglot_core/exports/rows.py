"""A hit as a row of a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.model.pairs import Span

_COLUMNS = (
    "match", "translation", "tier", "document", "author", "translator", "year", "genre",
    "position", "id",
)  # fmt: skip


class TableRow(NamedTuple):
    cells: Sequence[str | float | None]
    highlights: Sequence[Sequence[Span]] = ()
    """The spans to highlight in each of the first cells."""


def header(searched: str, other: str) -> TableRow:
    return TableRow((searched, other, *_COLUMNS))


def row(found: MatchedPair) -> TableRow:
    stored, view, matches, tier = found
    about, highlights = stored.document.metadata, found.spans
    words = (view.here.text[start:end] for start, end in highlights[0])
    translations = (each.text for match in matches if (each := match.listed_translation))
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
    return TableRow(cells, highlights)
