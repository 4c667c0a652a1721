"""Counts the words near a search's matches, and the translations of both where they meet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import pairwise

import numpy as np

from diglot_core.index.columns.arrays import (
    NOTHING,
    Array,
    Tally,
    count_pairs,
    groups,
    narrowed,
    numbering,
    numbers,
)
from diglot_core.index.columns.chunks import BEFORE_WHOLE
from diglot_core.languages import Language
from diglot_core.model.schemas import Form
from diglot_core.search.matching.finders import one_of
from diglot_core.search.matching.hit_block import HitBlock
from diglot_core.search.matching.hit_set import HitSet
from diglot_core.search.matching.places import next_words

_TRANSLATIONS = 3
_BATCH = 16_000
"""Hits. Few enough that their neighbours stay in the processor's cache."""
_MOST_KEPT = 3_000_000
"""Neighbours that are kept for the second pass, at up to 12 bytes each."""

_Batch = tuple[Array, Array, Array]
"""For each word near a match: the match's row, and the word's place and a number for its lemma."""
_Commonest = dict[int, list[Form]]


class Neighbours:
    def __init__(self, hits: HitSet, window: int, direction: str, pos: str) -> None:
        self._hits, self._window, self._tokens = hits, window, f"token{hits.side}"
        self._steps = {"left": (-1,), "right": (1,), "both": (-1, 1)}[direction]
        self._test = one_of("pos", [pos]) if pos else None
        self._kept: list[list[_Batch]] = []

    def count(self) -> tuple[int, Array, Array]:
        """The number of hits, the hashes of the lemmas that several have, and how many each."""
        total, lemmas, held = 0, Tally(), 0
        for block in self._hits.blocks():
            total, batches = total + len(block.pairs), list(self._batches(block))
            counted = (count_pairs(ids, block.matches.pair[rows]) for rows, _, ids in batches)
            ids, counts = map(np.concatenate, zip((NOTHING, NOTHING), *counted, strict=True))
            table = block.columns.table(f"{self._tokens}.lemmas")
            found, same = table.groups(ids)
            lemmas.add(table.hashes[found], np.bincount(same, counts))
            held += sum(len(rows) for rows, _, _ in batches)
            if held <= _MOST_KEPT and not self._hits.is_huge:
                self._kept.append(batches)
        is_repeated = lemmas.counts > 1
        return total, lemmas.keys[is_repeated], lemmas.counts[is_repeated]

    def translations(self, hashes: Array) -> tuple[_Commonest, _Commonest]:
        """By the place of each of these lemmas: its own translations, and then the matches'."""
        hits, target = self._hits, self._hits.scope.target
        own, theirs = _TranslationCounts(target), _TranslationCounts(target)
        for number, block in enumerate(hits.blocks()):
            batches = self._kept[number] if number < len(self._kept) else self._batches(block)
            rows, places, labels = self._only(block, batches, hashes)
            table, pairs = block.columns.table(f"text{hits.side}"), block.matches.pair[rows]
            ids, same = table.groups(block.columns[f"{self._tokens}.text"][places])
            texts = [each.rpartition(BEFORE_WHOLE)[0] for each in table.strings(ids)]
            own.add(labels, pairs, own.numbered(texts)[same])
            found = block.translations
            keys = theirs.numbered([text for text, _ in found.texts])
            theirs.add(labels, pairs, keys[(found.text * found.is_counted)[block.shown[rows]]])
        if hits.word:
            theirs.spelled |= {key: each.text for key, each in hits.word.listed.items()}
        return own.commonest(), theirs.commonest()

    def _only(self, block: HitBlock, batches: Iterable[_Batch], hashes: Array) -> _Batch:
        """Keeps the words that have these lemmas, and numbers the lemmas in that order."""
        table = block.columns.table(f"{self._tokens}.lemmas")
        which, ids = table.numbers_of(hashes)
        place_in_list, found = np.full(len(table), -1, np.int8), [(NOTHING,) * 3]
        place_in_list[ids] = which
        for rows, places, ids in batches:
            labels = place_in_list.take(ids)
            kept = np.flatnonzero(labels >= 0)
            found.append((rows[kept], places[kept], labels[kept]))
        rows, places, labels = map(np.concatenate, zip(*found, strict=True))
        return rows, places, labels

    def _batches(self, block: HitBlock) -> Iterator[_Batch]:
        block.scan.budget.check(len(block.matches) * self._window // 2)
        for start, stop in pairwise([*block.firsts[::_BATCH].tolist(), len(block.matches)]):
            found = zip(*self._by_distance(block, np.arange(start, stop)), strict=True)
            rows, places, ids = (narrowed(np.concatenate(each)) for each in found)
            yield rows, places, ids

    def _by_distance(self, block: HitBlock, rows: Array) -> Iterator[_Batch]:
        matches, tester = block.matches[rows], block.scan.walker(self._tokens).tester
        for step in self._steps:
            places, own = matches.start if step < 0 else matches.stop - 1, rows
            for _ in range(self._window):
                block.scan.budget.check()
                places = next_words(block.columns, block.side, places, step)
                kept: Array | slice = np.flatnonzero(places >= 0)
                places, own = places[kept], own[kept]
                kept = tester.passes(self._test, places) if self._test else slice(None)
                lemmas = block.columns.values(self._tokens, "lemma", places[kept])
                yield own[kept], places[kept], lemmas


class _TranslationCounts:
    """How many pairs have each collocate with each folded translation."""

    def __init__(self, language: Language) -> None:
        self._fold, self._keys, self._uses = language.fold, numbering(""), Tally()
        self.spelled: dict[str, str] = {}

    def numbered(self, texts: list[str]) -> Array:
        keys = list(map(self._fold, texts))
        for key, text in zip(keys, texts, strict=True):
            self.spelled[key] = min(text, self.spelled.get(key, text))
        return numbers(self._keys, keys)

    def add(self, labels: Array, pairs: Array, keys: Array) -> None:
        """Takes, for each use, its collocate, its pair, and its translation's number or 0."""
        kept = np.flatnonzero(keys)
        uses = labels[kept] << 32 | keys[kept]
        rows, same = groups(uses)
        self._uses.add(uses[rows], count_pairs(same, pairs[kept])[1])

    def commonest(self) -> _Commonest:
        texts = [self.spelled.get(key, key) for key in self._keys]
        counted: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for use, count in zip(self._uses.keys.tolist(), self._uses.counts.tolist(), strict=True):
            counted[use >> 32].append((-count, texts[use & 0xFFFFFFFF]))
        return {
            label: [Form(text, -count) for count, text in nsmallest(_TRANSLATIONS, own)]
            for label, own in counted.items()
        }
