"""The order of the editors' queue, against the scores that RuAdapt's editors gave to word pairs.

    python benchmarks/wordlist.py DATA [--fit] [--corpus FOLDER]

DATA/simple-russian holds scored-word-pairs.csv. It is cut in two by the first word's lemma. --fit
prints the weights that one half gives. The figures are those of the shipped weights on the other.
--corpus also scores a corpus's own list, on those of its pairs that the same half has.
"""

import argparse
import csv
import zlib
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from diglot import Diglot
from diglot_core.languages import language
from diglot_core.simplification.cache import WordListCache
from diglot_core.simplification.counting import Change, Key, change_of
from diglot_core.simplification.ranking import Traits, likelihood, traits
from indexer.words.aligner import WordAligner

SYNONYMS = 2


class Scored(NamedTuple):
    key: Key
    is_held_out: bool
    score: int
    traits: Traits | None
    """None for a pair that the list leaves out."""


def read_scored(path: Path) -> list[Scored]:
    russian, embeddings = language("ru"), WordAligner.load().embeddings
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sides = [[russian.analyse_spaced(row[name]) for name in ("source", "target")] for row in rows]
    embeddings.prepare(side.tokens[0].lemma for pair in sides for side in pair)
    scored = []
    for row, (here, there) in zip(rows, sides, strict=True):
        word, other = here.tokens[0], there.tokens[0]
        change = change_of(here, word, there, other, russian)
        is_listed = word.is_word and other.is_word and change == Change.REPLACED
        shown = traits(word, other, embeddings.similarity(word.lemma, other.lemma), russian)
        key = russian.fold(word.lemma), russian.fold(other.lemma)
        is_held_out = zlib.crc32(key[0].encode()) % 2 == 1
        scored.append(
            Scored(key, is_held_out, int(row["final_score"]), shown if is_listed else None)
        )
    return scored


def fit(scored: list[Scored]) -> Traits:
    """Logistic regression by Newton's method, with a slight ridge."""
    x = np.array([(*each.traits, 1) for each in scored if each.traits], float)
    y = np.array([each.score == SYNONYMS for each in scored if each.traits])
    weights, ridge = np.zeros(x.shape[1]), 0.03 * np.eye(x.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve(x.T * (p * (1 - p)) @ x + ridge, x.T @ (y - p) - ridge @ weights)
    return Traits(*weights[:-1].round(2).tolist())


def average_precision(ranked: list[tuple[float, bool]]) -> float:
    """Tied pairs are taken together, so the file's order cannot help."""
    seen, right, area = 0, 0, 0.0
    for _, group in groupby(sorted(ranked, reverse=True), key=lambda each: each[0]):
        tied = [is_right for _, is_right in group]
        seen, right = seen + len(tied), right + sum(tied)
        area += sum(tied) * right / seen
    return area / right


def report(scored: list[Scored]) -> None:
    """Prints average precision. Pairs that the list leaves out rank last."""
    orders = {
        "the queue": [likelihood(e.traits) if e.traits else -np.inf for e in scored],
        "similarity alone": [e.traits.similarity if e.traits else -np.inf for e in scored],
        "a random order": [0.0] * len(scored),
    }
    print(f"{len(scored):,} held-out pairs, {sum(not e.traits for e in scored):,} of them left out")
    compare(orders, [each.score for each in scored])


def report_corpus(scored: list[Scored], folder: Path) -> None:
    """Scores a corpus's own list. A pair of lemmas takes the best score of its forms."""
    best = {each.key: each for each in sorted(scored, key=lambda each: each.score) if each.traits}
    listed = WordListCache(Diglot(folder).corpus).exact().substitutions
    rows = [row for row in listed if row.key in best]
    orders = {
        "the queue": [row.likelihood for row in rows],
        "the words alone": [likelihood(shown) for row in rows if (shown := best[row.key].traits)],
        "a random order": [0.0] * len(rows),
    }
    print(f"{len(rows):,} of the corpus's {len(listed):,} substitutions are among them")
    compare(orders, [best[row.key].score for row in rows])


def compare(orders: dict[str, list[float]], scores: list[int]) -> None:
    for name, values in orders.items():
        synonyms, useful = (
            average_precision([(v, s >= least) for v, s in zip(values, scores, strict=True)])
            for least in (SYNONYMS, 1)
        )
        print(f"{name}: average precision {synonyms:.1%} for score 2, {useful:.1%} for 1 or 2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--corpus", type=Path)
    options = parser.parse_args()
    scored = read_scored(options.data / "simple-russian" / "scored-word-pairs.csv")
    if options.fit:
        print(fit([each for each in scored if not each.is_held_out]))
        return
    held_out = [each for each in scored if each.is_held_out]
    report(held_out)
    if options.corpus:
        report_corpus(held_out, options.corpus)


if __name__ == "__main__":
    main()
