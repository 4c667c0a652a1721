"""Shortens a long example to the text around its highlights."""

from collections.abc import Sequence

from diglot_core.model.pairs import Span

_MARGIN = {True: 75, False: 24}
"""Characters kept on each side of a highlight, with spaces between words and without."""
_BRIEF_MARGIN = {True: 28, False: 10}


def trimmed_parts(
    text: str, highlights: Sequence[Span], *, spaced: bool, space: str = " ", brief: bool = False
) -> list[Span]:
    """Returns the spans to hide. A visible `space`, such as the tsheg, stays with its word."""
    margin = (_BRIEF_MARGIN if brief else _MARGIN)[spaced]
    if len(text) <= 3 * margin:
        return []
    parts, shown_to = [], 0
    for start, end in [*sorted(highlights), (len(text) + margin, 0)]:
        first, last = shown_to, start - margin
        if spaced:
            first = first and text.find(space, first) + 1
            if last != len(text):
                last = text.rfind(space, 0, max(last, 0)) + len(space.strip())
        if first >= shown_to and last - first >= margin // 2:
            parts.append((first, last))
        shown_to = max(shown_to, end + margin)
    return parts
