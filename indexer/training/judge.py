"""Trains the judge of translations. docs/contributors/training.md names the texts."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.dictionary.evidence import Rows, Uses, evidence
from diglot_core.dictionary.judge import commonest, is_direct
from diglot_core.dictionary.network import CLASSES, DIRECT, fit
from diglot_core.dictionary.translations import group_terms
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import PairView, translation_terms
from diglot_core.languages import Languages, language
from diglot_core.model.pairs import SIDES, Pair, primary

LABELS = Path(__file__).with_name("judge_labels.tsv")
"""Model-labelled Russian-Chinese pairs: 0 is wrong, 1 contextual and 2 direct."""
_SAMPLES = 400, 400, 400, 2000
"""Samples of these many pairs are judged too, so that the judge suits a small corpus."""
_FOLDS = 4

Labels = Mapping[tuple[str, str, str], int]
"""By the headword's language, the headword, and the folded translation."""


class JudgeExample(NamedTuple):
    headword: str
    row: Rows
    pairs: int
    label: int
    is_sampled: bool


class PairCounts:
    """What the index would tell a judge of some pairs, counted in memory."""

    def __init__(self, pairs: Iterable[Pair], languages: Languages) -> None:
        self.terms: list[dict[str, Counter[TranslationTerm]]] = [
            defaultdict(Counter) for _ in SIDES
        ]
        """By side, then by headword."""
        self._alone: list[Counter[str]] = [Counter() for _ in SIDES]
        self._linked: list[Counter[str]] = [Counter() for _ in SIDES]
        for view in (PairView(pair, side, languages) for pair in pairs for side in SIDES):
            found = view.occurrences()
            self._alone[view.side].update({each.headword for each in found if each.is_whole})
            linked = ((each.headword, each.translation) for each in found if each.translation)
            terms = translation_terms(linked, view.other_language)
            self._linked[view.side].update({term.headword for term in terms})
            for term in terms:
                self.terms[view.side][term.headword][term] += 1

    def uses(self, side: int, keys: Sequence[str]) -> list[Uses]:
        return [Uses(self._alone[side][key], self._linked[side][key]) for key in keys]


def read_labels() -> Labels:
    with LABELS.open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    other = {"ru": language("zh"), "zh": language("ru")}
    return {(tag, word, other[tag].fold(text)): int(label) for tag, word, text, label in rows}


def examples(corpus: Corpus, labels: Labels) -> Iterator[JudgeExample]:
    pairs = [each.pair for each in corpus.store.every_pair(corpus.store.documents())]
    chance, languages = random.Random(0), corpus.languages()
    labelled = {key[:2] for key in labels}
    for sample in pairs, *(chance.sample(pairs, size) for size in _SAMPLES if size < len(pairs)):
        counts = PairCounts(sample, languages)
        for side in SIDES:
            tag, target = primary(languages[side].tag), languages[1 - side]
            for headword in sorted(h for h in counts.terms[side] if (tag, h) in labelled):
                judged = commonest(group_terms(counts.terms[side][headword], target))
                rows = evidence(judged, counts.uses, languages, side)
                for each, row in zip(judged, rows, strict=True):
                    if (label := labels.get((tag, headword, each.key))) is not None:
                        yield JudgeExample(headword, row, each.count, label, sample is not pairs)


def train(found: Sequence[JudgeExample], output: Path) -> str:
    """Writes the judge, and reports its accuracy by cross-validation over headwords."""
    rows, labels = np.array([e.row for e in found]), np.array([e.label for e in found])
    is_sampled = np.array([e.is_sampled for e in found])
    wanted = np.eye(len(CLASSES))[labels] * np.where(is_sampled, 0.5, 1)[:, None]
    folds = np.array([crc32(e.headword.encode()) % _FOLDS for e in found])
    direct = np.zeros(len(found))
    for held in (folds == fold for fold in range(_FOLDS)):
        direct[held] = fit(rows[~held], wanted[~held])(rows[held])[:, DIRECT]
    output.write_bytes(msgspec.json.encode(fit(rows, wanted).weights) + b"\n")
    is_sure = is_direct(direct, [e.pairs for e in found])[~is_sampled]
    is_right = labels[~is_sampled] == DIRECT
    return (
        f"Of {len(is_sure)} labelled pairs, {is_right[is_sure].mean():.1%} of the sure ones are "
        f"direct, and {is_sure[is_right].mean():.1%} of the direct ones are sure."
    )
