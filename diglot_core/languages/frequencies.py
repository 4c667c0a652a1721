"""How common a Russian or Chinese lemma is in its language at large, from a shipped table."""

from functools import cache
from pathlib import Path

from dawg import IntDAWG

SHIPPED = Path(__file__).with_name("frequencies.dawg")
"""By folded lemma: ten times its Zipf frequency. 3 is once in a million words, 6 in a thousand."""
RARE, USUAL = 2.0, 4.0


@cache
def _table() -> IntDAWG:
    table = IntDAWG()
    table.load(str(SHIPPED))
    return table


def zipf(key: str) -> float:
    """Of a folded lemma. A phrase counts as ten times rarer than its rarest word."""
    rarest = min((_table().get(word, 0) for word in key.split()), default=0) / 10
    return max(RARE, float(rarest) - (" " in key))
