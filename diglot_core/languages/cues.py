"""Tables that tell how a word is pronounced from how it is translated: 长 as длинный is cháng."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class ReadingCue(NamedTuple):
    reading: str
    stems: tuple[str, ...]
    """How its translations begin. A final $ stands for the end of the word."""
    places: tuple[str, ...]


def read_cues(path: Path) -> dict[str, list[ReadingCue]]:
    """Reads a TSV file with a word in its first column, and # before comments."""
    lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    cues: dict[str, list[ReadingCue]] = {}
    for row in csv.DictReader(lines, delimiter="\t", restval=""):
        stems, places = (tuple(row.get(name, "").split()) for name in ("stems", "places"))
        cues.setdefault(next(iter(row.values())), []).append(
            ReadingCue(row["reading"], stems, places)
        )
    return cues


def by_translation(cues: Iterable[ReadingCue], translation: str) -> str:
    """The reading that a translation's words point to. Empty if none does, or several do."""
    words = [f"{word}$" for word in translation.lower().replace("ё", "е").split()]
    fitting = [cue.reading for cue in cues if any(word.startswith(cue.stems) for word in words)]
    return fitting[0] if len(fitting) == 1 else ""
