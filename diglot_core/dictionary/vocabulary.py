"""The words that one side of a corpus holds, found by how they begin, end or sound."""

from collections import Counter
from collections.abc import Iterable, Sequence

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.engines.base import EngineRequest, Facet
from diglot_core.index.engines.query import Terms, Wildcard
from diglot_core.index.fields import ARROW
from diglot_core.languages.base import clip
from diglot_core.languages.chinese.typed_pinyin import TypedPinyin

_MOST_SOUNDS = 300
"""Readings to fetch before those with the wrong tones are dropped."""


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

    def read_as(self, typed: TypedPinyin, *, whole: bool = True) -> dict[str, str]:
        """The lemmas with this pinyin, or with one that begins so, each with its reading."""
        start = fields.prefix(typed.key) if whole else clip(typed.key)
        lemmas: dict[str, str] = {}
        for term in self._terms(fields.SOUNDS, start, _MOST_SOUNDS):
            _, lemma, reading = term.split(ARROW)
            if typed.fits(reading.split()):
                lemmas.setdefault(lemma, reading)
        return lemmas

    def _terms(self, field: tuple[str, str], start: str, most: int | None = None) -> dict[str, int]:
        name = field[self._side]
        request = EngineRequest(Wildcard(name, (start, "")), facets=[Facet(name, (start,), most)])
        return dict(commonest_first(self._engine.search(request).facets[0].items()))


def commonest_first(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda item: (-item[1], item[0]))
