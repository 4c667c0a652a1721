"""The corpus as the portal holds it: opened once in each process, and kept indexed."""

import logging
import os
import sys
import time
from contextlib import suppress
from threading import Lock, Thread

from flask import Flask, current_app

from diglot_core.corpus import Corpus
from diglot_core.index.engines.base import NoIndexError
from diglot_core.model.errors import DiglotError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store.lookup_counts import LookupCounter
from diglot_core.system.circuit_breaker import waited
from portal import request_log

_SECONDS_BETWEEN_CHECKS = 2.0
_SECONDS_A_TURN = 0.0005
"""A lookup gives up the interpreter at each call to the store, and waits so long behind a scan."""
_log = logging.getLogger(__name__)


class Site:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._corpora: dict[int, Corpus] = {}
        self.demand = LookupCounter()
        self._healing = Lock()
        self._next_check = 0.0
        self._trouble = ""

    @property
    def corpus(self) -> Corpus:
        """No connection may cross a fork, so each process has its own."""
        pid = os.getpid()
        return self._corpora.get(pid) or self._corpora.setdefault(pid, Corpus(self._settings))

    def warm(self) -> None:
        """Load the languages' dictionaries. Done before a fork, it lets the workers share them."""
        corpus = Corpus(self._settings)
        _ = corpus.engine  # a malformed address stops the start
        corpus.index.backoff.reset()  # whoever restarts the portal may have mended the cause
        with suppress(DiglotError):  # the pages will say what is wrong
            for language in corpus.languages():
                language.read_aloud(language.analyse(language.fold("word слово 词")))
        corpus.store.database.close()

    def heal(self) -> None:
        """Bring an index that is behind or missing up to date, without holding up the caller."""
        if time.monotonic() >= self._next_check and self._healing.acquire(blocking=False):
            Thread(target=self._catch_up, name="index", daemon=True).start()

    def keep_healing(self) -> None:
        """For as long as the process lives, and with no visitor to ask for it."""

        def watch() -> None:
            while True:
                self.heal()
                time.sleep(_SECONDS_BETWEEN_CHECKS / 2)

        Thread(target=watch, name="watch", daemon=True).start()

    def explained(self, error: NoIndexError) -> UnavailableError:
        """The same error, unless the index is not coming because building it fails."""
        failure = self.corpus.index.backoff.last()
        return UnavailableError(f"Indexing has failed. {failure.cause}") if failure else error

    def _catch_up(self) -> None:
        try:
            if self.corpus.store.langs():
                self.corpus.index.catch_up(wait=False)
                with suppress(UnavailableError):  # a read-only corpus keeps no counts
                    self.demand.save(self.corpus.store.database)
            self._trouble = ""
        except (DiglotError, OSError) as error:
            if str(error) != self._trouble:  # once for each outage
                _log.warning("The index cannot be brought up to date: %s", error)
            self._trouble = str(error)
        finally:
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
            self._healing.release()


def install(app: Flask) -> None:
    site = app.extensions["site"] = Site(app.config["SETTINGS"])
    sys.setswitchinterval(_SECONDS_A_TURN)
    site.warm()
    if destination := app.config["SETTINGS"].request_log:
        request_log.install(app, destination)
    app.before_request(site.heal)
    app.before_request(_start_waiting)
    app.teardown_request(_stop_waiting)


def _start_waiting() -> None:
    waited.set(0)


def _stop_waiting(_: object) -> None:
    """A download is made after this, and may take as long as it needs."""
    waited.set(None)


def site_of(app: Flask) -> Site:
    site: Site = app.extensions["site"]
    return site


def current_corpus() -> Corpus:
    return site_of(current_app).corpus
