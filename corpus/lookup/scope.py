"""What every kind of search starts from."""

from collections.abc import Mapping
from dataclasses import dataclass

from corpus.corpus import Corpus
from corpus.dictionary.renderings import View
from corpus.dictionary.translations import Listed, in_order, list_translations
from corpus.index.fields import RenderingTerm
from corpus.languages import Language, Languages
from corpus.shapes import Search, Translation
from corpus.types import Pair


@dataclass(frozen=True)
class Scope:
    """One search of one side of a corpus."""

    corpus: Corpus
    languages: Languages
    side: int
    search: Search

    @property
    def language(self) -> Language:
        return self.languages[self.side]

    @property
    def target(self) -> Language:
        return self.languages[1 - self.side]

    @property
    def wanted_translation(self) -> str | None:
        return self.target.fold(self.search.translation.strip()) or None

    def view(self, pair: Pair) -> View:
        return View(pair, self.side, self.languages)

    def translations(self, terms: Mapping[RenderingTerm, int]) -> dict[str, Listed]:
        return list_translations(terms, self.target)


def shown(listed: Mapping[str, Listed]) -> list[Translation]:
    return [Translation(t.text, t.tier, t.count) for t in in_order(listed)]
