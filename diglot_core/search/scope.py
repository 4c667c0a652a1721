"""What every step of one search needs: the corpus, the side, the request and its conditions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from diglot_core.corpus import Corpus
from diglot_core.dictionary.curated import CuratedEntries
from diglot_core.dictionary.senses import Senses, group_senses
from diglot_core.dictionary.translations import TranslationStats, recount
from diglot_core.index.engines.base import RANK
from diglot_core.index.fields import TranslationTerm
from diglot_core.index.grades import EASE
from diglot_core.index.pair_view import PairView
from diglot_core.languages import Language, Languages
from diglot_core.languages.sides import original_side
from diglot_core.levels import levels_of
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import Langs, Pair, Side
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
    is_plain: bool = False
    """Whether the query is text with no syntax. A word then stands for one headword."""
    of_sense: frozenset[str] | None = None
    """The folded translations of the sense that was asked for."""

    def __post_init__(self) -> None:
        self.language: Language = self.languages[self.side]
        self.target: Language = self.languages[1 - self.side]
        self.langs: Langs = self.languages[0].tag, self.languages[1].tag
        self.is_one_language = original_side(self.langs) is not None
        self.wanted = self.of_sense
        """The folded translations that the hits are narrowed to, if they are."""
        if named := self.target.fold(self.search.translation.strip()):
            self.wanted = frozenset([named] if self.wanted is None or named in self.wanted else [])

    @lazy_property
    def context(self) -> Side:
        return self.language.analyse(self.search.context)

    def place_in_context(self, places: Iterable[range]) -> range | None:
        """Of some runs of the context's tokens, the one at `at` or next after, or the first."""
        runs, tokens = list(places), self.context.tokens
        later = (run for run in runs if tokens[run.stop - 1].end > self.search.at)
        return next(chain(later, runs), None)

    @lazy_property
    def curated(self) -> CuratedEntries:
        return CuratedEntries.of_side(self.corpus, self.side)

    @lazy_property
    def rank_field(self) -> str:
        """The column of pairs that orders hits within a band."""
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
        return self.is_wanted(translation) and self.conditions.lists(translation)

    def is_wanted(self, translation: str | None) -> bool:
        return self.wanted is None or translation in self.wanted

    def names(self, translation: str) -> bool:
        """Whether the search asks for this folded translation, and so for its stray links too."""
        tests = (each.names for each in (self.conditions.link, self.conditions.change) if each)
        return translation in (self.wanted or ()) or any(t and t(translation) for t in tests)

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
