"""Judges each translation of a headword: direct (sure), contextual (possible) or a stray link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from diglot_core.corpus import Corpus
from diglot_core.dictionary.evidence import (
    Rows,
    Uses,
    UsesOf,
    evidence,
    evidence_of_all,
    linked_share,
)
from diglot_core.dictionary.network import (
    DIRECT,
    WRONG,
    JudgeNetwork,
    NetworkWeights,
    shipped_network,
)
from diglot_core.dictionary.translations import TranslationStats, group_terms
from diglot_core.dictionary.vetoes import is_vetoed
from diglot_core.index.columns.terms import headword_counts
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.pair_view import Clue
from diglot_core.languages import Languages
from diglot_core.model.pairs import Tier
from diglot_core.store import Database
from diglot_core.store.lists import ListStore
from diglot_core.system.memo import cached_per_owner

OWN = "own"
"""The name under which a corpus keeps the judge that its editors' verdicts trained."""

# Probabilities. docs/readers/dictionary.md explains them.
_SURE_IF_ONCE, _SURE_IF_RECURRING, _SURE_IF_BEST, _STRAY = 0.6, 0.3, 0.15, 0.7
_SENSE_PAIRS, _SENSE_SHARE, _SENSE_SIMILARITY = 3, 0.075, 45
_MANY_PAIRS, _OFTEN = 5, 0.3
_NOT_PLAIN = (
    Clue.OUTDONE | Clue.ONE_OF_SEVERAL | Clue.PART | Clue.OF_PART | Clue.OTHER_POS | Clue.OF_NAME
)
MOST_JUDGED = 300
"""Rarer translations than these are possible."""


class _Scores(Struct, gc=False):
    direct: float
    odds: float
    is_sure: bool
    is_stray: bool


@dataclass(frozen=True)
class Judge:
    network: JudgeNetwork
    uses: UsesOf
    languages: Languages
    side: int
    """The headwords' side."""

    @classmethod
    def of(cls, corpus: Corpus, side: int) -> "Judge":
        own = stored_judges(corpus.store.database).get(OWN)
        network = shipped_network()
        if own and len(own.low) == len(network.weights.low):  # or else another release trained it
            network = JudgeNetwork(own)
        return cls(network, indexed_uses(corpus), corpus.languages(), side)

    def list_translations(
        self, terms: Mapping[TranslationTerm, int]
    ) -> dict[str, TranslationStats]:
        """Groups one entry's terms by translation, and gives each translation its tier."""
        return self.list_all([terms])[0]

    def list_all(
        self, entries: Sequence[Mapping[TranslationTerm, int]]
    ) -> list[dict[str, TranslationStats]]:
        """The same for several entries, which is many times faster than one by one."""
        lists = [group_terms(terms, self.languages[1 - self.side]) for terms in entries]
        if not (judged := [commonest(listed) for listed in lists if listed]):
            return lists
        probabilities = self.network(evidence_of_all(judged, self.uses, self.languages, self.side))
        direct = probabilities[:, DIRECT].clip(1e-6, 1 - 1e-6)
        columns = (
            direct,
            np.log(direct / (1 - direct)).round(6),
            is_direct(direct, [each.count for own in judged for each in own]),
            probabilities[:, WRONG] >= _STRAY,
        )
        scores = list(map(_Scores, *(each.tolist() for each in columns)))
        bounds = pairwise(accumulate(map(len, judged), initial=0))
        for own, terms, (start, stop) in zip(judged, filter(None, entries), bounds, strict=True):
            self._set_tiers(own, scores[start:stop], sum(terms.values()))
        return lists

    def _set_tiers(
        self, judged: Sequence[TranslationStats], scores: Sequence[_Scores], total: int
    ) -> None:
        direct = [each.direct for each in scores]
        best = judged[direct.index(max(direct))]
        for each, own in zip(judged, scores, strict=True):
            each.directness, sure, stray = own.odds, own.is_sure, own.is_stray and each is not best
            # A word of many senses spreads its evidence thinly. A grammar word is seldom linked.
            if each is best and total >= _MANY_PAIRS and own.direct >= _SURE_IF_BEST:
                sure = sure or linked_share(judged, self.uses, self.side) >= _OFTEN
            if (sure and each.strong) or (not stray and self._is_second_sense(each, total)):
                (uses,) = self.uses(1 - self.side, [each.key])
                if not is_vetoed(each, best, total, uses):
                    each.tier = Tier.SURE
            elif stray and not any(term.clues & Clue.MARKED for term in each.terms):
                each.tier = Tier.UNLINKED

    def evidence(
        self, listed: Mapping[str, TranslationStats]
    ) -> tuple[list[TranslationStats], Rows]:
        """Returns the translations that get judged, and the network's input for each."""
        judged = commonest(listed)
        return judged, evidence(judged, self.uses, self.languages, self.side)

    def _is_second_sense(self, translation: TranslationStats, total: int) -> bool:
        """Whether plain links, between whole words of one class, make up for a low similarity.

        Out of context a word resembles only its main sense: ключ is like 钥匙, and unlike 扳手.
        """
        if translation.count < _SENSE_PAIRS:
            return False
        terms = translation.terms.items()
        plain = sum(
            pairs for term, pairs in terms if term.is_strong and not term.clues & _NOT_PLAIN
        )
        return (
            plain >= max(_SENSE_PAIRS, _SENSE_SHARE * total)
            and translation.similarity >= _SENSE_SIMILARITY
            and 2 * translation.count > self.uses(1 - self.side, [translation.key])[0].linked
        )


def is_direct(probabilities: Rows, counts: Sequence[int]) -> NDArray[np.bool_]:
    """Asks more of a translation that was seen once, since leaving it out hides one example."""
    return probabilities >= np.where(np.equal(counts, 1), _SURE_IF_ONCE, _SURE_IF_RECURRING)


def commonest(listed: Mapping[str, TranslationStats]) -> list[TranslationStats]:
    return sorted(listed.values(), key=lambda t: (-t.count, -t.similarity, t.key))[:MOST_JUDGED]


@cached_per_owner(1)
def stored_judges(database: Database) -> ListStore[NetworkWeights]:
    return ListStore(database, "judge", NetworkWeights)


def indexed_uses(corpus: Corpus) -> UsesOf:
    """Reads each word's uses from the columns once, so it is for one request or one export."""
    known: tuple[dict[str, Uses], ...] = {}, {}

    def uses(side: int, keys: Sequence[str]) -> list[Uses]:
        if missing := list({key for key in keys if key not in known[side]}):
            counts = headword_counts(corpus.columns.snapshot(), side, missing)
            known[side].update(zip(missing, map(Uses, *counts), strict=True))
        return [known[side][key] for key in keys]

    return uses
