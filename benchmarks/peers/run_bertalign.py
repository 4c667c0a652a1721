"""Runs Bertalign with its defaults, and prints its beads and the seconds that it took once loaded.

Run by benchmarks/sentences.py, with the Python of an environment that has Bertalign 2. The
arguments are files of a sentence a line: a text, its translation, the next text, and so on.
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any


def main() -> None:
    bertalign: Any = importlib.import_module("bertalign")
    encoder = bertalign.Encoder("sentence-transformers/LaBSE")
    texts = [Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]]

    def align(left: str, right: str) -> list[str]:
        beads = bertalign.Bertalign(left, right, is_split=True, model=encoder).align_sents()
        return [f"{list(map(int, a))}:{list(map(int, b))}" for a, b in beads]

    align(*("\n".join(text.splitlines()[:4]) for text in texts[:2]))  # compiles its loops
    started = time.perf_counter()
    beads = [align(*pair) for pair in zip(texts[::2], texts[1::2], strict=True)]
    print(json.dumps({"beads": beads, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
