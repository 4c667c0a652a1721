"""The link classifier: a small convolutional net over the word-by-word grid."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from indexer.words.grid import PLANES_PER_LAYER, SHARED_PLANES, Grid, GridAxis


class _Block(nn.Module):
    """Lets a cell see its neighbours, and its best rivals in its row and column."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(channels, channels, 3, padding=1)
        self.row = nn.Linear(channels, channels, bias=False)
        self.column = nn.Linear(channels, channels, bias=False)

    def forward(self, cells: Tensor, is_cell: Tensor) -> Tensor:
        # Padding is zero and no cell is negative, so padding changes no maximum.
        change = self.neighbours(cells.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        change = change + self.row(cells.amax(2, keepdim=True))
        change = change + self.column(cells.amax(1, keepdim=True))
        return relu(cells + change) * is_cell


class LinkNetwork(nn.Module):
    def __init__(self, layers: int, width: int, channels: int, blocks: int) -> None:
        super().__init__()
        self.planes = nn.Linear(layers * PLANES_PER_LAYER + SHARED_PLANES, channels)
        # Learns word classes: articles and particles link differently from nouns.
        self.word_kind = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(width, 16), nn.Tanh(), nn.Linear(16, 2 * channels)
        )
        self.blocks = nn.ModuleList(_Block(channels) for _ in range(blocks))
        self.verdict = nn.Linear(channels, 1)

    def forward(self, grid: Grid) -> Tensor:
        """Returns logits, batch × rows × columns. Swapping the sides changes them a little."""
        planes = torch.cat([grid.symmetric, grid.by_row, grid.by_column], dim=1)
        is_cell = grid.is_cell[:, 0, :, :, None]
        cells = self.planes(planes.permute(0, 2, 3, 1))
        cells = cells + self._kind(grid.rows, 0)[:, :, None] + self._kind(grid.columns, 1)[:, None]
        cells = relu(cells) * is_cell
        for block in self.blocks:
            cells = block(cells, is_cell)
        logits: Tensor = self.verdict(cells)[..., 0]
        return logits.float()

    def both_ways(self, grid: Grid) -> Tensor:
        logits: Tensor = (self(grid) + self(grid.transposed()).mT) / 2
        return logits

    def _kind(self, axis: GridAxis, which: int) -> Tensor:
        kinds: Tensor = self.word_kind(4 * axis.word_vectors[:, -1])
        return kinds.chunk(2, dim=-1)[which]
