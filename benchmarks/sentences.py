"""Sentence pairs: strict F1, and speed side by side with Bertalign.

    python benchmarks/sentences.py DATA [--bertalign PYTHON] [--chapters N]

DATA/sentences/test holds a folder for each language pair, with src/NAME, tgt/NAME and
gold/NAME.align. Loading the models is left out of every time.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from diglot_core.languages import language
from indexer.encoder.encoder import Encoder
from indexer.sentences import pair_sentences, presplit
from indexer.words.aligner import WordAligner

WARM_UP_SENTENCES = 4


class Run(NamedTuple):
    beads: list[list[str]]
    """For each chapter, lines such as [0, 1]:[0]."""
    seconds: float


def texts_of(gold: Path) -> list[Path]:
    return [gold.parent.parent / side / gold.stem for side in ("src", "tgt")]


def align(gold: Path, encoder: Encoder, most: int | None = None) -> list[str]:
    left, right = (presplit(path.read_text(encoding="utf-8"))[:most] for path in texts_of(gold))
    first, second = map(language, gold.parent.parent.name.split("-"))
    return [str(bead) for bead in pair_sentences(left, right, (first, second), encoder)]


def run_diglot(chapters: Sequence[Path]) -> Run:
    encoder = WordAligner.load().encoder  # anew for each run, so that no word is remembered
    align(chapters[0], encoder, WARM_UP_SENTENCES)
    started = time.perf_counter()
    beads = [align(gold, encoder) for gold in chapters]
    return Run(beads, time.perf_counter() - started)


def run_bertalign(python: str, chapters: Sequence[Path]) -> Run:
    runner = Path(__file__).with_name("peers") / "run_bertalign.py"
    files = [path for gold in chapters for path in texts_of(gold)]
    printed = subprocess.run([python, runner, *files], check=True, stdout=subprocess.PIPE).stdout
    return Run(**json.loads(printed.splitlines()[-1]))


def strict_f1(chapters: Sequence[Path], run: Run) -> float:
    """Returns F1 as Vecalign and Bertalign do: one-sided beads count in precision only."""
    made = right = wanted = found = 0
    for path, lines in zip(chapters, run.beads, strict=True):
        gold = set(path.read_text(encoding="utf-8").replace(" ", "").split())
        beads = {line.replace(" ", "") for line in lines}
        pairs = {bead for bead in gold if "[]" not in bead}
        made, right = made + len(beads), right + len(beads & gold)
        wanted, found = wanted + len(pairs), found + len(beads & pairs)
    precision, recall = right / made, found / wanted
    return 200 * precision * recall / (precision + recall)


def report(name: str, chapters: Sequence[Path], run: Run) -> None:
    texts = [path.read_text(encoding="utf-8") for gold in chapters for path in texts_of(gold)]
    speed = sum(len(presplit(text)) for text in texts) / run.seconds
    print(
        f"{name:30} F1 {strict_f1(chapters, run):.1f}  {speed:7.1f} sentences a second", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertalign", metavar="PYTHON", help="a Python that has Bertalign")
    parser.add_argument("--chapters", type=int, default=2, help="how many to time side by side")
    options = parser.parse_args()
    sets = {
        folder.name: sorted(folder.glob("gold/*.align"))
        for folder in sorted((options.data / "sentences" / "test").glob("*-*"))
    }
    if not sets:
        parser.error(f"{options.data} has no sentences/test")
    for name, chapters in sets.items():
        report(name, chapters, run_diglot(chapters))
    if options.bertalign:
        name = max(sets, key=lambda name: len(sets[name]))
        chapters = sets[name][: options.chapters]
        ours, theirs = run_diglot(chapters), run_bertalign(options.bertalign, chapters)
        report(f"{name}, first {len(chapters)}: Diglot", chapters, ours)
        report(f"{name}, first {len(chapters)}: Bertalign", chapters, theirs)
        print(f"Diglot is {theirs.seconds / ours.seconds:.1f} times as fast.")


if __name__ == "__main__":
    main()
