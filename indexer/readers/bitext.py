"""A file of ready-made pairs, before its sides are chosen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File
from diglot_core.readers.units import Unit
from indexer.sources import Skipped


@dataclass(frozen=True)
class Bitext:
    """Units whose two sides are still to be chosen."""

    name: str
    file: File
    units: Callable[[], Iterator[Unit | Skipped]]
    """A Skipped is something outside the rows, such as a title above the header."""
    metadata: Metadata | None = None
    hints: tuple[str | None, str | None] = (None, None)
    """The languages that file names suggest."""
