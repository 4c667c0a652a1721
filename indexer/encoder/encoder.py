"""Turns tokenised sentences of any length into vectors."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from diglot_core.languages.base import is_word
from indexer.encoder.encoding import Encoding
from indexer.encoder.hardware import Hardware, batch_by_shape
from indexer.encoder.pretrained import Pretrained

Words = Sequence[str]
_Layers = Callable[[Sequence[Sequence[int]]], Sequence[Tensor]]

_MOST_SUBWORDS = 16
_CACHED_WORDS = 1 << 18
_WINDOW_OVERLAP = 64
_CPU_BATCH, _GPU_BATCH = 640, 1 << 16
"""Subwords in a batch. A CPU batch should fit in the processor's cache."""


class _Word(NamedTuple):
    ids: tuple[int, ...]
    unknown: bool
    punctuation: bool


class _Window(NamedTuple):
    ids: list[int]
    wanted: slice


class PaddedLayers:
    """Runs the layers through transformers, on padded batches."""

    def __init__(self, pretrained: Pretrained, kept: Sequence[int], hardware: Hardware) -> None:
        self._padding_id, self._kept, self._device = pretrained.padding_id, kept, hardware.device
        self._halves = hardware.halves
        self._model: Any = pretrained.model
        self._model.to(hardware.device)
        if self._halves:
            for module in self._model.modules():
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()

    def __call__(self, sentences: Sequence[Sequence[int]]) -> Sequence[Tensor]:
        lengths = np.array([len(ids) for ids in sentences])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self._padding_id)
        ids[mask] = list(chain.from_iterable(sentences))
        inputs, is_real = (torch.from_numpy(array).to(self._device) for array in (ids, mask))
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._halves):
            states = self._model(inputs, is_real, output_hidden_states=True).hidden_states
        kept = torch.stack([states[depth].bfloat16() for depth in self._kept], dim=2)
        return torch.split(kept[is_real], lengths.tolist())


class Encoder:
    def __init__(self, pretrained: Pretrained, layers: Sequence[int], hardware: Hardware) -> None:
        self.layers = tuple(min(layer, pretrained.depth) for layer in layers)
        """The layers whose vectors an encoding keeps. Layer 0 is the embeddings."""
        self.hardware = hardware
        self.width: int = pretrained.model.config.hidden_size
        self._tokenizer, self._window = pretrained.tokenizer, pretrained.window
        self._first_id, self._last_id = pretrained.first_id, pretrained.last_id
        self._unknown_id = pretrained.unknown_id
        self._table: Any = pretrained.model.get_input_embeddings()
        self._run = _fastest(pretrained, self.layers, hardware)
        self._known: dict[str, _Word] = {}

    def cut(self, sentences: Sequence[Words]) -> list[list[_Word]]:
        """Splits words into subwords, in parallel, and caches the result."""
        if len(self._known) > _CACHED_WORDS:
            self._known = {}  # not cleared, since another thread may be using it
        known = self._known
        new = list(set(chain.from_iterable(sentences)).difference(known))
        found = self._tokenizer.encode_batch_fast(new, add_special_tokens=False) if new else []
        for word, encoding in zip(new, found, strict=True):
            ids = tuple(encoding.ids[:_MOST_SUBWORDS]) or (self._unknown_id,)
            known[word] = _Word(ids, set(ids) == {self._unknown_id}, not is_word(word))
        return [[known[word] for word in words] for words in sentences]

    def encode(self, sentences: Sequence[Words]) -> list[Encoding]:
        """Encodes sentences of at least one word each. Duplicates are encoded once."""
        distinct = list(dict.fromkeys(map(tuple, sentences)))
        encodings = dict(zip(distinct, self._encode(distinct, self._run_batched), strict=True))
        return [encodings[tuple(words)] for words in sentences]

    def encode_for_training(self, sentences: Sequence[Words]) -> list[Encoding]:
        """Encodes one batch in this thread, with gradients."""
        return self._encode(sentences, self._run)

    def static_vectors(self, sentences: Sequence[Words]) -> list[Tensor]:
        """Returns subwords × width from the embedding table, without running any layer."""
        ids = [[n for word in words for n in word.ids] for words in self.cut(sentences)]
        flat = torch.tensor(list(chain.from_iterable(ids)), dtype=torch.long)
        vectors: Tensor = self._table(flat.to(self.hardware.device))
        return list(torch.split(vectors, [len(numbers) for numbers in ids]))

    def embed_phrases(self, phrases: Sequence[str]) -> Tensor:
        """Returns a unit vector for each phrase, or zero if the vocabulary lacks all its words."""
        encodings = self.encode([phrase.split() or [phrase] for phrase in phrases])
        means = [encoding.vectors[:, -1].float().mean(0) for encoding in encodings]
        vectors = normalize(torch.stack(means), dim=-1)
        vectors[[n for n, encoding in enumerate(encodings) if all(encoding.unknown)]] = 0
        return vectors

    def _encode(self, sentences: Sequence[Words], run: _Layers) -> list[Encoding]:
        cut = self.cut(sentences)
        windows = [self._windows([n for word in words for n in word.ids]) for words in cut]
        outputs = iter(run([window.ids for group in windows for window in group]))
        encodings = []
        for words, group in zip(cut, windows, strict=True):
            vectors = zip(islice(outputs, len(group)), group, strict=True)
            pieces = [output[window.wanted] for output, window in vectors]
            ids, unknown, punctuation = zip(*words, strict=True)
            word_of = np.repeat(np.arange(len(words)), [len(numbers) for numbers in ids])
            whole = pieces[0] if len(pieces) == 1 else torch.cat(pieces)
            encodings.append(Encoding(whole, torch.from_numpy(word_of), unknown, punctuation))
        return encodings

    def _run_batched(self, sentences: Sequence[Sequence[int]]) -> Sequence[Tensor]:
        budget = self.hardware.sized(_CPU_BATCH, _GPU_BATCH)
        batches = batch_by_shape([(1, len(ids)) for ids in sentences], budget)
        return self.hardware.map_batches(self._run, sentences, batches)

    def _windows(self, ids: list[int]) -> list[_Window]:
        """Returns overlapping windows whose `wanted` slices cover the sentence exactly once."""
        margin = min(_WINDOW_OVERLAP, self._window // 4)
        stride = len(ids) if len(ids) <= self._window else self._window - 2 * margin
        windows = []
        for start in range(0, len(ids), stride):
            end, first = min(start + stride, len(ids)), max(0, start - margin)
            framed = [self._first_id, *ids[first : end + margin], self._last_id]
            windows.append(_Window(framed, slice(1 + start - first, 1 + end - first)))
        return windows


def _fastest(pretrained: Pretrained, layers: Sequence[int], hardware: Hardware) -> _Layers:
    if hardware.precision == torch.int8:
        from indexer.encoder import int8  # numba is slow to import

        if int8.suits(pretrained.model):
            return int8.Int8Layers(pretrained.model, layers)
    return PaddedLayers(pretrained, layers, hardware)
