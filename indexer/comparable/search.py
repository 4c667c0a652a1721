"""Exact nearest-neighbour search between two texts' sentence vectors, a tile at a time."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from diglot_core.model.progress import Advance
from indexer.encoder.hardware import Hardware
from indexer.sentences.arrays import Floats, Ints

NEIGHBOURS = 8
_TILE = 2048
_AT_ONCE = 4096


class Nearest(NamedTuple):
    """A row for each sentence, nearest first. A very short text makes the rows shorter."""

    numbers: Ints
    cosines: Floats


@torch.inference_mode()
def nearest(
    left: Floats, right: Floats, hardware: Hardware, advance: Advance
) -> tuple[Nearest, Nearest]:
    """Returns each side's neighbours in the other. Only one tile of products is in memory."""
    number_type = torch.bfloat16 if hardware.halves else torch.float32

    def tile_of(vectors: Floats, start: int) -> Tensor:
        return torch.from_numpy(vectors[start : start + _TILE]).to(hardware.device, number_type)

    across: list[_Best] = []
    down = [_Best() for _ in range(0, len(right), _TILE)]
    for top in range(0, len(left), _TILE):
        rows = tile_of(left, top)
        across.append(_Best())
        for start, best in zip(range(0, len(right), _TILE), down, strict=True):
            tile = rows @ tile_of(right, start).T
            across[-1].offer(tile, start)
            best.offer(tile.T.contiguous(), top)
        advance(len(rows))
    return _exact(across, left, right), _exact(down, right, left)


def cosines(left: Floats, right: Floats, rows: Ints, columns: Ints) -> Floats:
    found = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        ours, theirs = torch.from_numpy(left[rows[part]]), torch.from_numpy(right[columns[part]])
        found[part] = torch.linalg.vecdot(ours.float(), theirs.float()).numpy()
    return found


class _Best:
    """The best columns so far for a tile's rows."""

    def __init__(self) -> None:
        self._scores = self.columns = torch.empty(0)

    def offer(self, tile: Tensor, start: int) -> None:
        scores, columns = tile.topk(min(NEIGHBOURS, tile.shape[1]))
        columns += start
        if len(self.columns):
            scores, order = torch.cat([self._scores, scores], 1).topk(NEIGHBOURS)
            columns = torch.cat([self.columns, columns], 1).gather(1, order)
        self._scores, self.columns = scores, columns


def _exact(tiles: list[_Best], own: Floats, other: Floats) -> Nearest:
    """Recomputes the chosen neighbours' cosines in float32, and sorts by them."""
    numbers = torch.cat([best.columns for best in tiles]).cpu().numpy()
    rows = np.arange(len(own)).repeat(numbers.shape[1])
    found = cosines(own, other, rows, numbers.ravel()).reshape(numbers.shape)
    order = np.argsort(-found, axis=1, kind="stable")
    return Nearest(np.take_along_axis(numbers, order, 1), np.take_along_axis(found, order, 1))
