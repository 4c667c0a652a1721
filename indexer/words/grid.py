"""The link classifier's input: feature planes over a word-by-word grid."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot
from torch.nn.utils.rnn import pad_sequence

from indexer.encoder.encoding import Encoding

PLANES_PER_LAYER = 6
SHARED_PLANES = 4
_EXCLUDED = -1e4


@dataclass(frozen=True)
class GridAxis:
    """One side of a batch of pairs, padded."""

    subword_vectors: Tensor  # batch × layers × subwords × width
    word_vectors: Tensor  # batch × layers × words × width, of length 1
    word_of: Tensor  # batch × subwords
    is_subword: Tensor
    is_word: Tensor
    punctuation: Tensor
    position: Tensor

    @classmethod
    def of(cls, sentences: Sequence[Encoding]) -> "GridAxis":
        vectors = pad_sequence([s.vectors for s in sentences], batch_first=True)
        vectors = vectors.transpose(1, 2).to(torch.float32, memory_format=torch.contiguous_format)
        device, words = vectors.device, max(s.words for s in sentences)
        word_of = pad_sequence([s.word_of for s in sentences], batch_first=True, padding_value=-1)
        word_of = word_of.to(device)
        is_subword, word_of = word_of >= 0, word_of.clamp(min=0)
        lengths = torch.tensor([[s.words] for s in sentences], device=device)
        numbers = torch.arange(words, device=device)
        flags = [s.punctuation + (False,) * (words - s.words) for s in sentences]
        pooling = one_hot(word_of, words).float().mT[:, None]
        # On CUDA a product over one subword would need a C compiler, for a Triton kernel.
        pooled = pooling @ vectors if vectors.shape[2] > 1 else vectors
        return cls(
            vectors,
            normalize(pooled, dim=-1),
            word_of,
            is_subword,
            numbers < lengths,
            torch.tensor(flags, device=device),
            (numbers + 0.5) / lengths,
        )


@dataclass(frozen=True)
class Grid:
    rows: GridAxis
    columns: GridAxis
    symmetric: Tensor
    """Batch × planes × rows × columns: the features that treat both sides alike."""
    by_row: Tensor
    """The features that compare a cell with the rest of its row."""
    by_column: Tensor
    is_cell: Tensor

    @classmethod
    def of(cls, left: Sequence[Encoding], right: Sequence[Encoding]) -> "Grid":
        rows, columns = GridAxis.of(left), GridAxis.of(right)
        is_cell = _both(rows.is_word, columns.is_word)
        agreed, row_share, column_share = _subword_attention(rows, columns).chunk(3, dim=1)
        cosine = rows.word_vectors @ columns.word_vectors.mT
        real = cosine.masked_fill(~is_cell, -1)
        distance = (rows.position[:, None, :, None] - columns.position[:, None, None]).abs()
        symmetric = [
            agreed,
            cosine,
            distance,
            _both(rows.punctuation, columns.punctuation),
            ~_both(~rows.punctuation, ~columns.punctuation),
            is_cell,
        ]
        return cls(
            rows,
            columns,
            torch.cat(symmetric, dim=1),
            torch.cat([row_share, 4 * (cosine - real.amax(3, keepdim=True))], dim=1),
            torch.cat([column_share, 4 * (cosine - real.amax(2, keepdim=True))], dim=1),
            is_cell,
        )

    @property
    def agreement(self) -> Tensor:
        """The smaller of the two softmaxes, in the deepest layer."""
        return self.symmetric[:, self.rows.word_vectors.shape[1] - 1]

    @property
    def likeness(self) -> Tensor:
        """The cosine of the words' static embeddings."""
        return self.symmetric[:, self.rows.word_vectors.shape[1]]

    def transposed(self) -> "Grid":
        planes = self.symmetric, self.by_column, self.by_row, self.is_cell
        return Grid(self.columns, self.rows, *(plane.mT for plane in planes))


def _both(row: Tensor, column: Tensor) -> Tensor:
    return row[:, None, :, None] & column[:, None, None, :]


def _subword_attention(rows: GridAxis, columns: GridAxis) -> Tensor:
    """The two softmaxes over subword products and their minimum, max-pooled into words."""
    is_cell = _both(rows.is_subword, columns.is_subword)
    products = (rows.subword_vectors @ columns.subword_vectors.mT).masked_fill(~is_cell, _EXCLUDED)
    by_row, by_column = products.log_softmax(3), products.log_softmax(2)
    # The eighth root keeps runners-up visible: these softmaxes are nearly one-hot.
    logs = torch.cat([torch.minimum(by_row, by_column), by_row / 8, by_column / 8], dim=1)
    logs = logs.masked_fill(~is_cell, _EXCLUDED)
    logs = _max_into_words(logs, rows, dim=2)
    return _max_into_words(logs, columns, dim=3).clamp(min=-30).exp()


def _max_into_words(planes: Tensor, axis: GridAxis, dim: int) -> Tensor:
    shape = list(planes.shape)
    shape[dim] = axis.is_word.shape[1]
    index = axis.word_of[:, None].unsqueeze(5 - dim).expand_as(planes)
    return planes.new_full(shape, _EXCLUDED).scatter_reduce(dim, index, planes, "amax")
