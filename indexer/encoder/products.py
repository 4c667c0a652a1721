"""Products of int8 matrices, through whichever of torch's kernels suits the processor."""

import os
import timeit
from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor

_ROWS = 256


def has_vnni() -> bool:
    """oneDNN's own setting can switch it off, which is how the other path is tested."""
    is_limited = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() in ("AVX2", "AVX512_CORE")
    return bool(torch.cpu.get_capabilities().get("avx512_vnni")) and not is_limited


def largest_weight() -> int:
    """Without VNNI, x86 adds each two products in 16 bits, which eight-bit weights overflow."""
    return 63 if torch.cpu.get_capabilities().get("avx2") and not has_vnni() else 127


def multiplier(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """Takes outputs × inputs. The result gives the sums for a batch of rows."""
    if has_vnni():
        return lambda rows: torch._int_mm(rows, weight.T)
    packed = torch.ops.onednn.qlinear_prepack(weight, [_ROWS, weight.shape[1]])
    unscaled = torch.ones(len(weight)), torch.zeros(len(weight), dtype=torch.long), None
    as_floats: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""

    def multiply(rows: Tensor) -> Tensor:
        unsigned = rows.view(torch.uint8) ^ 128, 1.0, 128
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(*unsigned, packed, *unscaled, *as_floats)
        return sums

    return multiply


@cache
def beat_floats() -> bool:
    """oneDNN has fast kernels for every x86 with AVX2, but for only some ARM processors."""
    if not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        return False
    if torch.cpu.get_capabilities().get("avx2"):
        return True
    weight, rows = torch.ones(768, 768), torch.ones(_ROWS, 768)
    runs = partial(multiplier(weight.char()), rows.char()), partial(torch.mm, rows, weight)
    in_bytes, in_floats = (min(timeit.repeat(run, number=1, repeat=3)) for run in runs)
    return in_bytes < in_floats
