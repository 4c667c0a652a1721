"""Cuts a source into sections, and gives their batches in order, whoever makes them.

The cuts are the same in one process and in many, so that the corpus is too.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from indexer.checking import Findings
from indexer.pipeline.reading import CheckedSource, Position, ReadyRows
from indexer.pipeline.stages import Batch, Section

ROWS = 2000
_LOOKAHEAD = 32
"""Rows past a section's end, which show whether its last rows have slipped."""

StartedSection = Callable[[Findings], Iterable[Batch]]
"""Gives a section's batches, and adds what its check found to the findings."""


class SectionCutter:
    """Reads a source once, and holds the rows that unfinished sections may need."""

    def __init__(self, source: CheckedSource, start: Position) -> None:
        self._source, self._first, self._held = source, min(start), list[Any]()
        content = source.content
        read_from = content.read_from if isinstance(content, ReadyRows) else content
        self._rows = iter(read_from(self._first)) if callable(read_from) else None

    def section(self, start: Position) -> Section:
        """Texts are one section, since each pair of theirs depends on the one before."""
        source, stop = self._source, (start[0] // ROWS + 1) * ROWS
        if self._rows is None:
            return Section(source, start)
        end = stop + max(0, start[1] - start[0]) + _LOOKAHEAD
        self._held += islice(self._rows, max(0, end - self._first - len(self._held)))
        own = self._held[min(start) - self._first : end - self._first]
        read_from = partial(_from, own, min(start))
        is_ready = isinstance(rows := source.content, ReadyRows)
        content = replace(rows, read_from=read_from) if is_ready else read_from  # type: ignore[type-var]
        part = replace(source, content=content, skipped=())
        return Section(part, start, stop if end < source.size[0] else None)

    def forget_before(self, position: Position) -> None:
        del self._held[: min(position) - self._first]
        self._first = min(position)


def _from(rows: Sequence[Any], first: int, start: int) -> Sequence[Any]:
    return rows[start - first :]


def in_order(
    source: CheckedSource,
    start: Position,
    begin: Callable[[Section], StartedSection],
    at_once: int,
    findings: Findings,
) -> Iterator[Batch]:
    """Sections are begun on the guess that the rows do not slip, and again if they did."""
    cutter, waiting = SectionCutter(source, start), deque[tuple[Section, StartedSection]]()
    guessed: Position | None = start

    while True:
        while guessed and len(waiting) < at_once:
            section = cutter.section(guessed)
            waiting.append((section, begin(section)))
            guessed = _guessed_end(section)
        section, started = waiting.popleft()
        findings.reached = None
        yield from started(findings)
        if not (expected := _guessed_end(section)):
            return
        if (reached := findings.reached or expected) != expected:
            waiting.clear()
            guessed = reached
        cutter.forget_before(reached)


def _guessed_end(section: Section) -> Position | None:
    (left, right), stop = section.start, section.stop
    return None if stop is None else (stop, stop + right - left)
