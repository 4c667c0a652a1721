"""Chooses two pairs for each main sense: its short example, and one to open the list of hits."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats, in_order
from diglot_core.model.pairs import Tier
from diglot_core.search.scope import SearchScope
from diglot_core.store.queries import PackedPair

CANDIDATES = 8
"""How many of a translation's best pairs are considered."""
_MAIN_SENSES = 6


class SensePairs(NamedTuple):
    key: str
    """The translation that leads the sense."""
    example: str
    opener: str


def choose_pairs(
    senses: Senses,
    listed: Mapping[str, TranslationStats],
    best_of: Callable[[TranslationStats], Sequence[str]],
) -> list[SensePairs]:
    """Commonest sense first. `best_of` gives a translation's pairs, as `example_first` does."""
    found = ((lead.key, best_of(lead)) for lead in main_leads(senses, listed))
    return [SensePairs(key, ids[0], ids[:2][-1]) for key, ids in found if ids]


def main_leads(senses: Senses, listed: Mapping[str, TranslationStats]) -> list[TranslationStats]:
    """The first sure translation of each main sense."""
    sure = {key: listed[key] for key in senses if listed[key].tier == Tier.SURE}
    leads = {senses[lead.key]: lead for lead in reversed(in_order(sure))}
    return [leads[number] for number in sorted(leads)[:_MAIN_SENSES]]


def example_first(
    best: Sequence[PackedPair], pinned: Collection[str], words: Collection[str]
) -> list[str]:
    """The pairs' ids, with the best example moved to the front.

    That is a pinned pair, or else the shortest that has `words` whole: 光, rather than 月光.
    """

    def cost(pair: PackedPair) -> tuple[bool, int, int]:
        sides = pair.opened().pair.sides
        whole = sum(any(token.lemma in words for token in side.tokens) for side in sides)
        return pair.id not in pinned, -whole, sum(len(side.text) for side in sides)

    example = min(best, key=cost, default=None)
    return [pair.id for pair in sorted(best, key=lambda pair: pair is not example)]


def openers(scope: SearchScope, chosen: Sequence[SensePairs]) -> dict[Tier, list[str]]:
    """The pairs to lift, so that the first hits cover the senses. Easiest first is left alone."""
    if len(chosen) < 2 or scope.search.sort == "easy" or scope.wanted is not None:
        return {}
    return {Tier.SURE: list(dict.fromkeys(pairs.opener for pairs in chosen))}
