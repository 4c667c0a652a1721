"""Scores candidate pairs with the user's dictionary."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import numpy as np
import regex

from diglot_core.languages import Language, Languages
from diglot_core.model.pairs import SIDES
from indexer.comparable.shortlist import Shortlist
from indexer.comparable.surface import Keys, keys_in
from indexer.comparable.text import ComparableText, Texts
from indexer.sentences.arrays import Floats
from indexer.sources import Entries

_REMARK = regex.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]")
_BETWEEN_TERMS = regex.compile(r"[;；,，、/|\n]")
_RATE, _PRIOR_TERMS = 0.5, 4
"""The prior rate at which a translator follows the dictionary, and its weight in terms."""
_CHANCE = 0.01
"""The least probability that a wrong partner, on the same subject, has a term's translation."""


class UserDictionary:
    def __init__(self, entries: Entries, languages: Languages) -> None:
        self.translations: tuple[dict[str, set[str]], ...] = {}, {}
        for entry in entries:
            terms = [set(_terms(entry[side], languages[side])) for side in SIDES]
            for side in SIDES:
                for term in terms[side]:
                    self.translations[side].setdefault(term, set()).update(terms[1 - side])


def dictionary_features(texts: Texts, found: Shortlist, dictionary: UserDictionary) -> Floats:
    """Returns a log-likelihood ratio from the terms whose translation is present or missing.

    The rate of agreement is estimated on the clear pairs, so an unsuitable dictionary counts
    little.
    """
    scores, translations = np.zeros((len(found.runs), 1)), dictionary.translations
    if not all(translations):
        return scores
    keys = [_find(texts[side], translations[side]) for side in SIDES]
    for side in SIDES:
        counts = Counter(term for place in keys[1 - side] for term in place)
        chance = {
            term: count / (len(keys[1 - side]) + 1) + _CHANCE
            for term, others in translations[side].items()
            if (count := sum(counts[other] for other in others))
        }
        rows = []
        for number, runs in enumerate(found.runs.tolist()):
            there = keys_in(keys[1 - side], *runs[1 - side])
            for term in sorted(chance.keys() & keys_in(keys[side], *runs[side])):
                rows.append((number, chance[term], bool(translations[side][term] & there)))
        table = np.reshape(rows, (-1, 3))
        numbers, is_met = table[:, 0].astype(int), table[:, 2] > 0
        seen = is_met[found.is_clear[numbers]]
        rate = (seen.sum() + _RATE * _PRIOR_TERMS) / (len(seen) + _PRIOR_TERMS)
        by_chance = table[:, 1].clip(max=rate)
        ratios = np.log(np.where(is_met, rate / by_chance, (1 - rate) / (1 - by_chance)))
        np.add.at(scores[:, 0], numbers, ratios / len(SIDES))
    return scores


def _terms(cell: str, language: Language) -> Iterator[str]:
    """Yields a cell's terms, without any remarks in brackets."""
    for term in _BETWEEN_TERMS.split(_REMARK.sub("", cell)):
        if key := " ".join(_units(term, language)):
            yield key


def _units(text: str, language: Language) -> list[str]:
    """Returns the keys that phrase search uses: lemmas, whatever the script or word breaks."""
    return [unit.key for unit in language.units(language.analyse(text))]


def _find(text: ComparableText, terms: Collection[str]) -> Keys:
    openings = {term.rsplit(" ", n)[0] for term in terms for n in range(1, term.count(" ") + 1)}

    def terms_in(units: list[str]) -> Iterable[str]:
        growing: list[str] = []
        for unit in units:
            phrases = [unit, *(f"{opening} {unit}" for opening in growing)]
            yield from (phrase for phrase in phrases if phrase in terms)
            growing = [phrase for phrase in phrases if phrase in openings]

    return [tuple(set(terms_in(_units(sentence, text.language)))) for sentence in text.texts]
