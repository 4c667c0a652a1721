"""The two costly steps, sentence vectors and word links, with their results checkpointed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from diglot_core.model.errors import InputError
from diglot_core.model.progress import Progress, silent
from indexer.batches import by_tokens
from indexer.comparable.checkpoint import PairingCheckpoint
from indexer.comparable.vectors import SentenceEncoder
from indexer.encoder.encoder import Words
from indexer.encoder.encoding import Encoding, join
from indexer.encoder.pretrained import LABSE
from indexer.sentences.arrays import Floats
from indexer.words.aligner import Aligner, WordAligner
from indexer.words.weights import SHIPPED, Weights

Item = TypeVar("Item")
CandidateWords = tuple[Sequence[Words], Sequence[Words]]
"""The words of each sentence on each side of a candidate pair."""


class CachedEncoders:
    def __init__(
        self, aligner: Aligner, checkpoint: Path | None = None, progress: Progress = silent
    ) -> None:
        labse = Weights.read(SHIPPED).shape.fingerprint
        if not isinstance(aligner, WordAligner) or aligner.fingerprint != labse:
            raise InputError("--comparable works only with LaBSE. Leave out --model.")
        self.aligner, self.progress, self.hardware = aligner, progress, aligner.encoder.hardware
        self.checkpoint = PairingCheckpoint(checkpoint)

    def close(self) -> None:
        self.checkpoint.close()

    def vectors(self, task: str, texts: Sequence[str]) -> Floats:
        def work(batch: Sequence[str]) -> Floats:
            return self.sentence_encoder.vectors(batch)

        found = np.empty((len(texts), self.aligner.encoder.width), np.float16)
        with self.progress(task, len(texts), "sentences") as advance:
            self._fill(found, "vector", texts, lambda text: len(text) // 2, work, advance)
        return found

    def link_mass(self, pairs: Sequence[CandidateWords]) -> Floats:
        """Returns pairs × sides × (the share of linked words, that share in the worst sentence)."""

        def size(pair: CandidateWords) -> int:
            return sum(len(words) for side in pair for words in side)

        found = np.empty((len(pairs), 4), np.float32)
        with self.progress("Checking words", len(pairs), "candidates") as advance:
            self._fill(found, self.aligner.signature, pairs, size, self._link, advance)
        return found.reshape(-1, 2, 2)

    def encode(self, sentences: Sequence[Words]) -> list[Encoding]:
        return self.aligner.encoder.encode(sentences)

    @cached_property
    def sentence_encoder(self) -> SentenceEncoder:
        name = self.aligner.encoder_name
        return SentenceEncoder(name if Path(name).is_dir() else LABSE, self.hardware)

    def _fill(
        self,
        rows: Floats,
        task: str,
        items: Sequence[Item],
        size: Callable[[Item], int],
        work: Callable[[Sequence[Item]], Floats],
        advance: Callable[[int], None],
    ) -> None:
        done = 0
        for batch in by_tokens(items, size, self.aligner.tokens_at_once):
            rows[done : done + len(batch)] = self.checkpoint.rows(task, batch, work)
            done += len(batch)
            advance(len(batch))

    def _link(self, pairs: Sequence[CandidateWords]) -> Floats:
        fresh = iter(self.encode([words for pair in pairs for side in pair for words in side]))
        joined = [
            (join([next(fresh) for _ in left]), join([next(fresh) for _ in right]))
            for left, right in pairs
        ]
        rows = []
        for pair, encodings, links in zip(pairs, joined, self.aligner.link(joined), strict=True):
            best = [np.zeros(encoding.words) for encoding in encodings]
            for i, j, probability, _ in links:
                best[0][i], best[1][j] = max(best[0][i], probability), max(best[1][j], probability)
            rows.append([*map(_shares, pair, encodings, best)])
        return np.reshape(rows, (-1, 4))


def _shares(sentences: Sequence[Words], encoding: Encoding, best: Floats) -> tuple[float, float]:
    is_word = ~np.array(encoding.punctuation)

    def share(start: int, stop: int) -> float:
        return float(best[start:stop] @ is_word[start:stop] / max(is_word[start:stop].sum(), 1))

    bounds = pairwise(np.cumsum([0, *map(len, sentences)]))
    return share(0, len(best)), min(share(*each) for each in bounds)
