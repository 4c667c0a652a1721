"""Pairs the sentences of a text and its translation."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from diglot_core.languages import Languages
from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Side
from indexer.encoder.encoder import Encoder
from indexer.encoder.encoding import join
from indexer.sentences.anchors import find_anchors, rough_vectors
from indexer.sentences.arrays import Ints
from indexer.sentences.bead import Bead, join_sides
from indexer.sentences.lattice import BeadScores, Step, likeliest_steps
from indexer.sentences.model import BeadModel
from indexer.sentences.splitting import InputSentence
from indexer.sentences.text import EncodedSentence, PairableText
from indexer.sentences.windows import Window, plan_windows

Node = tuple[int, int]
"""A count of sentences in each text."""

_PROBES = 3
_ENOUGH_SHARE, _ENOUGH_PAIRS = 0.4, 25
"""A window is a translation if this share of one side's words is paired, or this many sentences."""


def pair_sentences(
    left: Sequence[InputSentence],
    right: Sequence[InputSentence],
    languages: Languages,
    encoder: Encoder,
    *,
    start: Node = (0, 0),
) -> Iterator[Bead]:
    """Returns beads that hold every sentence from `start` on, in order, exactly once.

    Raises InputError, before the first bead, if the texts do not translate each other.
    """
    # Sort the texts, so that ties and rounding do not depend on which was given first.
    keys = [(languages[n].tag, [s.text for s in text]) for n, text in enumerate((left, right))]
    if keys[0] > keys[1]:
        beads = pair_sentences(right, left, languages[::-1], encoder, start=start[::-1])
        return map(Bead.mirrored, beads)
    texts = PairableText(left, languages[0], encoder), PairableText(right, languages[1], encoder)
    pairing = _TextAligner(*texts, encoder)
    if start == (0, 0) and not pairing.looks_translated():
        raise InputError(
            "The two texts do not look like translations of each other. "
            "Check that they are the same work, and that both hold text. "
            "If only parts of them match, or those come in another order, use --comparable. "
            "If they are the columns of a table, --paired keeps its rows as they are."
        )
    return pairing.beads(start)


class _Chosen(NamedTuple):
    left: Sequence[EncodedSentence]
    right: Sequence[EncodedSentence]
    confidence: float


class _ScoredWindow(NamedTuple):
    left: Sequence[EncodedSentence]
    right: Sequence[EncodedSentence]
    candidates: Ints
    probs: BeadScores


class _TextAligner:
    def __init__(self, left: PairableText, right: PairableText, encoder: Encoder) -> None:
        self._left, self._right = left, right
        self._windows: list[Window] = []
        self._last: tuple[Window, _ScoredWindow] | None = None
        if left.words and right.words:
            anchors = find_anchors(*(rough_vectors(text.words, encoder) for text in (left, right)))
            self._windows = list(plan_windows(anchors, left.sizes, right.sizes))

    def looks_translated(self) -> bool:
        """Checks the first window, which is needed anyway, then those with the most anchors."""
        if len(self._left.words) == len(self._right.words) == 1:
            return True
        promising = sorted(self._windows[1:], key=lambda window: -window.anchors)
        probed = self._windows[:1] + promising[:_PROBES]
        return any(_is_translation(self._weigh(window)) for window in probed)

    def beads(self, start: Node) -> Iterator[Bead]:
        i, j = start
        place = bisect_left(self._left.numbers, i), bisect_left(self._right.numbers, j)
        for chosen in self._decode(place):
            next_i = chosen.left[0].number if chosen.left else i
            next_j = chosen.right[0].number if chosen.right else j
            yield from self._unpaired((i, j), (next_i, next_j))
            yield self._bead(chosen, (next_i, next_j))
            i, j = next_i + len(chosen.left), next_j + len(chosen.right)
        yield from self._unpaired((i, j), (len(self._left.sentences), len(self._right.sentences)))

    def _decode(self, place: Node) -> Iterator[_Chosen]:
        """Yields the beads from `place` on. Windows are fixed, so a resumed run gives the same."""
        for window in self._windows:
            top, start = window.left.start, window.right.start
            i, j = max(place[0] - top, 0), max(place[1] - start, 0)
            i, j = min(i, len(window.left)), min(j, len(window.right))
            if top + i + start + j >= window.limit:
                continue
            left, right, candidates, probs = self._weigh(window)
            steps = likeliest_steps(candidates, probs, (i, j))
            if len(self._left.words) == len(self._right.words) == 1 and i == j == 0:
                # Two single sentences are always paired, with the model's real confidence.
                steps = [Step(range(1), range(1), min(float(probs.pairs[0]), 1.0))]
            for rows, columns, confidence in steps:
                if top + rows.start + start + columns.start >= window.limit:
                    break
                yield _Chosen(
                    left[rows.start : rows.stop], right[columns.start : columns.stop], confidence
                )
                place = max(place[0], top + rows.stop), max(place[1], start + columns.stop)
            del left, right

    def _weigh(self, window: Window) -> _ScoredWindow:
        if not self._last or self._last[0] is not window:
            self._last = None  # frees its encodings before the next ones are made
            left, right = self._left.read(window.left), self._right.read(window.right)
            weighed = BeadModel.read().weigh(left, right, window.reach())
            self._last = window, _ScoredWindow(left, right, *weighed)
        return self._last[1]

    def _bead(self, chosen: _Chosen, start: Node) -> Bead:
        left, right, confidence = chosen
        encodings = None
        if left and right:
            encodings = join([s.encoding for s in left]), join([s.encoding for s in right])
        return Bead(
            range(start[0], start[0] + len(left)),
            range(start[1], start[1] + len(right)),
            confidence,
            all(run[0].sentence.starts_paragraph for run in (left, right) if run),
            (_joined(left, self._left), _joined(right, self._right)),
            encodings,
        )

    def _unpaired(self, start: Node, stop: Node) -> Iterator[Bead]:
        for i in range(start[0], stop[0]):
            yield _alone(self._left, i, start[1])
        for j in range(start[1], stop[1]):
            yield _alone(self._right, j, stop[0]).mirrored()


def _joined(run: Sequence[EncodedSentence], text: PairableText) -> Side:
    are_cues = any(s.sentence.layout.time for s in run)
    return join_sides([s.side for s in run], text.language, are_cues=are_cues)


def _is_translation(window: _ScoredWindow) -> bool:
    left, right, _, probs = window
    shares = [
        np.average(1 - alone.sum(1), weights=[len(s.words) for s in side])
        for side, alone in ((left, probs.left), (right, probs.right))
    ]
    # Very short texts get a lower threshold.
    enough = _ENOUGH_SHARE * min((len(left) + len(right)) / 12, 1)
    return bool(max(shares) > enough or (probs.pairs > 0.95).sum() >= _ENOUGH_PAIRS)


def _alone(text: PairableText, number: int, opposite: int) -> Bead:
    sentence = text.sentences[number]
    sides = text.language.analyse(sentence.text), Side("", ())
    here, there = range(number, number + 1), range(opposite, opposite)
    return Bead(here, there, 1.0, sentence.starts_paragraph, sides, None)
