"""A hit as a row of a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

from diglot_core.dictionary.matches import MatchedPair
from diglot_core.model.pairs import Span
from diglot_core.search.matching.hit_texts import HitText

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


def row(hit: HitText, highlights: Sequence[Sequence[Span]] = ()) -> TableRow:
    pair_id, document, position, (here, there), spans, translations, tier = hit
    about = document.metadata
    cells = (
        here,
        there,
        "; ".join(dict.fromkeys([here[start:end] for start, end in spans])),
        "; ".join(dict.fromkeys(filter(None, translations))),
        str(tier),
        *(about.title, about.author, about.translator, about.year, about.genre),
        position,
        pair_id,
    )
    return TableRow(cells, highlights)


def highlighted_row(found: MatchedPair) -> TableRow:
    return row(HitText.of(found), found.spans)
