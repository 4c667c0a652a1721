"""The words that one side of a corpus holds, found by how they begin or end."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import chain

import numpy as np

from diglot_core.corpus import Corpus
from diglot_core.index import fields
from diglot_core.index.columns.arrays import Array, distinct
from diglot_core.index.columns.chunks import token_type
from diglot_core.index.columns.reading import string_hashes
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.engines.query import Phrase, Terms
from diglot_core.languages import Language
from diglot_core.languages.base import clip


class Vocabulary:
    """Results come commonest first. Headwords are folded, and lemmas are spelled as shown."""

    def __init__(self, corpus: Corpus, side: int) -> None:
        self._engine, self._side, self._columns = corpus.engine, side, corpus.columns.snapshot()
        self._tokens, self._language = f"token{side}", self._columns.languages[side]
        self._headwords = self._columns.table(f"{self._tokens}.headwords")

    def headwords_from(self, start: str, most: int) -> dict[str, int]:
        """The headwords that begin so, each with its number of pairs."""
        return self._commonest(self._headwords.starting(clip(start)), most)

    def headwords_with(self, units: Sequence[str], most: int) -> dict[str, int]:
        """In a script without spaces: the headwords that have all these characters or syllables."""
        columns, stream, types = self._columns, f"unit{self._side}", []
        for unit in set(units):
            values = columns.table(f"{stream}.units").equal(fields.unit_term(unit))
            pieces = columns.rows_with(f"{stream}.type.unit", values)
            types.append(distinct(columns[f"piece{self._side}.type"][pieces]))
        shared = reduce(partial(np.intersect1d, assume_unique=True), types)
        return self._commonest(distinct(columns[f"{self._tokens}.type.headword"][shared]), most)

    def linked_headwords(self, most: int) -> list[str]:
        counts, parts = f"{self._tokens}.headwords.linked", self._headwords.in_parts()
        found = (self._columns.commonest(counts, ids, most).items() for ids in parts)
        return [headword for headword, _ in commonest_first(chain.from_iterable(found))[:most]]

    def lemmas(self, headwords: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The usual spelling and part of speech of each headword: those of its commonest form."""
        _, ids = self._headwords.numbers_of(string_hashes([*map(str.encode, headwords)]))
        uses = self._forms(ids)
        rarest_first = sorted(uses, key=lambda form: (-uses[form], form), reverse=True)
        headword = self._language.headword
        return {clip(headword(lemma)): (lemma, pos) for _, lemma, pos in rarest_first}

    def spellings_from(self, start: str) -> Counter[str]:
        """The lemmas that begin so, and their forms."""
        spellings: Counter[str] = Counter()
        for (form, lemma, _), uses in self._forms(self._headwords.starting(clip(start))).items():
            spellings.update(dict.fromkeys((form, lemma), uses))
        return spellings

    def spellings_to(self, end: str) -> dict[str, int]:
        """The folded lemmas and forms that end so. None in a script without spaces."""
        found: Counter[str] = Counter()
        for attribute in ("word", "lemma") if self._language.spaced else ():
            table = f"{self._tokens}.{attribute}s"
            ids = self._columns.table(table).containing(end, at_end=True)
            found |= Counter(self._columns.commonest(f"{table}.pairs", ids))
        return dict(commonest_first(found.items()))

    def attested(self, language: Language, phrases: Sequence[str]) -> list[str]:
        """Those of the phrases that the corpus has, in any form, commonest first."""
        field = fields.TEXT[self._side]
        keys = (language.keys(language.analyse(phrase)) for phrase in phrases)
        queries = [Phrase(field, tuple(map(fields.unit_term, chain(*each)))) for each in keys]
        request = EngineRequest(Terms(fields.MARKS, ()), counts=queries)
        counts = self._engine.search(request).counts if phrases else []
        return [phrase for phrase, n in commonest_first(zip(phrases, counts, strict=True)) if n]

    def _commonest(self, headwords: Array, most: int) -> dict[str, int]:
        return self._columns.commonest(f"{self._tokens}.headwords.pairs", headwords, most)

    def _forms(self, headwords: Array) -> Counter[tuple[str, str, str]]:
        """Counts the headwords' tokens by form, lemma and part of speech."""
        types = self._columns.rows_with(f"{self._tokens}.type.headword", headwords)
        forms: Counter[tuple[str, str, str]] = Counter()
        for written, uses in self._columns.commonest(f"type{self._side}.uses", types).items():
            form, lemma, pos, _ = token_type(written)
            forms[clip(self._language.spelling(form)), clip(lemma), pos] += uses
        return forms


def commonest_first(counts: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda item: (-item[1], item[0]))
