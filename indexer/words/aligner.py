"""The neural word aligner: an encoder, and a classifier over each pair of words."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeGuard

import torch

from diglot_core.dictionary.context.vectors import general
from diglot_core.languages import ANALYSIS
from diglot_core.model.errors import InputError, ModelError
from indexer.encoder.adapter import merge
from indexer.encoder.encoder import Encoder, Words
from indexer.encoder.encoding import Encoding
from indexer.encoder.hardware import Hardware, batch_by_shape
from indexer.encoder.pretrained import Pretrained, load_pretrained
from indexer.encoder.pruning import prune
from indexer.words.embeddings import EmbeddingCache
from indexer.words.grid import Grid
from indexer.words.statistical import MODELS, StatisticalAligner
from indexer.words.weights import SHIPPED, Shape, Weights

_LEAST_PROBABILITY = 0.45
_CPU_CELLS, _GPU_CELLS = 8192, 1 << 21


class Candidate(NamedTuple):
    left: int
    right: int
    probability: float
    likeness: float
    """The cosine of the words' static embeddings: a cheap estimate of their similarity."""


def find_model(model: str | None) -> tuple[Weights, Pretrained]:
    """Loads what --model names: a trained file, or an encoder's name or folder."""
    is_trained = model is not None and (Path(model).is_file() or model.endswith(".safetensors"))
    weights = Weights.read(Path(model) if model and is_trained else SHIPPED)
    name = model if model and not is_trained else weights.shape.encoder
    pretrained = load_pretrained(name, max(weights.shape.layers))
    if pretrained.fingerprint != weights.shape.fingerprint:
        if model is None or is_trained:
            raise ModelError(f"{name} is no longer the encoder that the link model was trained on.")
        where = str(Path(name).resolve()) if Path(name).is_dir() else name
        shape = Shape(where, pretrained.fingerprint, pretrained.model.config.hidden_size)
        weights = Weights(shape, {}, {})
    return weights, pretrained


class WordAligner:
    def __init__(self, weights: Weights, pretrained: Pretrained, hardware: Hardware) -> None:
        prune(pretrained.model, weights.pruning)
        merge(pretrained.model, weights.adapter)
        self.encoder = Encoder(pretrained, weights.shape.layers, hardware)
        self.embeddings = EmbeddingCache(self.encoder, with_shipped=bool(weights.pruning))
        self.tokens_at_once = hardware.sized(8000, 150_000)
        self.encoder_name, self.fingerprint = pretrained.name, weights.shape.fingerprint
        self.is_trained = bool(weights.classifier)
        trained = weights.digest if self.is_trained else "bare"
        self.signature = f"{weights.shape.encoder}+{trained}+{ANALYSIS}"
        self._network = weights.network().to(hardware.device).eval() if self.is_trained else None

    @classmethod
    def load(cls, model: str | None = None, hardware: Hardware | None = None) -> "WordAligner":
        hardware = hardware or Hardware.detect()  # first, so that a bad setting fails at once
        return cls(*find_model(model), hardware)

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[list[Candidate]]:
        """Encodes and links tokenised pairs. A pair with an empty side gets no links."""
        encodings = self.encoder.encode([side for pair in pairs if all(pair) for side in pair])
        links = iter(self.link(list(zip(encodings[::2], encodings[1::2], strict=True))))
        return [next(links) if all(pair) else [] for pair in pairs]

    def link(self, pairs: Sequence[tuple[Encoding, Encoding]]) -> list[list[Candidate]]:
        hardware = self.encoder.hardware
        shapes = [(left.words, right.words) for left, right in pairs]
        batches = batch_by_shape(shapes, hardware.sized(_CPU_CELLS, _GPU_CELLS))
        return hardware.map_batches(self._link_batch, pairs, batches)

    def probabilities(self, grid: Grid) -> torch.Tensor:
        if self._network is None:
            # Rescaled so that the threshold means the usual rule: both softmaxes above 0.1.
            return grid.agreement ** math.log(_LEAST_PROBABILITY, 0.1)
        hardware = self.encoder.hardware
        # On a processor this small a network is faster in float32.
        with torch.autocast("cuda", torch.bfloat16, enabled=hardware.is_gpu and hardware.halves):
            return self._network.both_ways(grid).sigmoid()

    def _link_batch(self, pairs: Sequence[tuple[Encoding, Encoding]]) -> list[list[Candidate]]:
        grid = Grid.of(*zip(*pairs, strict=True))
        probabilities = self.probabilities(grid)
        is_link = (probabilities >= _LEAST_PROBABILITY) & grid.is_cell[:, 0]
        links: list[list[Candidate]] = [[] for _ in pairs]
        scores = torch.stack([probabilities[is_link], grid.likeness[is_link]], dim=1).tolist()
        for (number, i, j), (chance, likeness) in zip(
            is_link.nonzero().tolist(), scores, strict=True
        ):
            is_unknown = pairs[number][0].unknown[i] or pairs[number][1].unknown[j]
            links[number].append(Candidate(i, j, chance, 0.0 if is_unknown else likeness))
        return links


Aligner: TypeAlias = WordAligner | StatisticalAligner


def load_aligner(model: str | None, device: str | None = None) -> Aligner:
    if model in MODELS:
        return StatisticalAligner(model)
    return WordAligner.load(model, Hardware.detect(device))


def has_shipped_encoder(aligner: Aligner) -> TypeGuard[WordAligner]:
    """Whether its vectors suit the shipped vocabulary and scorers."""
    return isinstance(aligner, WordAligner) and aligner.fingerprint == general().fingerprint


def encoder_of(aligner: Aligner) -> Encoder:
    if not isinstance(aligner, WordAligner):
        raise InputError(
            "A statistical model links words only, so it needs ready pairs. "
            "For a table of paragraphs, --paired keeps its rows as they are."
        )
    return aligner.encoder
