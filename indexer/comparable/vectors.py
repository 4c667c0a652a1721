"""One vector for a whole sentence, from all of LaBSE's layers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import normalize

from indexer.encoder.encoder import Encoder
from indexer.encoder.hardware import Hardware
from indexer.encoder.pretrained import load_pretrained
from indexer.sentences.arrays import Floats

_DEPTH = 12


class SentenceEncoder(Encoder):
    """The word linker stops at layer 8, and only the last layer is trained to find translations."""

    def __init__(self, name: str, hardware: Hardware) -> None:
        pretrained = load_pretrained(name, _DEPTH)
        super().__init__(pretrained, [_DEPTH], hardware)
        self._pooler: Any = pretrained.pooler

    @torch.inference_mode()
    def vectors(self, texts: Sequence[str]) -> Floats:
        """Of length 1. A text that overflows the model's window is judged by its beginning."""
        cut = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        framed = [[self._first_id, *each.ids[: self._window], self._last_id] for each in cut]
        firsts = torch.stack([states[0] for states in self._run_batched(framed)])
        return normalize(self._pooler(firsts.float().cpu()), dim=-1).numpy()
