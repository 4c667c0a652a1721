"""One language's words and their levels."""

from collections import Counter
from typing import NamedTuple

from msgspec import Struct


class Level(NamedTuple):
    step: int
    """The lower, the easier. A1 and HSK 1 are 1."""
    name: str


class LevelList(Struct, frozen=True):
    source: str
    """The name of its file."""
    words: dict[str, Level]
    """By folded headword."""

    def sizes(self) -> dict[str, int]:
        """How many words each level has, easiest first."""
        return {level.name: size for level, size in sorted(Counter(self.words.values()).items())}
