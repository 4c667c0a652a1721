"""Chooses the device and the precision, and spreads batches over the cores."""

import logging
import os
import re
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
_ROOMY_BYTES, _LEAST_SHARE = 16 << 30, 1 / 64
_ARCHITECTURE = re.compile(r"sm_(\d+)")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: torch.dtype
    free_bytes: int = _ROOMY_BYTES
    """This process's share of a card's free memory."""

    @classmethod
    def detect(cls, wanted_device: str | None = None, *, shared_by: int = 1) -> "Hardware":
        wanted = os.environ.get("DIGLOT_PRECISION")
        if wanted and wanted not in _PRECISIONS:
            raise InputError(f"DIGLOT_PRECISION must be one of {', '.join(_PRECISIONS)}.")
        device = _device(wanted_device or ("cpu" if wanted == "int8" else None))
        if wanted == "int8" and device.type != "cpu":
            raise InputError("DIGLOT_PRECISION=int8 is only for --device cpu.")
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        if wanted or (device.type == "cpu" and beat_floats()):
            precision = _PRECISIONS[wanted or "int8"]
        if device.type == "cuda":
            return cls(device, precision, torch.cuda.mem_get_info(device)[0] // shared_by)
        return cls(device, precision, _ROOMY_BYTES // 8)

    @property
    def is_gpu(self) -> bool:
        return self.device.type != "cpu"

    def sized(self, on_cpu: int, on_a_large_card: int) -> int:
        """The size of a batch. On a card it shrinks with the free memory."""
        share = min(max(self.free_bytes / _ROOMY_BYTES, _LEAST_SHARE), 1)
        return max(on_cpu, round(share * on_a_large_card)) if self.is_gpu else on_cpu

    def siblings(self) -> list[str]:
        """The devices to spread work over: every usable card, unless one was named."""
        if self.device.type != "cuda" or self.device.index is not None:
            return [str(self.device)]
        return [f"cuda:{n}" for n in range(torch.cuda.device_count()) if _has_kernels(n)]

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


def _device(wanted: str | None) -> torch.device:
    if wanted and not re.fullmatch(r"cpu|mps|cuda(:\d+)?", wanted):
        raise InputError("The device must be cpu, mps, cuda, or one card, such as cuda:1.")
    if wanted == "cpu":
        return torch.device("cpu")
    if wanted in (None, "mps") and torch.backends.mps.is_available():
        return torch.device("mps")
    card = torch.device(wanted or "cuda")
    is_there = card.type == "cuda" and (card.index or 0) < torch.cuda.device_count()
    if is_there and _has_kernels(card.index or 0):
        return card
    if wanted:
        raise InputError(f"This torch cannot use {wanted} here. Leave out --device, or give cpu.")
    if is_there:
        _log.warning("This torch has no kernels for so old a card, so the processor is used.")
    return torch.device("cpu")


def _has_kernels(card: int) -> bool:
    built = [
        int(found[1]) for found in map(_ARCHITECTURE.match, torch.cuda.get_arch_list()) if found
    ]
    major, minor = torch.cuda.get_device_capability(card)
    return 10 * major + minor >= min(built, default=0)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "mps":
        return False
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
