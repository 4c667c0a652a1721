"""One side of a window, as arrays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from indexer.sentences.arrays import Flags
from indexer.sentences.text import EncodedSentence

_LAYERS = [0, -1, -3]
"""The kept layers in which words are compared. The most informative comes last."""
_CLAUSE_ENDS = frozenset(",;:.!?…—–。、།")
_FEW_WORDS = 60


@dataclass(frozen=True)
class WindowSide:
    sentences: Sequence[EncodedSentence]
    vectors: Tensor
    """Layers × words × width, of length 1, on the encoder's device. The rest is on the CPU."""
    starts: Tensor
    """Each sentence's first word, and lastly the number of words."""
    sentence_of: Tensor
    clause_of: Tensor
    subwords: Tensor
    repeats: Tensor
    punctuation: Tensor
    first: Tensor
    width: Tensor
    """For each sentence, the first opposite sentence that it may pair with, and how many."""

    @classmethod
    def of(cls, sentences: Sequence[EncodedSentence], reach: Flags) -> "WindowSide":
        sizes = torch.tensor([len(s.words) for s in sentences])
        sums = torch.cat([_word_sums(s) for s in sentences], dim=1)
        vectors = normalize(sums, dim=-1)
        # Remove the mean vector, which mostly encodes the language. Shrunk for few words.
        vectors -= vectors.sum(1, keepdim=True) / (vectors.shape[1] + _FEW_WORDS)
        opens_clause = [
            not n or (s.words[n - 1][:1] in _CLAUSE_ENDS and not s.encoding.punctuation[n])
            for s in sentences
            for n in range(len(s.words))
        ]
        counts = Counter(word for s in sentences for word in s.words)
        return cls(
            sentences,
            normalize(vectors, dim=-1),
            torch.cat([torch.tensor([0]), sizes.cumsum(0)]),
            torch.repeat_interleave(sizes),
            torch.tensor(opens_clause).cumsum(0) - 1,
            torch.cat([s.encoding.word_of.cpu().bincount() for s in sentences]).float(),
            torch.tensor([float(counts[word]) for s in sentences for word in s.words]),
            torch.tensor([flag for s in sentences for flag in s.encoding.punctuation]),
            torch.from_numpy(reach.argmax(1)),
            torch.from_numpy(np.sum(reach, axis=1)),
        )

    @property
    def sizes(self) -> Tensor:
        return self.starts.diff()

    @property
    def brevity(self) -> float:
        """From 1 for a tiny window to 0 for a long one. Poor matches look better in a tiny one."""
        return _FEW_WORDS / (_FEW_WORDS + len(self.sentence_of))

    def sum_by_sentence(self, by_word: Tensor) -> Tensor:
        return sum_by(self.sentence_of, by_word)


def sum_by(groups: Tensor, values: Tensor) -> Tensor:
    """Sums rows that belong to groups numbered in order."""
    sums = values.new_zeros(int(groups[-1]) + 1, *values.shape[1:])
    return sums.index_add_(0, groups.to(values.device), values)


def _word_sums(sentence: EncodedSentence) -> Tensor:
    encoding = sentence.encoding
    return sum_by(encoding.word_of, encoding.vectors[:, _LAYERS].float()).transpose(0, 1)
