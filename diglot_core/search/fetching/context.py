"""Lifts the translations and the examples that fit the user's sentence, each within its tier."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from diglot_core.dictionary.context.senses import fit
from diglot_core.dictionary.context.uses import WordUse
from diglot_core.dictionary.matches import Match, best_tier
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index.pair_view import PairView
from diglot_core.model.pairs import Pair, Side, Tier
from diglot_core.search.scope import SearchScope

EXAMPLES = 300
"""How many of a word's best examples are compared with the context."""
MOST_LIFTED = 20
"""In each tier."""

Lifted = dict[Tier, list[str]]
"""The ids of the pairs that should come first in each tier, in order."""
_Example = tuple[str, PairView, Sequence[Match]]
"""A pair's id, the pair, and the query's matches in it."""


def fit_context(
    scope: SearchScope,
    examples: Iterable[_Example],
    listed: Mapping[str, TranslationStats],
    senses: Senses,
    find: Callable[[PairView], Iterable[Match]],
) -> Lifted:
    """Sets each translation's `fit`, and returns the examples that fit the sentence best."""
    sentence = scope.context
    sides = (Side("", ()), sentence) if scope.side else (sentence, Side("", ()))
    found = sorted(find(scope.view(Pair(sides))), key=lambda match: match.span)
    context = WordUse.of(sentence, scope.place_in_context(m.tokens for m in found), scope.language)
    uses, owners = [], []
    for pair_id, view, matches in examples:
        shown = [m for m in matches if scope.is_wanted(m.translation_key)]
        for match in matches:
            if match.translation_key is not None and match.translation_key in listed:
                uses.append(
                    (WordUse.of(view.here, match.tokens, scope.language), match.translation_key)
                )
                owners.append((best_tier(shown, listed), pair_id) if match in shown else None)
    lifted: Lifted = {tier: [] for tier in Tier}
    if not uses or not (context.words or any(context.traits)):
        return lifted
    counts = {key: translation.count for key, translation in listed.items()}
    fits = fit(scope.corpus.store, (scope.language, scope.target), context, uses, counts, senses)
    for key, score in fits.translations.items():
        listed[key].fit = score
    ranked = sorted(zip(fits.examples, owners, strict=True), key=lambda scored: -scored[0])
    for tier, pair_id in dict.fromkeys(owner for _, owner in ranked if owner):
        if len(lifted[tier]) < MOST_LIFTED:
            lifted[tier].append(pair_id)
    return lifted
