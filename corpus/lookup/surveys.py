"""What the whole corpus holds of some headwords: their forms, and how they are rendered.

A common word's survey is long, so it is kept for as long as the pairs with that word stay the same.
"""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from corpus.engines.base import Engine, Request, Tally
from corpus.index import fields
from corpus.index.fields import RenderingTerm
from corpus.query import Query, Terms

_KEPT_TERMS = 100_000
"""In all: about 30 MB."""
_WORTH_KEEPING = 1000
"""Pairs. Fewer are counted about as quickly as they are checked."""


class Survey(NamedTuple):
    fingerprint: tuple[int, int]
    forms: dict[str, int]
    renderings: dict[RenderingTerm, int]


_kept: LRUCache[tuple[Engine, int, tuple[str, ...], bool], Survey] = LRUCache(
    _KEPT_TERMS, lambda survey: min(len(survey.forms) + len(survey.renderings) + 10, _KEPT_TERMS)
)
_keeping = Lock()


class Surveyor:
    def __init__(
        self, engine: Engine, side: int, headwords: Iterable[str], *, with_forms: bool = True
    ) -> None:
        asked = tuple(sorted(headwords))
        self._engine, self._key = engine, (engine, side, asked, with_forms)
        prefixes = tuple(map(fields.prefix, asked))
        self.query: Query = Terms(fields.WORDS[side], (*asked, *map(fields.inside, asked)))
        """The pairs that have any of the headwords."""
        self.tallies = Tally(fields.FORMS[side], prefixes), Tally(fields.RENDERINGS[side], prefixes)
        self._asked = self.tallies if with_forms else self.tallies[1:]

    def last(self) -> Survey:
        """It may be out of date, which its fingerprint will show."""
        return self._remembered() or self.anew()

    def current(self) -> Survey:
        if survey := self._remembered():
            reply = self._engine.search(Request(Terms(fields.MARKS, ()), fingerprinted=self.query))
            if reply.fingerprint == survey.fingerprint:
                return survey
        return self.anew()

    def anew(self) -> Survey:
        request = Request(self.query, tallies=self._asked, fingerprinted=self.query)
        reply = self._engine.search(request)
        forms, renderings = [{}, *reply.tallies][-2:]
        survey = Survey(reply.fingerprint, forms, parsed(renderings))
        with _keeping:
            if reply.total >= _WORTH_KEEPING:
                _kept[self._key] = survey
            else:
                _kept.pop(self._key, None)
        return survey

    def _remembered(self) -> Survey | None:
        with _keeping:
            return _kept.get(self._key)


def parsed(tally: dict[str, int]) -> dict[RenderingTerm, int]:
    return {RenderingTerm.parse(term): pairs for term, pairs in tally.items()}
