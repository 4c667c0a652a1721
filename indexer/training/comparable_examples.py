"""Mixes parallel corpora into comparable texts with known pairs, for training and benchmarks."""

from ast import literal_eval
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from diglot_core.languages import Languages, languages
from diglot_core.model.pairs import SIDES, Langs
from indexer.comparable.encoders import CachedEncoders
from indexer.comparable.features import CandidateFeatures, candidate_features
from indexer.comparable.terms import UserDictionary
from indexer.comparable.text import ComparableText, Texts, wording
from indexer.encoder.encoder import Words
from indexer.encoder.encoding import Encoding
from indexer.sentences import InputSentence
from indexer.sentences.arrays import Flags
from indexer.sources import Entries
from indexer.words.aligner import WordAligner

GoldRow = tuple[Sequence[str], Sequence[str]]
"""Sentences that translate each other."""
Gold = Counter[tuple[str, str]]
"""True pairs by their text, since a sentence may repeat."""

_ROWS_PER_ARTICLE = 30
_NTREX_TEST_ROWS = 900
_ROWS = 800
_MOST_GARBLED = 0.3


class Recipe(NamedTuple):
    shares: tuple[float, float, float]
    """The shares of rows that go in both texts, in the left only, and in the right only."""
    by_article: bool = False
    """Whether whole articles lack a partner, and not single sentences."""
    shuffled: bool = False
    joined: float = 0
    """How often two neighbouring sentences are made one, on one side."""


RECIPES = {
    "articles": Recipe((0.47, 0.1, 0.43)),
    "whole articles": Recipe((0.5, 0.25, 0.25), by_article=True, joined=0.15),
    "shuffled": Recipe((0.47, 0.1, 0.43), shuffled=True),
    "sparse": Recipe((0.1, 0.45, 0.45)),
    "sparse, shuffled": Recipe((0.1, 0.45, 0.45), shuffled=True),
    "no pairs": Recipe((0, 0.5, 0.5)),
    "unrelated": Recipe((0, 0.5, 0.5), by_article=True),
}
_SHORT_SIZES = (2, 3, 4, 6, 9, 14, 20, 40, 80)


@dataclass(frozen=True)
class ParallelCorpus:
    name: str
    languages: Languages
    articles: Sequence[Sequence[GoldRow]]
    entries: Entries = ()

    def pairs(self) -> list[tuple[str, str]]:
        rows = (row for article in self.articles for row in article)
        return [(" ".join(left), " ".join(right)) for left, right in rows if left and right]


@dataclass(frozen=True)
class MixedExample:
    source: str
    recipe: str
    evidence: CandidateFeatures
    is_right: Flags
    pairs: int


def examples(folder: Path, aligner: WordAligner, cache: Path | None) -> Iterator[MixedExample]:
    for parallel in read_parallels(folder):
        encoders, random = _EncodingCache(aligner, cache), Random(parallel.name)
        dictionary = UserDictionary(parallel.entries, parallel.languages)
        plans = [(name, recipe, parallel.articles) for name, recipe in RECIPES.items()]
        rows = [row for article in parallel.articles for row in article]
        for size in _SHORT_SIZES:
            for recipe in list(RECIPES.values())[:: 2 if size > 20 else 1]:
                start = random.randrange(len(rows) - size)
                halves = np.array_split(np.arange(start, start + size), 2)
                plans.append(("short", recipe, [[rows[n] for n in half] for half in halves]))
        for name, recipe, articles in plans:
            texts, gold = mix(articles, recipe, parallel.languages, random)
            if found := example(parallel.name, name, texts, gold, encoders, dictionary):
                yield found


def example(
    source: str,
    recipe: str,
    texts: Texts,
    gold: Gold,
    encoders: CachedEncoders,
    dictionary: UserDictionary,
) -> MixedExample | None:
    if not (evidence := candidate_features(texts, encoders, dictionary)):
        return None
    is_right = [wording(texts, runs) in gold for runs in evidence.runs.tolist()]
    return MixedExample(source, recipe, evidence, np.array(is_right), gold.total())


def mix(
    articles: Sequence[Sequence[GoldRow]], recipe: Recipe, pair: Languages, random: Random
) -> tuple[Texts, Gold]:
    """Returns two comparable texts, and the true pairs in them."""
    spaces = [" " if language.spaced else "" for language in pair]
    gold: Gold = Counter()
    sides: tuple[list[list[Sequence[str]]], ...] = [], []

    def fate() -> Sequence[int]:
        return random.choices([SIDES, (0,), (1,)], recipe.shares)[0]

    for article in articles:
        shared = fate()
        for side in sides:
            side.append([])
        for row in _joined(article, recipe.joined, spaces, random):
            kept = shared if recipe.by_article else fate()
            for number in kept:
                sides[number][-1].append(row[number])
            if kept == SIDES and all(row):
                gold[spaces[0].join(row[0]), spaces[1].join(row[1])] += 1
    texts = []
    for side, language in zip(sides, pair, strict=True):
        runs = [run for article in random.sample(side, len(side)) for run in article]
        if recipe.shuffled:
            random.shuffle(runs)
        texts.append(
            ComparableText([[InputSentence(text) for run in runs for text in run]], language)
        )
    return (texts[0], texts[1]), gold


def read_parallels(folder: Path) -> Iterator[ParallelCorpus]:
    terms = [(row[0], row[1]) for row in _table(folder / "tibetan/mahavyutpatti.tsv")[1:]]
    tibetan = table_corpus(folder / "tibetan/ntrex.tsv", slice(_NTREX_TEST_ROWS, None), terms)
    yield tibetan
    yield _garbled(tibetan)
    glosses = [
        (row[0], ";".join(row[1:])) for row in _table(folder / "dictionary/ru-zh.glosses.tsv")
    ]
    yield table_corpus(
        folder / "corpora/ntrex.tsv", slice(_NTREX_TEST_ROWS, _NTREX_TEST_ROWS + _ROWS), glosses
    )
    for name in "tico19", "ted", "master-margarita", "tatoeba":
        yield table_corpus(folder / f"corpora/{name}.tsv", slice(_ROWS), glosses)
    for langs in ("zh", "en"), ("de", "fr"):
        yield bead_corpus(folder / "sentences/train" / "-".join(langs), langs)


class _EncodingCache(CachedEncoders):
    """Caches encodings in memory, since the same sentences recur in many examples."""

    def __init__(self, aligner: WordAligner, cache: Path | None) -> None:
        super().__init__(aligner, cache)
        self.held: dict[Words, Encoding] = {}

    def encode(self, sentences: Sequence[Words]) -> list[Encoding]:
        new = [words for words in sentences if words not in self.held]
        self.held.update(zip(new, super().encode(new), strict=True))
        return [self.held[words] for words in sentences]


def _joined(
    rows: Sequence[GoldRow], rate: float, spaces: Sequence[str], random: Random
) -> list[GoldRow]:
    joined: list[GoldRow] = []
    for row in rows:
        if (
            joined
            and all(len(side) == 1 for side in (*joined[-1], *row))
            and random.random() < rate
        ):
            both = [[*before, *after] for before, after in zip(joined.pop(), row, strict=True)]
            side = random.choice(SIDES)
            both[side] = [spaces[side].join(both[side])]
            row = both[0], both[1]
        joined.append(row)
    return joined


def _garbled(tibetan: ParallelCorpus) -> ParallelCorpus:
    """Swaps some syllables at random, to imitate a language that the encoder knows less well."""
    random = Random(0)
    pool = [s for rows in tibetan.articles for left, _ in rows for s in left[0].split("་")]

    def garble(sentence: str) -> str:
        rate, syllables = random.uniform(0, _MOST_GARBLED), sentence.split("་")
        return "་".join(random.choice(pool) if random.random() < rate else s for s in syllables)

    articles = [[([garble(left[0])], right) for left, right in rows] for rows in tibetan.articles]
    return replace(tibetan, name=f"{tibetan.name}, garbled", articles=articles)


def _table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]


def _cut(rows: Sequence[GoldRow]) -> list[Sequence[GoldRow]]:
    return [
        rows[start : start + _ROWS_PER_ARTICLE] for start in range(0, len(rows), _ROWS_PER_ARTICLE)
    ]


def table_corpus(path: Path, part: slice, entries: Entries = ()) -> ParallelCorpus:
    (*_, first, second), *rows = _table(path)
    articles = [
        article
        for _, group in groupby(rows[part], lambda row: row[0])
        for article in _cut([([left.strip()], [right.strip()]) for *_, left, right in group])
    ]
    return ParallelCorpus(
        f"{first}-{second} {path.stem}", languages((first, second)), articles, entries
    )


def bead_corpus(folder: Path, langs: Langs, most: int = _ROWS * 2 // 3) -> ParallelCorpus:
    rows: list[GoldRow] = []
    for gold in sorted(folder.glob("gold/*.align")):
        left, right = (
            (folder / side / gold.stem).read_text("utf-8").split("\n") for side in ("src", "tgt")
        )
        for bead in gold.read_text("utf-8").splitlines():
            ours, theirs = map(literal_eval, bead.split(":")[:2])
            rows.append(([left[n].strip() for n in ours], [right[n].strip() for n in theirs]))
    return ParallelCorpus(f"{folder.name} beads", languages(langs), _cut(rows[:most]))
