"""Comparable texts: what each kind of evidence adds, the test set, and the cost of large texts.

    python benchmarks/comparable.py DATA evidence [--cache FILE]
    python benchmarks/comparable.py DATA test
    python benchmarks/comparable.py DATA scale [--sentences N]

`evidence` scores each corpus with weights trained on the others. `scale` stands seeded vectors in
for the encoders, so it measures everything but them.
"""

import argparse
import resource
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from diglot_core.model.pairs import Metadata
from diglot_core.model.progress import Advance
from indexer.comparable import ComparableAligner
from indexer.comparable.checkpoint import PairingCheckpoint
from indexer.comparable.classifier import KINDS
from indexer.comparable.encoders import CachedEncoders, CandidateWords
from indexer.encoder.hardware import Hardware
from indexer.readers.comparable import read_comparable
from indexer.readers.sides import ExpectedLangs
from indexer.sentences.arrays import Floats
from indexer.sources import ComparableSource
from indexer.training.comparable import fit
from indexer.training.comparable_examples import RECIPES, MixedExample, examples
from indexer.words.aligner import WordAligner


class Counts(NamedTuple):
    source: str
    recipe: str
    right: int
    made: int
    wanted: int


def cross_validate(samples: Sequence[MixedExample], kinds: Sequence[str]) -> list[Counts]:
    counts = []
    # A corpus and its garbled copy are held out together.
    for _, group in groupby(samples, lambda sample: sample.source.split(",")[0]):
        held_out = list(group)
        sources = {sample.source for sample in held_out}
        model = fit([sample for sample in samples if sample.source not in sources], kinds)
        for sample in held_out:
            is_right = sample.is_right[model.choose(sample.evidence)[0]]
            counts.append(
                Counts(sample.source, sample.recipe, is_right.sum(), len(is_right), sample.pairs)
            )
    return counts


def figures(counts: Iterable[Counts]) -> str:
    """Formats precision and recall or, if there are no true pairs, the false positives."""
    right, made, wanted = np.sum([count[2:] for count in counts], axis=0)
    return f"{100 * right / max(made, 1):.1f} / {100 * right / wanted:.1f}" if wanted else str(made)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def report_evidence(samples: Sequence[MixedExample]) -> None:
    tibetan = samples[0].source
    trials: dict[str, Sequence[str]] = {"vectors alone": KINDS[:1]}
    trials |= {f"vectors and {kind}": (KINDS[0], kind) for kind in KINDS[1:]}
    trials |= {f"all but {kind}": tuple(k for k in KINDS if k != kind) for kind in KINDS[1:]}
    print_row("Evidence", f"{tibetan}, articles", "All with pairs", "Made up")
    for name, kinds in (trials | {"all": KINDS}).items():
        counts = cross_validate(samples, kinds)
        print_row(
            name,
            figures(t for t in counts if (t.source, t.recipe) == (tibetan, "articles")),
            figures(t for t in counts if t.wanted),
            figures(t for t in counts if not t.wanted),
        )
    recipes = [*RECIPES, "short"]
    print_row("Corpus", *recipes)
    for source in dict.fromkeys(count.source for count in counts):
        cells = (figures(t for t in counts if t[:2] == (source, recipe)) for recipe in recipes)
        print_row(source, *cells)


def report_test(data: Path) -> None:
    folder = data / "tibetan/comparable"
    lines = (folder / "gold/001.align").read_text().splitlines()
    gold = {line for line in lines if "[]" not in line}
    encoders = CachedEncoders(WordAligner.load())
    for dictionary in None, data / "tibetan/mahavyutpatti.tsv":
        paths = folder / "src/001", folder / "tgt/001"
        source = read_comparable(paths, ExpectedLangs(("bo", "zh")), None, dictionary).source
        pairer = ComparableAligner(source, presplit=True)
        beads = pairer.beads(pairer.pairs(encoders))
        made = {str(bead) for bead in beads if bead.left and bead.right}
        count = Counts("", "", len(made & gold), len(made), len(gold))
        print_row("with the dictionary" if dictionary else "no dictionary", figures([count]))


class _Seeded(CachedEncoders):
    """Fake encoders, by which the first halves of the two texts translate each other."""

    def __init__(self, size: int) -> None:
        self.checkpoint, self.hardware, self.progress = (
            PairingCheckpoint(),
            Hardware.detect(),
            _timed,
        )
        self._size, self._random = size, np.random.default_rng(0)

    def vectors(self, title: str, texts: Sequence[str]) -> Floats:
        found = np.empty((len(texts), 768), np.float16)
        for number in range(len(texts)):
            vector = self._random.standard_normal(768)
            if len(texts) == self._size and number < self._size // 2:
                vector += 2 * np.random.default_rng(number + 1).standard_normal(768)
            found[number] = vector / np.linalg.norm(vector)
        return found

    def link_mass(self, pairs: Sequence[CandidateWords]) -> Floats:
        return np.full((len(pairs), 2, 2), 0.6)


@contextmanager
def _timed(task: str, total: int, unit: str) -> Iterator[Advance]:
    started = time.process_time()
    yield lambda _: None
    print(f"{task}: {time.process_time() - started:.0f} s of processor time", flush=True)


def report_scale(data: Path, size: int) -> None:
    lines = (data / "corpora/bible.tsv").read_text("utf-8").split("\n")
    rows = [line.split("\t") for line in lines]
    numbered = list(enumerate(islice(cycle(rows[1:-1]), size)))
    russian, chinese = ("\n".join(f"{row[k]} {n}" for n, row in numbered) for k in (1, 2))
    source = ComparableSource(Metadata("scale"), ("ru", "zh"), ([russian], [chinese]))
    with _timed("In all", size, "sentences"):
        pairs = ComparableAligner(source, presplit=True).pairs(_Seeded(size))
    right = sum(pair.left == pair.right and pair.left[0] < size // 2 for pair in pairs)
    print(f"{len(pairs):,} pairs, of which {right:,} are among the {size // 2:,} planted")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("job", choices=["evidence", "test", "scale"])
    parser.add_argument("--cache", type=Path, help="keeps the encoders' work between runs")
    parser.add_argument("--sentences", type=int, default=100_000, help="on each side")
    options = parser.parse_args()
    if options.job == "evidence":
        report_evidence(list(examples(options.data, WordAligner.load(), options.cache)))
    elif options.job == "test":
        report_test(options.data)
    else:
        report_scale(options.data, options.sentences)


if __name__ == "__main__":
    main()
