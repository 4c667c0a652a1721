"""Compares twenty corpora in one worker with one: `python benchmarks/library.py CORPUS [OTHER…]`.

The library has each OTHER once, and copies of the Russian-Chinese CORPUS. Memory is read from
Linux's /proc.
"""

import argparse
import re
import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from load import addresses, draw_uses
from pages import Portal, page
from served import serving

CORPORA = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("others", type=Path, nargs="*")
    parser.add_argument("--words", type=int, default=200)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        alone, library = Path(scratch, "alone"), Path(scratch, "library")
        shutil.copytree(options.corpus, alone)
        copies = [options.corpus] * (CORPORA - len(options.others))
        for number, corpus in enumerate([*copies, *options.others]):
            shutil.copytree(corpus, library / f"c{number}")
        with (
            serving(alone, "8791", "--workers", "1") as (one_url, one),
            serving(library, "8792", "--workers", "1", option="--library") as (url, twenty),
        ):
            portals = [Portal(f"{url}/c{number}") for number in range(CORPORA)]
            _compare(Portal(one_url), portals[: len(copies)], options.words)
            print(f"One query to all: {Portal(url).milliseconds(page(q='дорога')):.0f} ms")
            for portal in portals:
                portal.milliseconds("/")
            print(f"A worker's memory, alone: {_memory(one)}; of {CORPORA}: {_memory(twenty)}")


def _compare(alone: Portal, copies: list[Portal], words: int) -> None:
    """Takes turns, so that the machine's other load falls on both. No word is asked for twice."""
    uses = draw_uses(alone, 2 * words)
    warming = [address for use in uses[words:] for address in addresses(use).values()]
    with ThreadPoolExecutor(4) as clients:
        list(clients.map(alone.milliseconds, warming[:: len(copies)]))
        list(
            clients.map(
                lambda n: copies[n % len(copies)].milliseconds(warming[n]), range(len(warming))
            )
        )
    times = [
        [portal.milliseconds(page(q=use.word)) for portal in (alone, copies[n % len(copies)])]
        for n, use in enumerate(uses[:words])
    ]
    one, many = map(statistics.median, zip(*times, strict=True))
    print(f"A word's page: {one:.1f} ms alone, {many:.1f} ms in the library ({many / one:.2f}×)")


def _memory(server: int) -> dict[str, int]:
    """In MB. VmRSS includes the indexes' mapped files, which the system can drop."""
    children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    command = Path(f"/proc/{server}/cmdline").read_bytes()
    (worker,) = (pid for pid in children if Path(f"/proc/{pid}/cmdline").read_bytes() == command)
    sizes = re.findall(r"(VmRSS|RssAnon):\s+(\d+)", Path(f"/proc/{worker}/status").read_text())
    return {name: int(size) // 1024 for name, size in sizes}


if __name__ == "__main__":
    main()
