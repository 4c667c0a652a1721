"""Shipped embeddings of common words, so that only rare ones have to be encoded."""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize

from indexer.encoder.pruning import pack, unpack

SHIPPED = Path(__file__).with_name("common-words.npz")
_WIDTH = 256


class CommonWords:
    """Each word has four bits on each principal axis, which moves a cosine by about 0.012."""

    def __init__(self) -> None:
        with np.load(SHIPPED) as file:
            words = file["words"].tobytes().decode().split("\n")
            self._codes, self._steps, self._axes, self._centre = (
                torch.from_numpy(file[name]) for name in ("codes", "steps", "axes", "centre")
            )
        self._axes = self._axes.float()
        self.numbers = {word: number for number, word in enumerate(words)}

    def vectors(self, words: Sequence[str]) -> NDArray[np.float32]:
        numbers = torch.tensor([self.numbers[word] for word in words], dtype=torch.long)
        along = unpack(self._codes[numbers // 2], self._steps)  # a byte serves two words
        along = along[2 * torch.arange(len(words)) + numbers % 2]
        # The part off the centre is stretched to restore the length, since only it was shortened.
        own, centre = normalize(along @ self._axes, dim=1), self._centre
        shared = own @ centre
        lengths = (shared.square() + 1 - centre @ centre).sqrt() - shared
        return (centre + lengths[:, None] * own).numpy()


@cache
def common_words() -> CommonWords:
    return CommonWords()


def write(words: Sequence[str], embeddings: NDArray[np.float32], path: Path) -> None:
    """Leaves out the words that the encoder does not know."""
    is_known = np.linalg.norm(embeddings, axis=1) > 0
    words, vectors = [*compress(words, is_known)], torch.from_numpy(embeddings[is_known])
    centre = vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T.cov())[1][:, -_WIDTH:].T.half()
    along = (vectors - centre) @ axes.float().T
    codes, steps = pack(torch.cat([along, along[: len(along) % 2]]))
    listed = np.frombuffer("\n".join(words).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez_compressed(file, words=listed, codes=codes, steps=steps, axes=axes, centre=centre)
