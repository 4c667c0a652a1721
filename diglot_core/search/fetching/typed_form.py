"""Ranks senses by the form that was typed: есть is "there is" or "eat", but ем only "eat"."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from diglot_core.dictionary.headwords import AttestedForms
from diglot_core.dictionary.senses import Senses
from diglot_core.dictionary.translations import TranslationStats
from diglot_core.index import fields
from diglot_core.index.columns.terms import HeadwordTerms
from diglot_core.languages.russian import stress
from diglot_core.search.scope import SearchScope

_SMOOTHING = 2
"""Pairs. A form that has fewer is judged mostly by the word's other inflected forms."""
_RULED_OUT = 1e-6
_TELLING = 3
"""How much likelier than the commonest sense another must be, for the order to change."""


class FormFit(NamedTuple):
    shares: dict[int, float]
    """By sense: its share of the form's uses."""
    overall: dict[int, float]

    def apply(self, listed: Mapping[str, TranslationStats], senses: Senses) -> None:
        """Sets each translation's `fit`, or adds to the one that a sentence gave it."""
        for key, sense in senses.items():
            translation, share = listed[key], math.log(self.shares[sense])
            is_fitted = math.isfinite(translation.fit)
            gain = share - math.log(self.overall[sense])
            translation.fit = translation.fit + gain if is_fitted else share


def fit_form(
    scope: SearchScope,
    form: str,
    headword: str,
    attested: AttestedForms,
    listed: Mapping[str, TranslationStats],
    senses: Senses,
) -> FormFit | None:
    """Gives None unless the form's ending or stress mark favours some of the senses."""
    fold = scope.language.fold
    if len(set(senses.values())) < 2:
        return None
    if fold(form) == fold(headword):
        return _by_stress(form.lower(), headword, listed, senses)
    inflected = attested.terms(headword).keys() - attested.terms(headword, headword).keys()
    counted = HeadwordTerms(scope.corpus.columns.snapshot(), scope.side, [headword])
    sense_of = {term: sense for key, sense in senses.items() for term in listed[key].terms}
    everywhere = {term: pairs for key in senses for term, pairs in listed[key].terms.items()}
    even = {sense: 1 / len(set(senses.values())) for sense in senses.values()}
    shares = overall = _smoothed(everywhere, sense_of, even)
    for forms in filter(None, (inflected, attested.terms(headword, form).keys())):
        shares = _smoothed(counted.translations(forms)[0], sense_of, shares)
    return FormFit(shares, overall) if max(shares.values()) >= _TELLING * shares[1] else None


def _by_stress(
    form: str, headword: str, listed: Mapping[str, TranslationStats], senses: Senses
) -> FormFit | None:
    """за́мок is 城堡, and замо́к is 锁."""
    meant = {
        n for key, n in senses.items() if stress.by_meaning(headword, listed[key].text) == form
    }
    overall = {sense: 1 / sense for sense in senses.values()}
    shares = {
        sense: share * (1 if sense in meant else _RULED_OUT) for sense, share in overall.items()
    }
    return FormFit(shares, overall) if meant else None


def _smoothed(
    terms: Mapping[fields.TranslationTerm, int],
    sense_of: Mapping[fields.TranslationTerm, int],
    prior: Mapping[int, float],
) -> dict[int, float]:
    pairs = Counter[int]()
    for term in terms.keys() & sense_of.keys():
        pairs[sense_of[term]] += terms[term]
    total = pairs.total() + _SMOOTHING
    return {sense: (pairs[sense] + _SMOOTHING * share) / total for sense, share in prior.items()}
