"""Scores the cases that Russian words are given: `python benchmarks/tags.py DATA`.

tags.tsv has a corpus, a row, a word's offset and its model-labelled case. `--draw N` prints a
sample of words whose form allows several cases, to be labelled.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from pathlib import Path

from diglot_core.languages.russian.language import Russian
from diglot_core.model.pairs import Side
from indexer.words.languages.russian import CASES, MAIN_CASE, shipped_tagger, word_of

_CORPORA = "master-margarita", "ntrex", "tatoeba"
_RUSSIAN = Russian("ru")
_AROUND = 60


def case_of(grammar: str) -> str:
    tags = {MAIN_CASE.get(tag, tag) for tag in grammar.split()}
    return next((case for case in CASES if case in tags), "")


def draw(texts: list[str], count: int) -> Iterator[str]:
    chance, found = random.Random(0), []
    for row in chance.sample(range(len(texts)), 3 * count):
        side = _RUSSIAN.analyse(texts[row])
        for form, token in zip(_RUSSIAN.words(side), side.tokens, strict=True):
            _, choice = word_of(_RUSSIAN, form, token.lemma, token.pos, token.grammar)
            if len(set(map(case_of, choice.grammars))) > 1:
                found.append((row, token.start, token.end))
    for row, start, end in sorted(chance.sample(found, count)):
        text = texts[row]
        yield f"{row}\t{start}\t{text[:start][-_AROUND:]}[{text[start:end]}]{text[end:][:_AROUND]}"


def case_at(side: Side, start: int) -> str:
    return next((case_of(token.grammar) for token in side.tokens if token.start == start), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draw", type=int, help="Words from each corpus.")
    options, texts = parser.parse_args(), {}
    for name in _CORPORA:
        rows = (options.data / f"corpora/{name}.tsv").read_text("utf-8").split("\n")[1:-1]
        texts[name] = [row.split("\t")[1] for row in rows]
        if options.draw:
            print(name, *draw(texts[name], options.draw), sep="\n")
    if options.draw:
        return
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        labels = list(csv.reader(file, delimiter="\t"))
    plain = [_RUSSIAN.analyse(texts[name][int(row)]) for name, row, _, _ in labels]
    tagged = [shipped_tagger()(side, _RUSSIAN) for side in plain]
    accusatives = sum(label == "accs" for *_, label in labels)
    for name, sides in ("By the form", plain), ("By the sentence", tagged):
        both = [
            (case_at(s, int(at)), own) for s, (_, _, at, own) in zip(sides, labels, strict=True)
        ]
        found = [label for given, label in both if given == "accs"]
        print(
            f"{name}: {sum(given == label for given, label in both)} of {len(both)} are right. "
            f"accs finds {found.count('accs')} of {accusatives}, in {len(found)} hits."
        )


if __name__ == "__main__":
    main()
