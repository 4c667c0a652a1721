import os
import subprocess
import sys

SCRIPT = """
import zlib, numpy as np
from indexer.encoder import kernels
for width in 448, 640, 768, 1437:
    values = np.random.default_rng(0).standard_normal((640, width)).astype(np.float32)
    row, steps = np.abs(values[0]), np.abs(values[:, 0])
    found = *kernels.quantise(values, row), *kernels.gelu_and_quantise(values, steps, row, row)
    print([zlib.crc32(each) for each in found])
"""


def test_the_run_that_compiles_the_kernels_rounds_as_later_ones_do(tmp_path):
    command, cached = [sys.executable, "-c", SCRIPT], {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, later = (subprocess.check_output(command, env=os.environ | cached) for _ in range(2))
    assert list(tmp_path.rglob("*.nbc"))
    assert first == later
