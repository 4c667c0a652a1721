"""A headword's translations and their tiers, from how the whole corpus renders it."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from corpus.index.fields import RenderingTerm
from corpus.languages import Language
from corpus.types import Tier

Frequencies = Callable[[Sequence[str]], Sequence[int]]
"""In how many pairs each of these folded words is linked to anything."""


@dataclass
class Listed:
    """One translation of the headwords that were looked up."""

    key: str
    terms: dict[RenderingTerm, int] = field(default_factory=dict)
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
    def has_several_headwords(self) -> bool:
        """If so, one pair may have been counted under each."""
        return len(self.terms) > 1 and len({term.headword for term in self.terms}) > 1


def list_translations(
    terms: Mapping[RenderingTerm, int], target: Language, frequencies: Frequencies
) -> dict[str, Listed]:
    listed: dict[str, Listed] = {}
    for term, count in terms.items():
        key = target.fold(term.translation)
        translation = listed.get(key) or listed.setdefault(key, Listed(key))
        translation.terms[term] = count
        translation.count += count
        translation.strong += count * term.is_strong
        translation.similarity = max(translation.similarity, term.similarity)
    _mark_sure(list(listed.values()), frequencies)
    return listed


def in_order(listed: Mapping[str, Listed]) -> list[Listed]:
    return sorted(
        listed.values(), key=lambda t: (t.tier != Tier.SURE, -t.fit, -t.count, -t.similarity, t.key)
    )


def _mark_sure(translations: Sequence[Listed], frequencies: Frequencies) -> None:
    rendered = sum(translation.count for translation in translations)
    plausible = [t for t in translations if t.strong and t.similarity >= 55]
    for translation, frequency in zip(
        plausible, frequencies([t.key for t in plausible]), strict=True
    ):
        share = translation.strong / rendered
        if translation.similarity >= 80 or (share > 0.1 and translation.strong > 1 and frequency):
            translation.tier = Tier.SURE
