"""What the judge sees of each of a headword's translations: a row of numbers."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.columns.arrays import field_of, firsts, owners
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
    return evidence_of_all([translations], uses, languages, side)


def evidence_of_all(
    entries: Sequence[Sequence[TranslationStats]], uses: UsesOf, languages: Languages, side: int
) -> Rows:
    """The rows of several entries, one entry after another."""
    target, translations = languages[1 - side], list(chain.from_iterable(entries))
    sizes = np.fromiter(map(len, entries), np.int64)
    starts, entry = firsts(sizes), owners(sizes)
    count, strong, similarity, common = (
        field_of(translations, name, float)
        for name in ("count", "strong", "similarity", "commonness")
    )
    found = uses(1 - side, [each.key for each in translations])
    alone, linked = field_of(found, "alone"), np.maximum(field_of(found, "linked"), count)
    totals, headwords = np.add.reduceat(count, starts), list(map(_headword_of, entries))
    total, closest = totals[entry], np.maximum.reduceat(similarity, starts)[entry]
    own = np.array([languages[side].commonness(h) if h else USUAL for h in headwords])[entry]
    with_headword = field_of(uses(side, headwords), "alone") * np.array(headwords, object).astype(
        bool
    )
    overlaps = chain.from_iterable(map(_overlaps, entries, totals.tolist(), repeat(target)))
    return np.column_stack(
        [
            np.log(count) / 2,
            count == 1,
            strong / count,
            np.log(count / (total + _UNSEEN)) / 2,
            np.log(count / (linked + _UNSEEN)) / 2,
            2 * count / (total + linked + _UNSEEN),
            count / count[starts][entry],
            np.minimum(alone / linked, 1),
            np.log1p(alone) / 4,
            np.log(linked) / 4,
            similarity / 25 - 2,
            (closest - similarity) / 25,
            (similarity - similarity[starts][entry]) / 25,
            (common - USUAL) / 2,
            common == RARE,
            abs(common - own) / 2,
            _clue_shares(translations) / count[:, None],
            _table(overlaps, len(count)),
            _table((_spelling(each.key, target) for each in translations), len(count)),
            (own - USUAL) / 2,
            np.log(total) / 4,
            np.log(total / np.maximum(total, with_headword[entry])),
            closest / 100,
            np.full(len(count), not target.spaced),
        ]
    )


def _table(rows: Iterable[Iterable[float]], size: int) -> Rows:
    return np.fromiter(chain.from_iterable(rows), float).reshape(size, -1)


def linked_share(translations: Sequence[TranslationStats], uses: UsesOf, side: int) -> float:
    """The share of the headword's pairs in which it has a link. 1 for a phrase."""
    headword, total = _headword_of(translations), sum(each.count for each in translations)
    return total / max(total, uses(side, [headword])[0].alone) if headword else 1


def _headword_of(translations: Sequence[TranslationStats]) -> str:
    return min(term.headword for term in translations[0].terms)


def _clue_shares(translations: Sequence[TranslationStats]) -> Rows:
    """Counts, for each translation, its pairs with each clue."""
    terms = [each.terms for each in translations]
    clues = field_of(chain.from_iterable(terms), "clues")
    pairs = np.fromiter(chain.from_iterable(map(dict.values, terms)), float)
    starts = firsts(np.fromiter(map(len, terms), np.int64))
    counts: Rows = np.add.reduceat((clues[:, None] >> _CLUE_BITS & 1) * pairs[:, None], starts)
    return counts


def _overlaps(
    translations: Sequence[TranslationStats], total: float, target: Language
) -> list[tuple[float, ...]]:
    """Compares each translation with a common one inside it (信 in 写信), with one around it
    (地板 around 板), and with those that share a stem with it."""
    words = [
        (f" {each.key} " if target.spaced else each.key, each, _stems(each.key, target))
        for each in translations
    ]
    rivals, rows = words[:_RIVALS], list[tuple[float, ...]]()
    for key, own, stems in words:
        inner = outer = None
        related = own.count
        for other, rival, its in rivals:
            if rival is not own and not stems.isdisjoint(its):
                inner = inner or (rival if other in key else None)
                outer = outer or (rival if key in other else None)
                related += rival.count
        share = related / (total + _UNSEEN)
        rows.append((*_compare(own, inner), *_compare(own, outer), log(share) / 2))
    return rows


def _compare(own: TranslationStats, rival: TranslationStats | None) -> tuple[float, float, float]:
    if rival is None:
        return 0, 0, 0
    return 1, log(own.count / rival.count) / 2, (own.similarity - rival.similarity) / 25


def _stems(key: str, target: Language) -> set[str]:
    return {word[:4] for word in key.split()} if target.spaced else set(key)


@lru_cache(8192)
def _spelling(key: str, target: Language) -> tuple[bool, ...]:
    size = len(key.split()) if target.spaced else len(key)
    return (
        size == 1 and not target.spaced,
        size > (1 if target.spaced else 2),
        size > (2 if target.spaced else 4),
        "…" in key,
        key[:1].isdigit() or bool(target.script and not target.script.search(key)),
    )
