"""The whole of `add`: beside awesome-align, and with the model's outputs replayed from memory.

    python benchmarks/adding.py DATA [--awesome-align PYTHON] [--replay]

The first links DATA/words/test/ru-zh, with no word seen before. The second adds
DATA/corpora/ted.tsv twice, and times the second run. Loading the model is left out of every time.
"""

import argparse
import pickle
import time
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from words import lay_out_labse, run_awesome, run_diglot

from diglot_core.corpus import Corpus
from diglot_core.model.pairs import Metadata
from diglot_core.model.settings import Settings
from indexer.pipeline import Pipeline, Placement, running
from indexer.pipeline.adding import add_all
from indexer.pipeline.stages import Batch, Section, run_stages
from indexer.readers import read
from indexer.words.aligner import WordAligner
from indexer.words.gold import read_gold


def timed_add(aligner: WordAligner, path: Path, *, indexes: bool = True) -> tuple[int, float]:
    """Adds and indexes a file in a corpus of one pair. Gives the pairs and the seconds."""
    with TemporaryDirectory() as folder:
        (first := Path(folder, "first.tsv")).write_text("Кошка спит.\t猫在睡觉。\n", "utf-8")
        corpus = Corpus(Settings(Path(folder, "corpus")))
        stages = Pipeline(corpus, aligner, placement=Placement(workers=1))
        for file in first, path:
            started = time.perf_counter()
            list(add_all(stages, read([file], paired=True), Metadata(""), replace=False))
            if indexes:
                corpus.index.catch_up()
        seconds = time.perf_counter() - started
        return sum(document.pairs for document in corpus.store.documents()) - 1, seconds


def remembering(
    work: Callable[[Sequence[Any]], list[Any]], key: Callable[[Any], Hashable]
) -> Callable[[Sequence[Any]], list[Any]]:
    known: dict[Hashable, Any] = {}

    def replayed(items: Sequence[Any]) -> list[Any]:
        if new := [item for item in items if key(item) not in known]:
            known.update(zip(map(key, new), work(new), strict=True))
        return [known[key(item)] for item in items]

    return replayed


def replay(aligner: WordAligner, path: Path) -> None:
    encode = remembering(aligner.encoder.encode, tuple)
    link = remembering(aligner.link, lambda pair: tuple(map(id, pair)))
    with patch.object(aligner.encoder, "encode", encode), patch.object(aligner, "link", link):
        timed_add(aligner, path)
        pairs, seconds = timed_add(aligner, path)
        print(f"Replayed, in one process: {pairs / seconds:,.0f} pairs a second")
        # With whole sections replayed too, what is left is the work that workers cannot share.
        finished: dict[Hashable, list[Batch]] = {}

        def stored(section: Section, *rest: Any) -> list[Batch]:
            key = section.source.digest, section.start
            finished[key] = finished.get(key) or list(run_stages(section, *rest))
            return list(pickle.loads(pickle.dumps((section, finished[key])))[1])

        with patch.object(running, "run_stages", stored):
            timed_add(aligner, path, indexes=False)
            pairs, seconds = timed_add(aligner, path, indexes=False)
    print(f"In series, without the index: {1000 * seconds / pairs:.3f} ms a pair")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--awesome-align", metavar="PYTHON", help="one that has awesome-align")
    parser.add_argument("--replay", action="store_true")
    options = parser.parse_args()
    gold = read_gold(options.data / "words" / "test" / "ru-zh.partial.tsv")
    with TemporaryDirectory() as scratch:
        rows = (f"{' '.join(pair.left)}\t{''.join(pair.right)}\n" for pair in gold)
        (table := Path(scratch, "pairs.tsv")).write_text("".join(rows), "utf-8")
        aligner = WordAligner.load()
        print(aligner.encoder.hardware)
        times = {"add": timed_add(aligner, table)[1]}
        times["align-words"] = run_diglot(None, gold, ("ru", "zh"))[1]
        if python := options.awesome_align:
            lay_out_labse(Path(scratch))
            times["awesome-align"] = run_awesome(python, Path(scratch), "defaults", gold)[1]
    for name, seconds in times.items():
        ratio = f", {times['awesome-align'] / seconds:.1f} times" if python else ""
        print(f"{name}: {len(gold) / seconds:.1f} pairs a second{ratio}")
    if options.replay:
        replay(aligner, options.data / "corpora" / "ted.tsv")


if __name__ == "__main__":
    main()
