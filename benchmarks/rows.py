"""The check of ready pairs: how many planted faults it catches, and how many good rows it doubts.

    python benchmarks/rows.py FILE... [--langs A,B] [--rows N]

Each file is checked as it is, and then with a slip every 400 rows and 10% random mismatches.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

from diglot_core.languages import Languages, languages
from diglot_core.model.pairs import DOUBTFUL_PAIR
from indexer.checking import AnalysedRow, Findings, check_rows
from indexer.pipeline.analysis import analyse
from indexer.readers import parse_langs, read
from indexer.sources import InputRow, PairSource
from indexer.words.aligner import WordAligner

Texts = tuple[str, str]
BLOCK, SLIP_EVERY, MISMATCHED = 100, 400, 0.1


def sample(pairs: Sequence[Texts], most: int) -> list[Texts]:
    """Blocks of neighbouring rows, from all through the file."""
    step = max(len(pairs) * BLOCK // most, BLOCK)
    return [pair for start in range(0, len(pairs), step) for pair in pairs[start : start + BLOCK]]


def planted(pairs: Sequence[Texts], random: Random) -> list[Texts]:
    """One side loses a line, and 100 rows later the other does."""
    left, right = map(list, zip(*pairs, strict=True))
    right = [random.choice(right) if random.random() < MISMATCHED else text for text in right]
    for start in reversed(range(10, len(pairs) - 2 * BLOCK, SLIP_EVERY)):
        del left[start + BLOCK], right[start]
    return list(zip(left, right, strict=True))


def trusted(rows: Sequence[Texts], both: Languages, aligner: WordAligner) -> set[tuple[str, ...]]:
    analysed = (AnalysedRow(analyse(InputRow(texts, ""), both), "") for texts in rows)
    windows = check_rows(analysed, (0, 0), both, aligner, Findings(), may_move=True)
    pairs = (item.pair for items, _ in windows for item in items if item.pair.is_paired)
    return {tuple(s.text for s in pair.sides) for pair in pairs if pair.confidence >= DOUBTFUL_PAIR}


def report(name: str, pairs: Sequence[Texts], both: Languages, aligner: WordAligner) -> None:
    def share(rows: Sequence[Texts], kept: set[tuple[str, ...]]) -> str:
        return f"{sum(row not in kept for row in rows) / max(len(rows), 1):.1%} of {len(rows)}"

    true, given = set(pairs), planted(pairs, Random(0))
    before, after = trusted(pairs, both, aligner), trusted(given, both, aligner)
    good, bad = ([row for row in given if (row in true) == wanted] for wanted in (True, False))
    left, right = map(set, zip(*bad, strict=True))
    slipped = [row for row in pairs if row[0] in left and row[1] in right]
    print(
        f"{name}: as it is, {share(pairs, before)} doubted. With faults, {share(bad, after)} bad "
        f"rows caught, {share(good, after)} good ones doubted, {share(slipped, after)} displaced "
        f"pairs not restored, and {len(after - true - before)} wrong pairs let in."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--langs", type=parse_langs)
    parser.add_argument("--rows", type=int, default=3000)
    arguments, aligner = parser.parse_args(), WordAligner.load()
    for path in arguments.files:
        (source,) = read([path], langs=arguments.langs, paired=True)
        assert isinstance(source, PairSource)
        pairs = [row.texts for row in source.rows() if isinstance(row, InputRow)]
        report(path.stem, sample(pairs, arguments.rows), languages(source.langs), aligner)


if __name__ == "__main__":
    main()
