"""Groups an entry's translations by meaning."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from diglot_core.corpus import Corpus
from diglot_core.dictionary.context.vectors import vectors_of
from diglot_core.dictionary.glosses import sure_translations
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.languages import Language, Languages
from diglot_core.model.pairs import Tier
from diglot_core.store import Store

Senses = Mapping[str, int]
"""The number of each folded translation's sense, from 1. Many possible ones have none."""

_SAME_SENSE = 0.68
"""The least closeness of two words of one sense: their cosine, plus any of these bonuses."""
_CONTAINED_BONUS, _STEM_BONUS, _BACK_BONUS = 0.25, 0.15, 0.18
_VARIANT_BONUS = 0.5
"""For containing a Chinese word of several characters, which is seldom by chance."""
_STEM = 4
"""Letters. A shorter beginning is often just a prefix."""
_HAN = regex.compile(r"\p{Han}")
_MOST_GROUPED = 50
"""A function word has thousands of translations."""
_MOST_BACK_TRANSLATED = 6


class _WordPair(NamedTuple):
    closeness: float
    word: str
    commoner: str


def group_senses(
    corpus: Corpus,
    languages: Languages,
    side: int,
    headwords: Collection[str],
    listed: Mapping[str, TranslationStats],
) -> Senses:
    """Sure translations make the senses, commonest first. A possible one can only join a sense."""
    ordered = sorted(listed.values(), key=lambda t: (t.tier != Tier.SURE, -t.count, t.key))
    keys = tuple(translation.key for translation in ordered[:_MOST_GROUPED])
    sure = [key for key in keys if listed[key].tier == Tier.SURE]
    if not sure:
        return {}
    pairs = _close_pairs(corpus.store, languages[1 - side], keys, len(sure))
    main = sure[:_MOST_BACK_TRANSLATED]
    doubtful = [pair for pair in pairs if pair.closeness < _SAME_SENSE and pair.word in main]
    joined = [pair for pair in pairs if pair.closeness >= _SAME_SENSE]
    if headwords:  # unless they are known and left out, all translations go back alike
        joined += _going_back_alike(corpus, languages, side, headwords, doubtful)
    # Each word joins the sense of its closest commoner word. A sense is known by its first word.
    closest = {pair.word: pair.commoner for pair in sorted(joined)}
    firsts: dict[str, str] = {}
    sizes: dict[str, int] = {}
    for key in sure:
        first = firsts[key] = firsts[closest[key]] if key in closest else key
        sizes[first] = sizes.get(first, 0) + listed[key].count
    firsts |= {key: firsts[commoner] for key, commoner in closest.items()}
    order = sorted(sizes, key=lambda first: -sizes[first])
    return {key: order.index(first) + 1 for key, first in firsts.items()}


@lru_cache(2048)
def _close_pairs(
    store: Store, target: Language, keys: tuple[str, ...], sure: int
) -> list[_WordPair]:
    """Compares each key with the sure ones before it, and keeps the pairs that may be one sense."""
    vectors = vectors_of(store, target, keys)
    cosines = vectors @ vectors[:sure].T - target.false_likeness
    # A word with no vector can join only a word that it contains or is part of.
    is_unknown = np.linalg.norm(vectors, axis=1) == 0
    cosines[is_unknown] = cosines[:, is_unknown[:sure]] = _SAME_SENSE - _CONTAINED_BONUS + 0.01
    pairs = (
        _WordPair(cosine + _spelling_bonus(keys[row], keys[column]), keys[row], keys[column])
        for row, own in enumerate(cosines.tolist())
        for column, cosine in enumerate(own[:row])
        if cosine >= _SAME_SENSE - _CONTAINED_BONUS
        or keys[column] in keys[row]
        or keys[row] in keys[column]
    )
    return [pair for pair in pairs if pair.closeness >= _SAME_SENSE - _BACK_BONUS]


def _spelling_bonus(one: str, other: str) -> float:
    """For one word inside the other (面条, 面条儿), or a shared stem or character (账单, 帐单)."""
    short, long = sorted((one, other), key=len)
    characters = _HAN.findall(short)
    if short in long and (characters or len(short) >= _STEM):
        return _VARIANT_BONUS if len(characters) > 1 else _CONTAINED_BONUS
    shares_stem = len(short) >= _STEM and (short[:_STEM] in long or long[:_STEM] in short)
    return _STEM_BONUS if shares_stem or any(each in long for each in characters) else 0.0


def _going_back_alike(
    corpus: Corpus,
    languages: Languages,
    side: int,
    headwords: Collection[str],
    pairs: Sequence[_WordPair],
) -> list[_WordPair]:
    """The pairs whose words also translate one other headword: 大夫 and 医生 are both врач."""
    words = sorted({word for pair in pairs for word in (pair.word, pair.commoner)})
    fold = languages[side].fold
    found = sure_translations(corpus, 1 - side, words)
    back = {word: set(map(fold, texts)) for word, texts in found.items()}
    return [p for p in pairs if (back[p.word] & back[p.commoner]).difference(headwords)]
