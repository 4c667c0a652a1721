"""How common a Russian or Chinese lemma is in its language at large, from a shipped table."""

from itertools import repeat
from pathlib import Path

from diglot_core.languages.tables import table_at

SHIPPED = Path(__file__).with_name("frequencies.dawg")
"""By folded lemma: ten times its Zipf frequency. 3 is once in a million words, 6 in a thousand."""
RARE, USUAL = 2.0, 4.0


def zipf(key: str) -> float:
    """Of a folded lemma. A phrase counts as ten times rarer than its rarest word."""
    found = map(table_at(SHIPPED).get, key.split(), repeat(0))
    return max(RARE, float(min(found, default=0)) / 10 - (" " in key))
