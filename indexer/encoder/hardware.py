"""Chooses the device and the precision, and spreads batches over the cores."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import torch

from diglot_core.model.errors import InputError
from indexer.encoder.products import beat_floats

Item = TypeVar("Item")
Result = TypeVar("Result")

_PRECISIONS = {"int8": torch.int8, "bfloat16": torch.bfloat16, "float32": torch.float32}


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: torch.dtype

    @classmethod
    def detect(cls) -> "Hardware":
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        if wanted := os.environ.get("DIGLOT_PRECISION"):
            if wanted not in _PRECISIONS:
                raise InputError(f"DIGLOT_PRECISION must be one of {', '.join(_PRECISIONS)}.")
            return cls(torch.device("cpu") if wanted == "int8" else device, _PRECISIONS[wanted])
        if device.type == "cpu" and beat_floats():
            return cls(device, torch.int8)
        return cls(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)

    @property
    def is_gpu(self) -> bool:
        return self.device.type == "cuda"

    @property
    def halves(self) -> bool:
        """Whether the small networks should compute in bfloat16."""
        return self.precision != torch.float32 and has_bfloat16(self.device)

    def __str__(self) -> str:
        return f"{self.device.type}, {str(self.precision).removeprefix('torch.')}"

    def map_batches(
        self,
        work: Callable[[Sequence[Item]], Sequence[Result]],
        items: Sequence[Item],
        batches: Iterable[Sequence[int]],
    ) -> list[Result]:
        """Runs `work` on each batch of item indices, and returns results in the items' order."""

        def run(batch: Sequence[int]) -> list[tuple[int, Result]]:
            try:
                with torch.inference_mode():
                    return list(zip(batch, work([items[n] for n in batch]), strict=True))
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
            # Outside the handler, where the traceback no longer holds the failed batch's tensors.
            half = len(batch) // 2
            return run(batch[:half]) + run(batch[half:])

        finished = map(run, batches) if self.is_gpu else _cores().map(run, batches)
        results = dict(numbered for batch in finished for numbered in batch)
        return [results[number] for number in range(len(items))]


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


@cache
def _cores() -> ThreadPoolExecutor:
    """Returns a pool of one thread a core: batches are too small to gain from being split."""
    return ThreadPoolExecutor(
        torch.get_num_threads(), initializer=torch.set_num_threads, initargs=(1,)
    )


def batch_by_shape(shapes: Sequence[tuple[int, int]], budget: int) -> Iterator[list[int]]:
    """Groups the indices of similar shapes, so that each padded batch stays within the budget."""
    batch: list[int] = []
    height = width = 0
    # The largest come first, so that no core is left with a long job at the end.
    for number in sorted(range(len(shapes)), key=lambda n: (-shapes[n][0] // 4, -shapes[n][1])):
        rows, columns = shapes[number]
        if batch and (len(batch) + 1) * max(height, rows) * max(width, columns) > budget:
            yield batch
            batch, height, width = [], 0, 0
        batch.append(number)
        height, width = max(height, rows), max(width, columns)
    if batch:
        yield batch
