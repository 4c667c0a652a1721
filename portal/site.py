"""Opens the corpus once in each process, and keeps its index up to date."""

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
_SWITCH_SECONDS = 0.0005
"""Python's thread switch interval. A lookup waits this long for the GIL after each store call."""
_log = logging.getLogger(__name__)


class Site:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._corpora: dict[int, Corpus] = {}
        self.lookups = LookupCounter()
        self._updating = Lock()
        self._next_check = 0.0
        self._last_error = ""

    @property
    def corpus(self) -> Corpus:
        """This process's own corpus, since connections cannot be shared across a fork."""
        pid = os.getpid()
        return self._corpora.get(pid) or self._corpora.setdefault(pid, Corpus(self._settings))

    def warm(self) -> None:
        """Loads the languages' dictionaries before the fork, so that the workers share them."""
        corpus = Corpus(self._settings)
        _ = corpus.engine  # fails at startup if the address is malformed
        corpus.index.backoff.reset()  # a restart retries failed indexing at once
        with suppress(DiglotError):  # the pages will say what is wrong
            for language in corpus.languages():
                language.read_aloud(language.analyse(language.fold("word слово 词")))
        corpus.store.database.close()

    def update_index(self) -> None:
        """Updates a stale or missing index in a background thread."""
        if time.monotonic() >= self._next_check and self._updating.acquire(blocking=False):
            Thread(target=self._catch_up, name="index", daemon=True).start()

    def watch_index(self) -> None:
        """Keeps updating the index, even when no requests come."""

        def watch() -> None:
            while True:
                self.update_index()
                time.sleep(_SECONDS_BETWEEN_CHECKS / 2)

        Thread(target=watch, name="watch", daemon=True).start()

    def with_cause(self, error: NoIndexError) -> UnavailableError:
        """Adds the cause to the error if the index is missing because indexing failed."""
        failure = self.corpus.index.backoff.last()
        if not failure:
            return error
        return UnavailableError("Indexing has failed. %(cause)s", cause=failure.cause)

    def _catch_up(self) -> None:
        try:
            if self.corpus.store.langs():
                self.corpus.index.catch_up(wait=False)
                with suppress(UnavailableError):  # a read-only corpus keeps no counts
                    self.lookups.save(self.corpus.store.database)
            self._last_error = ""
        except (DiglotError, OSError) as error:
            if str(error) != self._last_error:  # once for each outage
                _log.warning("The index cannot be brought up to date: %s", error)
            self._last_error = str(error)
        finally:
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
            self._updating.release()


def install(app: Flask) -> None:
    site = app.extensions["site"] = Site(app.config["SETTINGS"])
    sys.setswitchinterval(_SWITCH_SECONDS)
    site.warm()
    if destination := app.config["SETTINGS"].request_log:
        request_log.install(app, destination)
    app.before_request(site.update_index)
    app.before_request(_start_waiting)
    app.teardown_request(_stop_waiting)


def _start_waiting() -> None:
    waited.set(0)


def _stop_waiting(_: object) -> None:
    """Lifts the limit on waiting for the search server, since a download streams after this."""
    waited.set(None)


def site_of(app: Flask) -> Site:
    site: Site = app.extensions["site"]
    return site


def current_corpus() -> Corpus:
    return site_of(current_app).corpus
