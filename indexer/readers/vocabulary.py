"""Tells apart two languages that share a script, by the words that their dictionaries know."""

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from diglot_core.model.pairs import Langs, primary

_SAMPLE_CHARACTERS = 5000
_FEWEST_WORDS = 20
_LEAST_KNOWN = 0.7
_LEAST_LEAD = 0.15


def order_by_words(langs: Langs, samples: tuple[str, str]) -> Langs | None:
    """The languages in the texts' order, or None unless the words of both texts show it."""
    codes = [primary(tag) for tag in langs]
    if codes[0] == codes[1] or not set(codes) <= set(SUPPORTED_LANGUAGES):
        return None
    found = []
    for sample in (text[:_SAMPLE_CHARACTERS] for text in samples):
        if len(sample.split()) < _FEWEST_WORDS:
            return None
        known = [simplemma.in_target_language(sample, code) for code in codes]
        if max(known) < max(_LEAST_KNOWN, min(known) + _LEAST_LEAD):
            return None
        found.append(langs[known.index(max(known))])
    return (found[0], found[1]) if found[0] != found[1] else None
