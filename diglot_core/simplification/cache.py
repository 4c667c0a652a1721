"""Caches the list of substitutions in the store, and counts it again when pairs change."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from threading import Lock, Thread

from msgspec import Struct

from diglot_core.corpus import Corpus
from diglot_core.languages.sides import original_side
from diglot_core.model.errors import DiglotError, NotFoundError, UnavailableError
from diglot_core.model.pairs import StoredPair
from diglot_core.model.progress import Progress, silent
from diglot_core.simplification.counting import Key, SubstitutionCounter, Totals, WordList
from diglot_core.store.lists import ListStore
from diglot_core.store.packing import digest
from diglot_core.system.memo import cached_per_owner

_NAME, _PUBLIC_NAME = "substitutions", "public substitutions"
_RULES = 2
"""Raise it when the counting or the ranking changes, and stored lists are counted again."""
_WAIT_SECONDS = 1.0
_REST = 10
"""After a slow count, the portal waits this many times its duration before the next."""
_log = logging.getLogger(__name__)


class StatisticalList(Struct, frozen=True, eq=False):
    """The substitutions that the statistical aligner finds in the same pairs."""

    state: str
    totals: Totals
    keys: frozenset[Key]


class WordListCache:
    def __init__(self, corpus: Corpus) -> None:
        original = original_side(corpus.langs())
        if original is None:
            raise NotFoundError(
                "Only a corpus of one language has substitutions, and this one is "
                "%(first)s and %(second)s. Add originals and their simple versions to "
                "another, with --langs such as ru,ru-x-simple.",
                first=corpus.langs()[0],
                second=corpus.langs()[1],
            )
        self.corpus, self.original = corpus, original
        self._lists = ListStore(corpus.store.database, "word list", WordList)
        self._statistical = ListStore(corpus.store.database, "second opinion", StatisticalList)
        hidden = corpus.hidden_documents
        self._name = _PUBLIC_NAME if hidden else _NAME
        self._suffix = f" without {digest(*hidden)}" if hidden else ""
        """Ends the state of a list for visitors, who may get no older list with other documents."""
        self._unsaved: WordList | None = None
        self._starting = Lock()
        self._counter: Thread | None = None
        self._rested = 0.0

    def state(self) -> str:
        return " ".join(map(str, (_RULES, *self.corpus.store.last_change()))) + self._suffix

    def pairs(self, task: str, progress: Progress) -> Iterator[StoredPair]:
        """The pairs that are not hidden."""
        documents = self.corpus.store.documents()
        stored = self.corpus.store.every_pair(documents, progress, task)
        return (each for each in stored if not each.pair.is_hidden)

    def exact(self, progress: Progress = silent) -> WordList:
        """The list as of now. It is counted again if any pair has changed."""
        state, last = self.state(), self.last()
        if last and last.state == state:
            return last
        counting = SubstitutionCounter(self.corpus.languages(), self.original)
        for stored in self.pairs("Counting", progress):
            counting.add(stored.id, stored.pair)
        counted = self._unsaved = counting.word_list(state)
        with suppress(UnavailableError):  # a read-only corpus keeps it in memory
            self._lists.put(self._name, counted)
            self._unsaved = None
        return counted

    def for_page(self) -> WordList:
        """The list for a page. If counting takes long, it goes on and the last list is returned."""
        last = self.last()
        if not last or last.state != self.state():
            if counter := self._start_counting():
                counter.join(_WAIT_SECONDS)
            last = self.last()
        if not last:
            raise UnavailableError("The substitutions are being counted. Try again in a moment.")
        return last

    def last(self) -> WordList | None:
        last = self._unsaved or self._lists.get(self._name)
        return last if last and last.state.endswith(self._suffix) else None

    def statistical_list(self) -> StatisticalList | None:
        return self._statistical.get(_NAME)

    def save_statistical_list(self, listed: WordList) -> None:
        keys = frozenset(row.key for row in listed.substitutions)
        self._statistical.put(_NAME, StatisticalList(listed.state, listed.totals, keys))

    def _start_counting(self) -> Thread | None:
        with self._starting:
            if (self._counter and self._counter.is_alive()) or time.monotonic() < self._rested:
                return None
            self._counter = Thread(target=self._count, name="word list", daemon=True)
            self._counter.start()
            return self._counter

    def _count(self) -> None:
        start = time.monotonic()
        try:
            self.exact()
        except DiglotError as error:
            _log.warning("The substitutions cannot be counted: %s", error)
        if (taken := time.monotonic() - start) > 2 * _WAIT_SECONDS:
            self._rested = time.monotonic() + _REST * taken


@cached_per_owner(1)
def word_list_cache(corpus: Corpus) -> WordListCache:
    return WordListCache(corpus)
