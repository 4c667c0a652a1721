"""The encoder's output for one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor


@dataclass(frozen=True)
class Encoding:
    vectors: Tensor
    """Subwords × kept layers × width, on the encoder's device."""
    word_of: Tensor
    """For each subword, the number of its word. Every word has at least one subword."""
    unknown: tuple[bool, ...]
    """For each word, whether all its subwords are out of vocabulary."""
    punctuation: tuple[bool, ...]

    @property
    def words(self) -> int:
        return len(self.unknown)


def join(parts: Sequence[Encoding]) -> Encoding:
    """Concatenates the encodings of several sentences, without encoding them again."""
    if len(parts) == 1:
        return parts[0]
    offsets = accumulate((part.words for part in parts), initial=0)
    return Encoding(
        torch.cat([part.vectors for part in parts]),
        torch.cat([part.word_of + offset for part, offset in zip(parts, offsets, strict=False)]),
        tuple(flag for part in parts for flag in part.unknown),
        tuple(flag for part in parts for flag in part.punctuation),
    )
