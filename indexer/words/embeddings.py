"""Caches the embeddings of words and phrases out of context, and compares them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from indexer.encoder.encoder import Encoder
from indexer.words.common_words import common_words

_REMEMBERED = 50_000


class EmbeddingCache:
    def __init__(self, encoder: Encoder, *, with_shipped: bool = False) -> None:
        """The shipped embeddings suit only the shipped encoder, and models trained from it."""
        self._encoder, self._with_shipped = encoder, with_shipped
        self._at_once = encoder.hardware.sized(1 << 10, 1 << 15)
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def begin_batch(self) -> None:
        """Empties a full cache. Nothing is evicted elsewhere, so a batch keeps what it prepared."""
        if len(self._vectors) > _REMEMBERED:
            self._vectors.clear()

    def prepare(self, phrases: Iterable[str]) -> None:
        """Embeds, in bulk, the phrases that are not cached yet."""
        new = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._vectors]
        if new and self._with_shipped:
            shipped = common_words()
            common = [phrase for phrase in new if _printed(phrase) in shipped.numbers]
            self._vectors.update(
                zip(common, shipped.vectors([*map(_printed, common)]), strict=True)
            )
            new = [phrase for phrase in new if phrase not in self._vectors]
        for start in range(0, len(new), self._at_once):
            batch = new[start : start + self._at_once]
            vectors = self._encoder.embed_phrases([*map(_printed, batch)]).cpu().numpy()
            self._vectors.update(zip(batch, vectors, strict=True))

    def matrix(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        self.prepare(phrases)
        return np.stack([self._vectors[phrase] for phrase in phrases])

    def similarity(self, first: str, second: str) -> float:
        return round(float(self._vectors[first] @ self._vectors[second]), 3)


def _printed(phrase: str) -> str:
    """The encoder was trained mostly on Russian printed without ё."""
    return phrase.replace("ё", "е")
