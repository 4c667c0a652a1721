"""What every step of one search needs: the corpus, the side, the request and its conditions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.dictionary.senses import Senses, group_senses
from diglot_core.dictionary.translations import TranslationStats, recount
from diglot_core.index.engines.base import RANK
from diglot_core.index.fields import EASE, TranslationTerm
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language, Languages
from diglot_core.languages.sides import original_side
from diglot_core.levels import levels_of
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Langs, Pair
from diglot_core.model.schemas import Search
from diglot_core.search.conditions import Conditions
from diglot_core.system.memo import lazy_property
from diglot_core.system.pacing import checkpoint


@dataclass
class SearchScope:
    corpus: Corpus
    languages: Languages
    side: int
    search: Search
    conditions: Conditions = field(default_factory=Conditions)

    def __post_init__(self) -> None:
        self.language: Language = self.languages[self.side]
        self.target: Language = self.languages[1 - self.side]
        self.langs: Langs = self.languages[0].tag, self.languages[1].tag
        self.is_one_language = original_side(self.langs) is not None
        self.wanted_translation = self.target.fold(self.search.translation.strip()) or None

    @lazy_property
    def curated(self) -> CuratedEntries:
        return CuratedEntries.of_side(self.corpus, self.side)

    @lazy_property
    def rank_field(self) -> str:
        """The field of the index that orders hits within a band."""
        if self.search.sort != "easy":
            return RANK
        side = levels_of(self.corpus.store.database).graded_side(self.langs, self.side)
        if side is None:
            raise QueryError(
                "Easier examples need a level list. Load one with `diglot levels FILE`."
            )
        return EASE[side]

    def view(self, pair: Pair) -> PairView:
        checkpoint()  # every loop over pairs comes through here, so a long one can be paused
        return PairView(pair, self.side, self.languages)

    def wants(self, translation: str | None) -> bool:
        """Whether matches with this folded translation are shown."""
        return self.wanted_translation in (None, translation) and self.conditions.lists(translation)

    def names(self, translation: str) -> bool:
        """Whether the search asks for this folded translation, and so for its stray links too."""
        names = self.conditions.link and self.conditions.link.names
        return translation == self.wanted_translation or bool(names and names(translation))

    def senses(self, headwords: Collection[str], listed: Mapping[str, TranslationStats]) -> Senses:
        """In one language there are none: the words that replace a word all mean what it does."""
        if self.is_one_language:
            return {}
        return group_senses(self.corpus, self.languages, self.side, headwords, listed)

    def recount(
        self, listed: Mapping[str, TranslationStats], terms: Mapping[TranslationTerm, int]
    ) -> dict[str, TranslationStats]:
        """The translations that the conditions leave, with new counts and the same tiers."""
        return {k: each for k, each in recount(listed, terms).items() if self.conditions.lists(k)}
