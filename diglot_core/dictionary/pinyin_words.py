"""The words and phrases of a corpus that some typed pinyin may stand for."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import product

import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.index import fields
from diglot_core.index.columns.arrays import NOTHING
from diglot_core.languages.base import clip
from diglot_core.languages.chinese.pinyin import WORDS_OF_THEIR_OWN
from diglot_core.languages.chinese.typed_pinyin import TypedPinyin, near_keys, syllable_edges

_MOST_SOUNDS = 300
"""Readings to fetch before those with the wrong tones are dropped."""
_INSIDE_WEIGHT = 0.1
"""A character's uses inside longer words count for this much of a use by itself."""
_LONGEST_PHRASE = 30
"""In letters."""
_MOST_PHRASES = 30
_LONGEST_WORD = 16

Readings = dict[str, list[str]]
"""Lemmas, commonest first, each with its syllables."""


class PinyinWords:
    def __init__(self, corpus: Corpus, side: int) -> None:
        self._corpus, self._side, self._columns = corpus, side, corpus.columns.snapshot()

    def read_as(self, typed: TypedPinyin, *, whole: bool = True) -> Readings:
        """The lemmas with this pinyin, or with one that begins so."""
        weights: Counter[tuple[str, str]] = Counter()
        for spelling in typed.spellings():
            start = fields.prefix(spelling.key) if whole else clip(spelling.key)
            weights += _fitting(self._starting([start], _MOST_SOUNDS), spelling)
        return _ranked(weights)

    def near(self, typed: TypedPinyin) -> Readings:
        """The words whose pinyin is one slip of the finger away, whatever the tones."""
        return _ranked(_fitting(self._terms(near_keys(typed.key)), None))

    def phrases(self, typed: TypedPinyin) -> list[str]:
        """Runs of words that sound so and that the corpus has, commonest first: 不知道."""
        edges = syllable_edges(typed.key) if len(typed.key) <= _LONGEST_PHRASE else []
        parts = {
            (start, end): typed.part(start, end)
            for start, end in product(edges, edges)
            if 0 < end - start <= _LONGEST_WORD
        }
        terms = self._terms({part.key for part in parts.values()})
        # The likeliest texts for the letters up to each edge, as (cost, text).
        best: dict[int, list[tuple[float, str]]] = {0: [(0, "")]}
        most = max(terms.values(), default=0) + 1
        for (start, end), part in sorted(parts.items()):
            own = {t: n for t, n in terms.items() if t.startswith(fields.prefix(part.key))}
            words = _fitting(own, part).most_common(_MOST_PHRASES)
            longer = [
                (cost + math.log(most / weight), text + lemma)
                for (cost, text), ((lemma, _), weight) in product(best.get(start, ()), words)
            ]
            best[end] = sorted([*best.get(end, ()), *longer])[:_MOST_PHRASES]
        texts = dict.fromkeys(text for _, text in best.get(len(typed.key), ()) if _is_phrase(text))
        language = self._corpus.languages()[self._side]
        return Vocabulary(self._corpus, self._side).attested(language, list(texts))

    def _terms(self, keys: set[str]) -> dict[str, int]:
        return self._starting(map(fields.prefix, keys))

    def _starting(self, starts: Iterable[str], most: int | None = None) -> dict[str, int]:
        """The terms that begin so, with their numbers of pairs."""
        table = f"sound{self._side}"
        ids = np.concatenate([NOTHING, *map(self._columns.table(table).starting, starts)])
        return self._columns.commonest(f"{table}.pairs", ids, most)


def _ranked(weights: Counter[tuple[str, str]]) -> Readings:
    found: Readings = {}
    for (lemma, syllables), _ in weights.most_common():
        found.setdefault(lemma, syllables.split())
    return found


def _is_phrase(text: str) -> bool:
    """Any two characters may meet by chance, so one must be a word such as 不 or 很."""
    return len(text) > 2 or (len(text) == 2 and not WORDS_OF_THEIR_OWN.isdisjoint(text))


def _fitting(terms: dict[str, int], typed: TypedPinyin | None) -> Counter[tuple[str, str]]:
    """The weight of each lemma and reading that fits the typed tones."""
    weights: Counter[tuple[str, str]] = Counter()
    for term, pairs in sorted(terms.items()):
        _, marked, syllables = term.split(fields.ARROW)
        lemma = marked.removeprefix(fields.inside(""))
        if typed is None or typed.fits(syllables.split()):
            weights[lemma, syllables] += (
                pairs if lemma == marked else math.ceil(pairs * _INSIDE_WEIGHT)
            )
    return weights
