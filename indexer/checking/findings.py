"""What the check of a file's pairs has to tell the user."""

from dataclasses import dataclass, field


@dataclass
class Findings:
    """Places are as in messages: "pairs.tsv, line 12"."""

    checked: int = 0
    mismatched: list[str] = field(default_factory=list)
    slips: dict[str, int] = field(default_factory=dict)
    """From each of these places on, side 1 stands this many rows below its partner."""
    moved: list[str] = field(default_factory=list)
    """Rows with a cell that was paired with another row's."""
    reached: tuple[int, int] | None = None
    """How many rows of each side are done."""

    def extend(self, later: "Findings") -> None:
        self.checked += later.checked
        self.mismatched += later.mismatched
        self.slips |= later.slips
        self.moved += later.moved
        self.reached = later.reached
