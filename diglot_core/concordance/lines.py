"""Finds where to centre a hit's two lines in the keyword-in-context view."""

from diglot_core.model.pairs import Span
from diglot_core.model.schemas import Hit


def centres(hit: Hit) -> tuple[Span | None, Span | None]:
    """The first match, and the word that translates it, or else the first marked word."""
    if not hit.match.spans:
        return None, None
    first, marked = hit.match.spans[0], hit.translation.spans
    partners = [link.translation for link in hit.links if _overlap(link.match, first)]
    linked = (span for span in marked if any(_overlap(span, partner) for partner in partners))
    return first, next(linked, marked[0] if marked else None)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
