"""Runs awesome-align's own command, and prints the seconds that it took once it was loaded.

Run by benchmarks/words.py, with the Python of an environment that has awesome-align.
"""

import importlib
import time
from typing import Any


def main() -> None:
    command: Any = importlib.import_module("awesome_align.run_align")
    word_align = command.word_align

    def timed(*arguments: Any) -> None:
        started = time.perf_counter()
        word_align(*arguments)
        print(time.perf_counter() - started)

    command.word_align = timed
    command.main()


if __name__ == "__main__":
    main()
