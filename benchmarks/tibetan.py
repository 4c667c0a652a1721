"""Tibetan sentence ends, and a sample of entries to judge.

    python benchmarks/tibetan.py DATA CORPUS

CORPUS holds DATA/tibetan/ntrex.tsv. Only its first 900 pairs count: the rest were trained on.
"""

import argparse
import random
from itertools import accumulate, groupby, islice
from pathlib import Path

from diglot_core.corpus import Corpus
from diglot_core.dictionary.judge import Judge
from diglot_core.dictionary.network import shipped_network
from diglot_core.dictionary.translations import in_order
from diglot_core.languages import Languages, language
from diglot_core.model.pairs import SIDES
from diglot_core.model.settings import Settings
from indexer.training.judge import PairCounts

_HELD_OUT = 900
_SAMPLE = 100
_LEAST_LINKED = 3


def sentence_ends(table: Path) -> None:
    """Joins each article's rows with spaces, splits them again, and scores the sentence ends."""
    rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()[1 : _HELD_OUT + 1]]
    right = found = wanted = 0
    for _, article in groupby(rows, key=lambda row: row[0]):
        sentences = [row[1].strip() for row in article]
        gold = {end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)}
        ends = {end for _, end in language("bo").split(" ".join(sentences))}
        right, found, wanted = right + len(gold & ends), found + len(ends), wanted + len(gold)
    print(f"Sentence ends: precision {right / found:.1%}, recall {right / wanted:.1%}")


def entries(counts: PairCounts, side: int, languages: Languages) -> None:
    terms = counts.terms[side]
    judge = Judge(shipped_network(), counts.uses, languages, side)
    script = languages[side].script
    common = [h for h in terms if terms[h].total() >= _LEAST_LINKED and script and script.match(h)]
    for headword in random.Random(1).sample(sorted(common), _SAMPLE):
        first = in_order(judge.list_translations(terms[headword]))[0]
        print(headword, first.text, first.tier, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    sentence_ends(options.data / "tibetan" / "ntrex.tsv")
    corpus = Corpus(Settings(options.corpus))
    stored = islice(corpus.store.pairs_of(corpus.store.documents()[0]), _HELD_OUT)
    held_out = PairCounts((each.pair for each in stored), corpus.languages())
    for number in SIDES:
        entries(held_out, number, corpus.languages())


if __name__ == "__main__":
    main()
