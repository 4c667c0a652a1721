"""What --model can name."""

from typing import TypeAlias

from indexer.words.aligner import WordAligner
from indexer.words.statistical import MODELS, StatisticalAligner

Aligner: TypeAlias = WordAligner | StatisticalAligner


def load_aligner(model: str | None) -> Aligner:
    return StatisticalAligner(model) if model in MODELS else WordAligner.load(model)
