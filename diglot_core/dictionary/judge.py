"""Judges each translation of a headword: direct (sure), contextual (possible) or a stray link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from diglot_core.corpus import Corpus
from diglot_core.dictionary.evidence import Rows, Uses, UsesOf, evidence, linked_share
from diglot_core.dictionary.network import (
    DIRECT,
    WRONG,
    JudgeNetwork,
    NetworkWeights,
    shipped_network,
)
from diglot_core.dictionary.translations import TranslationStats, group_terms
from diglot_core.dictionary.vetoes import is_vetoed
from diglot_core.index import fields
from diglot_core.index.engines.base import Engine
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
"""Rarer translations than these are possible. Each one that is judged costs two counts."""
_CACHED_USES = 100_000
_cached_uses: dict[tuple[Engine, str | None, int, str], Uses] = {}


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
        uses = partial(_indexed_uses, corpus.engine, corpus.engine.checkpoint())
        return cls(network, uses, corpus.languages(), side)

    def list_translations(
        self, terms: Mapping[TranslationTerm, int]
    ) -> dict[str, TranslationStats]:
        """Groups one entry's terms by translation, and gives each translation its tier."""
        listed = group_terms(terms, self.languages[1 - self.side])
        if not listed:
            return listed
        judged, rows = self.evidence(listed)
        probabilities = self.network(rows)
        direct = probabilities[:, DIRECT].clip(1e-6, 1 - 1e-6)
        best, odds = int(direct.argmax()), np.log(direct / (1 - direct)).round(6).tolist()
        is_sure = is_direct(direct, [each.count for each in judged])
        is_stray = probabilities[:, WRONG] >= _STRAY
        is_stray[best] = False
        # A word of many senses spreads its evidence thinly. A grammar word is seldom linked at all.
        if (total := sum(terms.values())) >= _MANY_PAIRS and direct[best] >= _SURE_IF_BEST:
            is_sure[best] |= linked_share(judged, self.uses, self.side) >= _OFTEN
        for each, directness, sure, stray in zip(judged, odds, is_sure, is_stray, strict=True):
            each.directness = directness
            if (sure and each.strong) or (not stray and self._is_second_sense(each, total)):
                (uses,) = self.uses(1 - self.side, [each.key])
                if not is_vetoed(each, judged[best], total, uses):
                    each.tier = Tier.SURE
            elif stray and not any(term.clues & Clue.MARKED for term in each.terms):
                each.tier = Tier.UNLINKED
        return listed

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


def _indexed_uses(
    engine: Engine, checkpoint: str | None, side: int, keys: Sequence[str]
) -> list[Uses]:
    known = {key: _cached_uses.get((engine, checkpoint, side, key)) for key in keys}
    if missing := [key for key, uses in known.items() if uses is None]:
        terms = [term for key in missing for term in (key, fields.translated(key))]
        counts = engine.count_terms(fields.WORDS[side], terms)
        if len(_cached_uses) > _CACHED_USES:
            _cached_uses.clear()
        for key, uses in zip(missing, map(Uses, counts[::2], counts[1::2]), strict=True):
            known[key] = _cached_uses[engine, checkpoint, side, key] = uses
    return [*filter(None, map(known.get, keys))]
