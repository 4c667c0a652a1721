"""Examples for the bead model: passages of aligned texts, with and without synthetic gaps."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from diglot_core.languages import language
from diglot_core.model.errors import InputError
from indexer.encoder.encoder import Encoder
from indexer.sentences.anchors import band
from indexer.sentences.arrays import Flags
from indexer.sentences.splitting import presplit
from indexer.sentences.text import EncodedSentence, PairableText
from indexer.sentences.windows import RADIUS

GoldBead = tuple[list[EncodedSentence], list[EncodedSentence]]
GoldDocument = Sequence[GoldBead]

_BEADS_PER_PASSAGE = 110
_ANCHORED = 0.45
"""The share of beads that become anchors in a free translation."""
_DROPPED, _INSERTED = 0.03, 0.03
_PREFACE = 20


@dataclass(frozen=True)
class BeadExample:
    left: Sequence[EncodedSentence]
    right: Sequence[EncodedSentence]
    beads: Sequence[tuple[list[int], list[int]]]
    reach: Flags
    has_false_gaps: bool


def read_documents(folder: Path, encoder: Encoder) -> list[GoldDocument]:
    """Reads LANG-LANG/src/NAME, LANG-LANG/tgt/NAME and LANG-LANG/gold/NAME.align."""
    documents: list[GoldDocument] = []
    for gold in sorted(folder.glob("*-*/gold/*.align")):
        pair, sides = gold.parent.parent, []
        for part, tag in zip(("src", "tgt"), pair.name.split("-"), strict=True):
            lines = presplit((pair / part / gold.stem).read_text(encoding="utf-8"))
            text = PairableText(lines, language(tag), encoder)
            sides.append({s.number: s for s in text.read(range(len(text.words)))})
        beads = []
        for line in gold.read_text(encoding="utf-8").splitlines():
            numbers = zip(sides, map(json.loads, line.split(":")), strict=False)
            left, right = ([side[n] for n in run if n in side] for side, run in numbers)
            beads.append((left, right))
        documents.append(beads)
    if not documents:
        raise InputError(f"{folder} holds no files like zh-en/gold/001.align.")
    return documents


def examples(documents: Sequence[GoldDocument], random: Random) -> Iterator[BeadExample]:
    """Yields passages, copies with gaps, and short excerpts. The gold lacks the last two."""
    for document in documents:
        count = max(round(len(document) / _BEADS_PER_PASSAGE), 1)
        for n in range(count):
            start, stop = len(document) * n // count, len(document) * (n + 1) // count
            passage = _in_order(document[start:stop])
            elsewhere = [*document[:start], *document[stop:]] or passage
            yield _example(passage, random, has_false_gaps=False)
            yield _example(
                list(_with_gaps(passage, elsewhere, random)), random, has_false_gaps=True
            )
            paired = [bead for bead in passage if all(bead)]
            for size in (1, 2, 4, 8):
                first, second = (random.randrange(len(paired) // 2) for _ in range(2))
                excerpt, later = paired[first:][:size], paired[::-1][second:][:size][::-1]
                yield _example(excerpt, random, has_false_gaps=False)
                if excerpt[-1][0][0].number < later[0][0][0].number:
                    unrelated = [*_alone(excerpt, 0), *_alone(later, 1)]
                    yield _example(unrelated, random, has_false_gaps=False)


def _in_order(beads: GoldDocument) -> list[GoldBead]:
    """Drops the few beads that cross or skip sentences, which the lattice cannot represent."""
    kept, ends = [], [-1, -1]
    for bead in beads:
        runs = [(side, run) for side, run in enumerate(bead) if run]
        if all(ends[side] < run[0].number == run[-1].number + 1 - len(run) for side, run in runs):
            kept.append(bead)
            for side, run in runs:
                ends[side] = run[-1].number
    return kept


def _with_gaps(beads: GoldDocument, elsewhere: GoldDocument, random: Random) -> Iterator[GoldBead]:
    if len(elsewhere) > 3 * _PREFACE:
        yield from _alone(elsewhere[:_PREFACE], 0) + _alone(elsewhere[-_PREFACE:], 1)
    for bead in beads:
        if random.random() < _INSERTED:
            for side in random.choice([(0,), (1,), (0, 1)]):
                start = random.randrange(len(elsewhere))
                yield from _alone(elsewhere[start : start + random.choice([1, 1, 2, 4, 8])], side)
        if random.random() < _DROPPED:
            yield from _alone([bead], random.randrange(2))
        else:
            yield bead


def _alone(beads: GoldDocument, side: int) -> list[GoldBead]:
    return [([], [s]) if side else ([s], []) for bead in beads for s in bead[side]]


def _example(beads: GoldDocument, random: Random, *, has_false_gaps: bool) -> BeadExample:
    sides: tuple[list[EncodedSentence], list[EncodedSentence]] = [], []
    numbered = []
    for bead in beads:
        starts = [len(side) for side in sides]
        for side, run in zip(sides, bead, strict=True):
            side += [replace(s, number=n) for n, s in enumerate(run, len(side))]
        left, right = (list(range(a, len(side))) for a, side in zip(starts, sides, strict=True))
        numbered.append((left, right))
    anchors = [(a[0], b[0]) for a, b in numbered if a and b and random.random() < _ANCHORED]
    first, last = band(np.array(anchors, np.int64), len(sides[0]), len(sides[1]), RADIUS)
    columns = np.arange(len(sides[1]))
    reach = (first[:, None] <= columns) & (columns < last[:, None])
    return BeadExample(*sides, numbered, reach, has_false_gaps)
