"""The two costly steps, sentence vectors and word links, with their results checkpointed."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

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

CandidateWords = tuple[Sequence[Words], Sequence[Words]]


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

    def vectors(self, title: str, texts: Sequence[str]) -> Floats:
        found, done = np.empty((len(texts), self.aligner.encoder.width), np.float16), 0
        with self.progress(title, len(texts), "sentences") as advance:
            for batch in by_tokens(texts, lambda text: len(text) // 2, self.aligner.tokens_at_once):
                rows = self.checkpoint.rows("vector", batch, self._sentence_vectors)
                found[done : done + len(batch)] = rows
                done += len(batch)
                advance(len(batch))
        return found

    def link_mass(self, pairs: Sequence[CandidateWords]) -> Floats:
        """Returns pairs × sides × (the share of linked words, that share in the worst sentence)."""
        found = []
        with self.progress("Checking words", len(pairs), "candidates") as advance:
            for batch in by_tokens(pairs, _word_count, self.aligner.tokens_at_once):
                found.append(self.checkpoint.rows(self.aligner.signature, batch, self._link))
                advance(len(batch))
        return np.concatenate(found, dtype=np.float32).reshape(-1, 2, 2)

    def encode(self, sentences: Sequence[Words]) -> list[Encoding]:
        return self.aligner.encoder.encode(sentences)

    @cached_property
    def sentence_encoder(self) -> SentenceEncoder:
        name = self.aligner.encoder_name
        return SentenceEncoder(name if Path(name).is_dir() else LABSE, self.hardware)

    def _sentence_vectors(self, texts: Sequence[str]) -> Floats:
        return self.sentence_encoder.vectors(texts)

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


def _word_count(pair: CandidateWords) -> int:
    return sum(len(words) for side in pair for words in side)


def _shares(sentences: Sequence[Words], encoding: Encoding, best: Floats) -> tuple[float, float]:
    is_word = ~np.array(encoding.punctuation)

    def share(start: int, stop: int) -> float:
        return float(best[start:stop] @ is_word[start:stop] / max(is_word[start:stop].sum(), 1))

    bounds = pairwise(np.cumsum([0, *map(len, sentences)]))
    return share(0, len(best)), min(share(*each) for each in bounds)
