"""Mines sentence pairs from two comparable texts, and returns them as beads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from diglot_core.languages import languages
from diglot_core.model.errors import InputError
from indexer import sentences
from indexer.comparable.classifier import PairClassifier
from indexer.comparable.encoders import CachedEncoders
from indexer.comparable.features import candidate_features
from indexer.comparable.terms import UserDictionary
from indexer.comparable.text import ComparableText
from indexer.sentences.bead import Bead, join_sides
from indexer.sources import ComparableSource

MOST_PER_SIDE = 500_000


class MinedPair(NamedTuple):
    left: tuple[int, int]
    """Start and stop, as sentence indices."""
    right: tuple[int, int]
    confidence: float


class ComparableAligner:
    def __init__(self, source: ComparableSource, *, presplit: bool = False) -> None:
        self._entries, self._languages = source.entries, languages(source.langs)
        self._files = [
            [
                sentences.presplit(t) if presplit else sentences.split_text(t, language)
                for t in files
            ]
            for files, language in zip(source.files, self._languages, strict=True)
        ]
        self._sentences = [[each for file in files for each in file] for files in self._files]
        self.size = len(self._sentences[0]), len(self._sentences[1])
        if max(self.size) > MOST_PER_SIDE:
            raise InputError(
                "A side has %(number)s sentences, and --comparable takes up to %(limit)s. Split "
                "the texts, by year or by subject.",
                number=f"{max(self.size):,}",
                limit=f"{MOST_PER_SIDE:,}",
            )

    def pairs(self, encoders: CachedEncoders) -> list[MinedPair]:
        """Returns the pairs in the left text's order. A resumed run gets the same ones."""
        key = self._files, self._entries
        return encoders.checkpoint.value(key, lambda: self._find(encoders), list[MinedPair])

    def beads(self, pairs: Sequence[MinedPair]) -> Iterator[Bead]:
        """Yields every sentence in exactly one bead, in the order of the left text.

        An unpaired right sentence comes after the one that precedes it in its own text.
        """
        starts = sorted(pair.right[0] for pair in pairs)
        next_start = dict(zip([-1, *starts], [*starts, self.size[1]], strict=True))
        yield from self._alone(1, 0, next_start[-1])
        done = 0
        for left, right, confidence in pairs:
            yield from self._alone(0, done, left[0])
            yield self._bead(range(*left), range(*right), confidence)
            yield from self._alone(1, right[1], next_start[right[0]])
            done = left[1]
        yield from self._alone(0, done, self.size[0])

    def _find(self, encoders: CachedEncoders) -> list[MinedPair]:
        left, right = map(ComparableText, self._files, self._languages)
        evidence = candidate_features(
            (left, right), encoders, UserDictionary(self._entries, self._languages)
        )
        if evidence is None:
            return []
        chosen, probs = PairClassifier.read().choose(evidence)
        return [
            MinedPair(left.span(*ours), right.span(*theirs), chance)
            for (ours, theirs), chance in zip(evidence.runs[chosen], probs.tolist(), strict=True)
        ]

    def _alone(self, side: int, start: int, stop: int) -> Iterator[Bead]:
        for number in range(start, stop):
            runs = range(number, number + 1), range(0)
            yield self._bead(runs[side], runs[1 - side], 1.0)

    def _bead(self, left: range, right: range, confidence: float) -> Bead:
        runs = [[self._sentences[n][k] for k in run] for n, run in enumerate((left, right))]
        ours, theirs = (
            join_sides([language.analyse(each.text) for each in run], language)
            for run, language in zip(runs, self._languages, strict=True)
        )
        starts_paragraph = (runs[0] or runs[1])[0].starts_paragraph
        return Bead(left, right, confidence, starts_paragraph, (ours, theirs), None)
