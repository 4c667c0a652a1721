"""What the judge sees of each of a headword's translations: a row of numbers."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import Clue
from diglot_core.languages import Language, Languages
from diglot_core.languages.frequencies import RARE, USUAL

Rows = NDArray[np.float64]

_UNSEEN = 2
"""Added to each total, so that one pair out of one proves little."""
_RIVALS = 12
"""How many of the commonest translations each one is compared with."""
_CLUE_BITS = np.arange(Clue.MARKED.bit_length() - 1)


class Uses(NamedTuple):
    """How many pairs of the whole corpus have a word."""

    alone: int
    """As a word of its own."""
    linked: int
    """With a link, whether alone or as a part of a longer word."""


UsesOf = Callable[[int, Sequence[str]], list[Uses]]
"""Takes a side and some of its folded words."""


def evidence(
    translations: Sequence[TranslationStats], uses: UsesOf, languages: Languages, side: int
) -> Rows:
    """Takes one entry's translations, commonest first. Each column is scaled to be near 1."""
    target = languages[1 - side]
    counts = [(each.count, each.strong, each.similarity) for each in translations]
    count, strong, similarity = np.array(counts).T
    alone, linked = np.array(uses(1 - side, [each.key for each in translations])).T
    linked, total = np.maximum(linked, count), count.sum()
    common = np.array([each.commonness for each in translations])
    headword = _headword_of(translations)
    own = languages[side].commonness(headword) if headword else USUAL
    of_entry = (
        (own - USUAL) / 2,
        log(total) / 4,
        log(linked_share(translations, uses, side)),
        similarity.max() / 100,
        not target.spaced,
    )
    return np.column_stack(
        [
            np.log(count) / 2,
            count == 1,
            strong / count,
            np.log(count / (total + _UNSEEN)) / 2,
            np.log(count / (linked + _UNSEEN)) / 2,
            2 * count / (total + linked + _UNSEEN),
            count / count[0],
            np.minimum(alone / linked, 1),
            np.log1p(alone) / 4,
            np.log(linked) / 4,
            similarity / 25 - 2,
            (similarity.max() - similarity) / 25,
            (similarity - similarity[0]) / 25,
            (common - USUAL) / 2,
            common == RARE,
            abs(common - own) / 2,
            _clue_shares(translations) / count[:, None],
            _overlaps(translations, total, target),
            [_spelling(each.key, target) for each in translations],
            np.tile(of_entry, (len(count), 1)),
        ]
    )


def linked_share(translations: Sequence[TranslationStats], uses: UsesOf, side: int) -> float:
    """The share of the headword's pairs in which it has a link. 1 for a phrase."""
    headword, total = _headword_of(translations), sum(each.count for each in translations)
    return total / max(total, uses(side, [headword])[0].alone) if headword else 1


def _headword_of(translations: Sequence[TranslationStats]) -> str:
    return min(term.headword for term in translations[0].terms)


def _clue_shares(translations: Sequence[TranslationStats]) -> Rows:
    """Counts, for each translation, its pairs with each clue."""
    number, clues, pairs = np.array(
        [(n, t.clues, c) for n, each in enumerate(translations) for t, c in each.terms.items()]
    ).T
    counts = np.zeros((len(translations), len(_CLUE_BITS)))
    np.add.at(counts, number, (clues[:, None] >> _CLUE_BITS & 1) * pairs[:, None])
    return counts


def _overlaps(
    translations: Sequence[TranslationStats], total: int, target: Language
) -> list[tuple[float, ...]]:
    """Compares each translation with a common one inside it (信 in 写信), with one around it
    (地板 around 板), and with those that share a stem with it."""
    keys = [f" {each.key} " if target.spaced else each.key for each in translations]
    rivals = [
        (key, t, _stems(t.key, target))
        for key, t in zip(keys[:_RIVALS], translations, strict=False)
    ]
    rows: list[tuple[float, ...]] = []
    for key, own in zip(keys, translations, strict=True):
        stems = _stems(own.key, target)
        related = [
            (other, t) for other, t, its in rivals if t is not own and not stems.isdisjoint(its)
        ]
        inner = next((t for other, t in related if other in key), None)
        outer = next((t for other, t in related if key in other), None)
        share = (own.count + sum(t.count for _, t in related)) / (total + _UNSEEN)
        rows.append((*_compare(own, inner), *_compare(own, outer), log(share) / 2))
    return rows


def _compare(own: TranslationStats, rival: TranslationStats | None) -> tuple[float, float, float]:
    if rival is None:
        return 0, 0, 0
    return 1, log(own.count / rival.count) / 2, (own.similarity - rival.similarity) / 25


def _stems(key: str, target: Language) -> set[str]:
    return {word[:4] for word in key.split()} if target.spaced else set(key)


@lru_cache(50_000)
def _spelling(key: str, target: Language) -> tuple[bool, ...]:
    size = len(key.split()) if target.spaced else len(key)
    return (
        size == 1 and not target.spaced,
        size > (1 if target.spaced else 2),
        size > (2 if target.spaced else 4),
        "…" in key,
        key[:1].isdigit() or bool(target.script and not target.script.search(key)),
    )
