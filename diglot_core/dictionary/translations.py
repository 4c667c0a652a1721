"""Groups a headword's index terms into translations, and puts them in order."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import VOUCHED, Clue
from diglot_core.languages import Language
from diglot_core.languages.frequencies import USUAL
from diglot_core.model.pairs import Tier

_VOUCHED = round(100 * VOUCHED)
_MOST_RENDERINGS = 4
_EVERYDAY = 5.0
_INEXACT, _INEXACT_WEIGHT = Clue.PART | Clue.OTHER_POS, 1 / 3
"""A piece of a word, or another part of speech, makes a poor first translation."""


@dataclass
class TranslationStats:
    """One translation of the headwords that were looked up."""

    key: str
    terms: dict[TranslationTerm, int] = field(default_factory=dict)
    count: int = 0
    strong: int = 0
    similarity: int = 0
    """In hundredths."""
    tier: Tier = Tier.POSSIBLE
    """`unlinked` for a stray link, which is no translation and is not listed."""
    directness: float = 0.0
    """The judge's log-odds that it is a direct translation."""
    commonness: float = USUAL
    fit: float = -math.inf
    """How well it suits the user's context, if there is one."""

    @property
    def text(self) -> str:
        """Its commonest spelling."""
        if len(texts := {term.translation for term in self.terms}) == 1:
            return texts.pop()
        spellings: Counter[str] = Counter()
        for term, count in sorted(self.terms.items()):
            spellings[term.translation] += count
        return spellings.most_common(1)[0][0]

    @property
    def renderings(self) -> tuple[str, ...]:
        """The longer words that it was cut out of, commonest first: 走到 and 走来 for 走."""
        if not (cut := [term for term in self.terms if term.whole]):
            return ()
        words: Counter[str] = Counter()
        for term in sorted(cut):
            words[term.whole] += self.terms[term]
        return tuple(word for word, _ in words.most_common(_MOST_RENDERINGS))

    @property
    def is_mostly_cut(self) -> bool:
        """Whether half its pairs or more have it as a part of a longer word."""
        return 2 * sum(n for term, n in self.terms.items() if term.clues & Clue.PART) >= self.count

    @property
    def may_count_twice(self) -> bool:
        """Whether its terms are of several headwords, under each of which a pair is counted."""
        return len(self.terms) > 1 and len({term.headword for term in self.terms}) > 1


def group_terms(
    terms: Mapping[TranslationTerm, int], target: Language
) -> dict[str, TranslationStats]:
    """Groups terms by folded translation. An editor's sure link makes its translation sure."""
    listed: dict[str, TranslationStats] = {}
    closest = max((term.similarity for term in terms if term.similarity < _VOUCHED), default=0)
    for term, count in terms.items():
        key = target.fold(term.translation)
        if not (translation := listed.get(key)):
            translation = listed[key] = TranslationStats(key)
        translation.terms[term] = count
        translation.count += count
        translation.strong += count * term.is_strong
        similarity = term.similarity
        if similarity == _VOUCHED:
            similarity = closest
            translation.tier = Tier.SURE if term.is_strong else translation.tier
        translation.similarity = max(translation.similarity, similarity)
    for translation in listed.values():
        translation.commonness = target.commonness(translation.text)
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
    """Sorts by tier, then fit to the context. The main translation leads, then counts decide.

    Stray links are left out.
    """
    sure = [translation for translation in listed.values() if translation.tier == Tier.SURE]
    whole = (each for each in sure if not _is_piece_of_commoner(each, sure))
    main = max(whole, key=lambda t: (_main_score(t), t.key)) if len(sure) > 1 else None
    return sorted(
        (translation for translation in listed.values() if translation.tier != Tier.UNLINKED),
        key=lambda t: (t.tier != Tier.SURE, -t.fit, t is not main, -t.count, -t.directness, t.key),
    )


def _is_piece_of_commoner(own: TranslationStats, sure: Sequence[TranslationStats]) -> bool:
    """走, which was mostly cut out of 走过来 and the like, must not lead 走到."""
    return own.is_mostly_cut and any(own.key in t.key and t.count > own.count for t in sure)


def _main_score(translation: TranslationStats) -> float:
    """Scores a main translation. A direct, everyday word may beat a commoner one."""
    strong = ((term, pairs) for term, pairs in translation.terms.items() if term.is_strong)
    support = sum(pairs * (_INEXACT_WEIGHT if t.clues & _INEXACT else 1) for t, pairs in strong)
    is_figure = translation.key[0].isdigit()  # 8 is no gloss for восемь
    # A piece is commoner than the word that it was cut from, and no better for that: 走, 走过来.
    ceiling = USUAL if translation.is_mostly_cut else _EVERYDAY
    plainness = translation.directness / 2 + min(translation.commonness, ceiling)
    return math.log(support or _INEXACT_WEIGHT) + plainness - is_figure
