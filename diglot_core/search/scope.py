"""What every kind of search starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import CuratedEntries, CuratedTranslation
from diglot_core.dictionary.matches import MatchedPair, make_hit
from diglot_core.dictionary.translations import TranslationStats, in_order
from diglot_core.index.engines.base import RANK, EngineRequest
from diglot_core.index.engines.query import AllOf, Terms
from diglot_core.index.fields import EASE, TRANSLATIONS, TranslationTerm
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language, Languages
from diglot_core.levels import levels_of
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Pair
from diglot_core.model.schemas import Hit, Search, Translation
from diglot_core.search.conditions import Conditions
from diglot_core.system.pacing import checkpoint


@dataclass(frozen=True)
class SearchScope:
    """One search of one side of a corpus."""

    corpus: Corpus
    languages: Languages
    side: int
    search: Search
    conditions: Conditions = field(default_factory=Conditions)

    @property
    def language(self) -> Language:
        return self.languages[self.side]

    @property
    def target(self) -> Language:
        return self.languages[1 - self.side]

    @property
    def wanted_translation(self) -> str | None:
        return self.target.fold(self.search.translation.strip()) or None

    @cached_property
    def curated(self) -> CuratedEntries:
        return CuratedEntries(self.corpus.curations.refreshed(), self.language, self.target)

    @cached_property
    def rank(self) -> str:
        """What orders hits that are otherwise equal."""
        if self.search.sort != "easy":
            return RANK
        langs = self.languages[0].tag, self.languages[1].tag
        side = levels_of(self.corpus.store.database).graded_side(langs, self.side)
        if side is None:
            raise QueryError(
                "Easier examples need a level list. Load one with `diglot levels FILE`."
            )
        return EASE[side]

    def view(self, pair: Pair) -> PairView:
        checkpoint()  # every loop over pairs comes through here
        return PairView(pair, self.side, self.languages)

    def wants(self, translation: str | None) -> bool:
        """Whether matches with this folded translation are shown."""
        return self.wanted_translation in (None, translation) and self.conditions.lists(translation)

    def hit(self, found: MatchedPair) -> Hit:
        also = self.conditions.named_words(found.view, found.matches)
        search, checked = self.search, self.curated.curations.is_checked(found.stored.pair)
        return make_hit(
            found, pinyin=search.pinyin, stress=search.stress, checked=checked, also=also
        )

    def recounted(
        self, listed: Mapping[str, TranslationStats], terms: Mapping[TranslationTerm, int]
    ) -> dict[str, TranslationStats]:
        """The translations that the conditions leave, with new counts and the same tiers."""
        left = {}
        for key, whole in listed.items():
            kept = {term: terms[term] for term in whole.terms if term in terms}
            if kept and self.conditions.lists(key):
                left[key] = replace(whole, terms=kept, count=sum(kept.values()))
        return left

    def entry(
        self,
        terms: Mapping[TranslationTerm, int],
        headword: str,
        within: Mapping[TranslationTerm, int] | None = None,
    ) -> dict[str, TranslationStats]:
        """One headword's translations. `within` has its terms as the conditions count them."""
        listed = self.curated.listing(terms, [headword])
        listed = listed if within is None else self.recounted(listed, within)
        for merged in (each for each in listed.values() if each.has_several_headwords):
            its_pairs = Terms(TRANSLATIONS[self.side], tuple(map(str, merged.terms)))
            request = EngineRequest(AllOf((its_pairs, *self.conditions.queries)))
            merged.count = self.corpus.engine.search(request).total
        return listed


def shown(listed: Mapping[str, TranslationStats]) -> list[Translation]:
    return [
        Translation(t.text, t.tier, t.count, isinstance(t, CuratedTranslation))
        for t in in_order(listed)
    ]
