"""The words that one side of a corpus holds, found by how they begin or end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import Phrase, Prefix, Terms
from diglot_core.index.fields import ARROW
from diglot_core.languages import Language
from diglot_core.languages.base import clip


class Vocabulary:
    """Results come commonest first. Headwords are folded, and lemmas are spelled as shown."""

    def __init__(self, corpus: Corpus, side: int) -> None:
        self._engine, self._side = corpus.engine, side

    def headwords_from(self, start: str, most: int) -> dict[str, int]:
        """The headwords that begin so, each with its number of pairs."""
        return self._terms(fields.WORDS, clip(start), most)

    def linked_headwords(self, most: int) -> list[str]:
        mark = fields.translated("")
        return [term.removeprefix(mark) for term in self._terms(fields.WORDS, mark, most)]

    def lemmas(self, headwords: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The usual spelling and part of speech of each headword."""
        words, forms = fields.WORDS[self._side], fields.FORMS[self._side]
        facets = [Facet(forms, (fields.prefix(h),), 1, Terms(words, (h,))) for h in headwords]
        having = Terms(words, tuple(headwords))
        found = (
            self._engine.search(EngineRequest(having, facets=facets)).facets if headwords else []
        )
        seen = (term.split(ARROW) for terms in found for term in terms)
        return {headword: (lemma, pos) for headword, _, lemma, pos in seen}

    def spellings_from(self, start: str) -> Counter[str]:
        """The lemmas that begin so, and their forms."""
        spellings: Counter[str] = Counter()
        for term, pairs in self._terms(fields.FORMS, clip(start)).items():
            _, form, lemma, _ = term.split(ARROW)
            spellings.update(dict.fromkeys((form, lemma), pairs))
        return spellings

    def spellings_to(self, end: str) -> dict[str, int]:
        """The folded lemmas and forms that end so."""
        found = self._terms(fields.ENDINGS, fields.ending(end))
        return {fields.ending(term): pairs for term, pairs in found.items()}

    def attested(self, language: Language, phrases: Sequence[str]) -> list[str]:
        """Those of the phrases that the corpus has, in any form, commonest first."""
        field = fields.TEXT[self._side]
        keys = (language.keys(language.analyse(phrase)) for phrase in phrases)
        queries = [Phrase(field, tuple(map(fields.unit_term, chain(*each)))) for each in keys]
        request = EngineRequest(Terms(fields.MARKS, ()), counts=queries)
        counts = self._engine.search(request).counts if phrases else []
        return [phrase for phrase, n in commonest_first(zip(phrases, counts, strict=True)) if n]

    def _terms(self, field: tuple[str, str], start: str, most: int | None = None) -> dict[str, int]:
        name = field[self._side]
        request = EngineRequest(Prefix(name, start), facets=[Facet(name, (start,), most)])
        return dict(commonest_first(self._engine.search(request).facets[0].items()))


def commonest_first(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda item: (-item[1], item[0]))
