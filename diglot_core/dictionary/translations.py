"""Groups a headword's index terms into translations, and gives each its tier."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import VOUCHED
from diglot_core.languages import Language
from diglot_core.model.pairs import Tier

# Similarities are in hundredths here. docs/readers/dictionary.md explains the rules.
_SURE_SCORE = 32
_SHARE_WEIGHT = 14.6
_UNSEEN = 3
"""Added to a headword's count, so that one pair out of one is no proof."""
_LEAST_ALIKE, _SYNONYMOUS = 45, 87
_LEAST_ALIKE_IF_ONCE, _BEHIND_IF_ONCE = 70, 10
_SENSE_PAIRS, _SENSE_SHARE = 3, 0.075
_DEMOTING_RATIO, _WRAPPING_COST = 5, 2
_ORDER_WEIGHT = 0.045
_VOUCHED = round(100 * VOUCHED)


@dataclass
class TranslationStats:
    """One translation of the headwords that were looked up."""

    key: str
    terms: dict[TranslationTerm, int] = field(default_factory=dict)
    count: int = 0
    strong: int = 0
    similarity: int = 0
    tier: Tier = Tier.POSSIBLE
    fit: float = -math.inf
    """How well it suits the user's context, if there is one."""

    @property
    def text(self) -> str:
        """Its commonest spelling."""
        if len(self.terms) == 1:
            return next(iter(self.terms)).translation
        spellings: Counter[str] = Counter()
        for term, count in sorted(self.terms.items()):
            spellings[term.translation] += count
        return spellings.most_common(1)[0][0]

    @property
    def may_count_twice(self) -> bool:
        """Whether its terms are of several headwords, under each of which a pair is counted."""
        return len(self.terms) > 1 and len({term.headword for term in self.terms}) > 1


def list_translations(
    terms: Mapping[TranslationTerm, int], target: Language
) -> dict[str, TranslationStats]:
    """Groups terms by folded translation. An editor's sure link makes its translation sure."""
    listed: dict[str, TranslationStats] = {}
    closest = max((term.similarity for term in terms if term.similarity < _VOUCHED), default=0)
    for term, count in terms.items():
        key = target.fold(term.translation)
        translation = listed.get(key) or listed.setdefault(key, TranslationStats(key))
        translation.terms[term] = count
        translation.count += count
        translation.strong += count * term.is_strong
        similarity = term.similarity
        if similarity == _VOUCHED:
            similarity = closest
            translation.tier = Tier.SURE if term.is_strong else translation.tier
        translation.similarity = max(translation.similarity, similarity)
    translated = sum(terms.values())
    sure = [t for t in listed.values() if _is_sure(t, translated, closest)]
    for translation in sure:
        if not any(_demotes(other, translation, target) for other in sure):
            translation.tier = Tier.SURE
    return listed


def recount(
    listed: Mapping[str, TranslationStats], terms: Mapping[TranslationTerm, int]
) -> dict[str, TranslationStats]:
    """The translations that have any of these terms, with their counts and the same tiers."""
    kept = {key: {t: terms[t] for t in each.terms if t in terms} for key, each in listed.items()}
    return {
        key: replace(listed[key], terms=own, count=sum(own.values()))
        for key, own in kept.items()
        if own
    }


def in_order(listed: Mapping[str, TranslationStats]) -> list[TranslationStats]:
    """Sorts by tier, then fit to the context. The main translation leads, then counts decide."""
    sure = (translation for translation in listed.values() if translation.tier == Tier.SURE)
    main = max(sure, key=lambda t: (_main_score(t), t.key), default=None)
    return sorted(
        listed.values(),
        key=lambda t: (t.tier != Tier.SURE, -t.fit, t is not main, -t.count, -t.similarity, t.key),
    )


def _is_sure(translation: TranslationStats, translated: int, closest: int) -> bool:
    """The less similar the two words are out of context, the more pairs must link them."""
    similarity, strong = translation.similarity, translation.strong
    share = translation.count / (translated + _UNSEEN)
    least = _LEAST_ALIKE if strong > 1 else max(_LEAST_ALIKE_IF_ONCE, closest - _BEHIND_IF_ONCE)
    if not strong or similarity < least:
        return False
    is_a_sense = strong >= _SENSE_PAIRS and strong / (translated + _UNSEEN) >= _SENSE_SHARE
    score = similarity + _SHARE_WEIGHT * math.log(share)
    return is_a_sense or score >= _SURE_SCORE or similarity >= _SYNONYMOUS


def _demotes(better: TranslationStats, other: TranslationStats, target: Language) -> bool:
    """Whether a far commoner translation demotes another: 信 demotes 写信, and "Letter" too."""
    if better.count < _DEMOTING_RATIO * other.count:
        return False
    if target.script and other.key.isalpha() and not target.script.search(other.key):
        return True
    is_inside = better.key in (other.key.split() if target.spaced else other.key)
    return is_inside and other.similarity < better.similarity - _WRAPPING_COST


def _main_score(translation: TranslationStats) -> float:
    """Scores a candidate for the main translation. A closer word may beat a commoner one."""
    is_figure = translation.key[0].isdigit()  # 8 is no gloss for восемь
    return math.log(translation.strong or 1) + _ORDER_WEIGHT * translation.similarity - is_figure
