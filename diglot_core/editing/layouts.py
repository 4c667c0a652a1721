"""Moves paragraphs, lines of verse, headings and notes along with the text that an editor moves."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from diglot_core.model.layout import PLAIN, Layout, PairKind
from diglot_core.model.pairs import SIDES, Pair, Span

Locate = Callable[[int, int, Span], Span]
"""From a side, an old pair's number and a span in it, to where that text is in the new pair."""


def with_layout(new: Pair, old: Sequence[Pair], locate: Locate) -> Pair:
    """Gives a new pair the layout of the old text that it holds."""
    lines: tuple[set[int], set[int]] = set(), set()
    kinds, opening = set[PairKind](), PLAIN
    times: list[int | None] = [None, None]
    for side in SIDES:
        length, is_first = len(new.sides[side].text), True
        for source, pair in enumerate(old):
            layout, end = pair.layout or PLAIN, len(pair.sides[side].text)
            first, last = locate(side, source, (0, end))
            if max(first, 0) >= min(last, length):
                continue
            kinds.add(layout.kind)
            moved = (locate(side, source, (at, end))[0] for at in layout.lines[side] if at)
            lines[side].update(moved)
            # Words typed before the old start belong to its line.
            start = min(first, 0) if is_first else first
            if pair.starts_paragraph or 0 in layout.lines[side]:
                lines[side].add(start)
            if start == 0 and opening == PLAIN:
                opening = layout
            times[side] = layout.times[side] if is_first else times[side]
            is_first = False
    if not kinds and len(old) == 1:  # all of its text was typed anew
        kept = old[0].layout and replace(old[0].layout, lines=((), ()))
        return replace(new, starts_paragraph=old[0].starts_paragraph, layout=kept)
    starts_paragraph = all(0 in lines[side] for side in SIDES if new.sides[side].text)
    left, right = (
        tuple(at for at in sorted(own) if starts_paragraph <= at < len(side.text))
        for own, side in zip(lines, new.sides, strict=True)
    )
    kind = kinds.pop() if len(kinds) == 1 else PairKind.TEXT
    layout = Layout(kind, opening.level, (left, right), opening.anchor, opening.starts_stanza)
    layout = replace(layout, times=(times[0], times[1]))
    return replace(
        new, starts_paragraph=starts_paragraph, layout=None if layout == PLAIN else layout
    )
