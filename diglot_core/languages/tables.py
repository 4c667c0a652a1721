"""Shipped tables from a word to a number, as compact word graphs."""

from functools import cache
from pathlib import Path
from typing import Any

try:
    from dawg import IntDAWG
except ModuleNotFoundError:  # the compiled reader has no wheel for Linux on ARM
    from dawg_python import IntDAWG


@cache
def table_at(path: Path) -> Any:
    table = IntDAWG()
    table.load(str(path))
    return table
