"""Trains the scorer that checks ready pairs, on true pairs and on their neighbours' halves."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save
from torch import Tensor

from diglot_core.languages import Languages, languages
from diglot_core.model.pairs import SIDES
from diglot_core.system.files import write_whole
from indexer.checking.scores import Cell, CellScorer
from indexer.encoder.encoder import Encoder
from indexer.encoder.encoding import join
from indexer.sentences.model import Scorer
from indexer.training.comparable import fit_scorer
from indexer.training.comparable_examples import bead_corpus, table_corpus

Rows = Sequence[tuple[Cell, Cell]]

_WINDOWS = {1: 60, 2: 30, 4: 20, 10: 10, 40: 4, 200: 6}
"""How many windows of each size are drawn from a corpus."""
_NEAR = 5
_PARTIAL = 0.03
"""How often a true pair gets the next sentence too, on one side, as loose corpora have it."""
_LETTERS = "абвгдежзийклмнопрстуфхцчшщыэюя"


def train(data: Path, encoder: Encoder, output: Path) -> None:
    corpora = (encoded(pairs, both, encoder) for pairs, both in _corpora(data))
    write_whole(output, save(fit(corpora).state_dict(), {"format": "diglot-rows-1"}))


def fit(corpora: Iterable[Rows]) -> Scorer:
    torch.manual_seed(0)
    random = Random(0)
    features, labels = zip(
        *(each for rows in corpora for each in _examples(rows, random)), strict=True
    )
    return fit_scorer(torch.cat(features), torch.cat(labels), hidden=16, decay=3e-5, steps=200)


def encoded(pairs: Sequence[tuple[str, str]], both: Languages, encoder: Encoder) -> Rows:
    words = [[both[side].words(both[side].analyse(pair[side])) for pair in pairs] for side in SIDES]
    left, right = (map(Cell, own, encoder.encode(own)) for own in words)
    return list(zip(left, right, strict=True))


def _corpora(data: Path) -> Iterator[tuple[Sequence[tuple[str, str]], Languages]]:
    tables = {
        "corpora/tatoeba.tsv": slice(None, None, 2),
        "corpora/tico19.tsv": slice(600),
        "tibetan/ntrex.tsv": slice(900, 1300),
        "tibetan/mahavyutpatti.tsv": slice(5000, 5400),
    }
    found = [table_corpus(data / name, part) for name, part in tables.items()]
    for langs, start in (("zh", "en"), 0), (("zh", "en"), 650), (("de", "fr"), 0):
        corpus = bead_corpus(data / "sentences/train" / "-".join(langs), langs, start + 650)
        yield corpus.pairs()[start:], corpus.languages
    for corpus in found:
        yield corpus.pairs(), corpus.languages
    # Russian with its letters shuffled stands for a language that the encoder does not know.
    shuffled = "".join(Random(0).sample(_LETTERS, len(_LETTERS)))
    cipher = str.maketrans(_LETTERS + _LETTERS.upper(), shuffled + shuffled.upper())
    for corpus in found[:2]:
        pairs = [(left.translate(cipher), right) for left, right in corpus.pairs()[:250]]
        yield pairs, languages(("und", "zh"))
    lines = (data / "words/train/en-en.tsv").read_text("utf-8").splitlines()[:400]
    cells = (line.split("\t") for line in lines)
    yield [(row[0], row[1]) for row in cells], languages(("en", "en-x-simple"))


def _examples(rows: Rows, random: Random) -> Iterator[tuple[Tensor, Tensor]]:
    """Yields features and labels, with as many strays as true pairs."""
    for size, count in _WINDOWS.items():
        size = min(size, len(rows) // 2)
        for _ in range(count):
            start = random.randrange(len(rows) - size)
            true = [_loosened(rows[n], rows[n + 1], random) for n in range(start, start + size)]
            strays = [(true[n][0], _stray(rows, start + n, random)) for n in range(size)]
            # Whole windows of each kind, and mixed ones, so that a window's features tell nothing.
            is_first = [random.random() < share for share in [random.choice((0, 0.1, 0.5))] * size]
            for labels in is_first, [not flag for flag in is_first]:
                chosen = [(true if label else strays)[n] for n, label in enumerate(labels)]
                scorer = CellScorer(*zip(*chosen, strict=True))
                yield scorer.features([(n, n) for n in range(size)]), torch.tensor(labels).float()


def _loosened(
    row: tuple[Cell, Cell], after: tuple[Cell, Cell], random: Random
) -> tuple[Cell, Cell]:
    cells = list(row)
    if random.random() < _PARTIAL:
        side = random.choice(SIDES)
        own, more = row[side], after[side]
        cells[side] = Cell([*own.words, *more.words], join([own.encoding, more.encoding]))
    return cells[0], cells[1]


def _stray(rows: Rows, number: int, random: Random) -> Cell:
    reach = random.choice((_NEAR, 100))
    other = rows[(number + random.choice((-1, 1)) * random.randint(2, reach)) % len(rows)]
    is_same = any(other[side].words == rows[number][side].words for side in SIDES)
    return _stray(rows, number, random) if is_same else other[1]
