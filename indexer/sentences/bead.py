"""The result of sentence alignment."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from diglot_core.languages import Language
from diglot_core.model.layout import Layout
from diglot_core.model.pairs import Side, Token
from indexer.encoder.encoding import Encoding

MAX_SENTENCES = 8
"""On either side of a bead."""


@dataclass(frozen=True)
class Bead:
    """Sentences that translate each other, or one sentence that has no partner."""

    left: range
    right: range
    confidence: float
    starts_paragraph: bool
    sides: tuple[Side, Side]
    encodings: tuple[Encoding, Encoding] | None
    """One word for each token of the sides. None for a one-sided bead."""
    layout: Layout | None = None
    """Set by the pipeline, once the sides are in the corpus's order."""

    def __str__(self) -> str:
        return f"{list(self.left)}:{list(self.right)}"

    def mirrored(self) -> "Bead":
        sides, encodings = self.sides[::-1], self.encodings and self.encodings[::-1]
        return Bead(self.right, self.left, self.confidence, self.starts_paragraph, sides, encodings)


def join_sides(sides: Sequence[Side], language: Language, *, are_cues: bool = False) -> Side:
    """Subtitles with no final mark are kept apart by a space, in any script."""
    if len(sides) == 1:
        return sides[0]
    text = ""
    tokens: list[Token] = []
    for side in sides:
        if text:
            text += " " if are_cues and text[-1].isalnum() else language.between_sentences
        tokens += [
            replace(t, start=t.start + len(text), end=t.end + len(text)) for t in side.tokens
        ]
        text += side.text
    return Side(text, tuple(tokens))
