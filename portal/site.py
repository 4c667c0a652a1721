"""Opens the corpus once in each process, and keeps its index up to date."""

import logging
import os
import sys
import time
from contextlib import suppress
from threading import Lock, Thread

from flask import Flask, current_app, g, request

from diglot_core.corpus import Corpus
from diglot_core.index.engines.base import NoIndexError
from diglot_core.model.errors import DiglotError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.public_corpus import public_part
from diglot_core.store.lookup_counts import LookupCounter
from diglot_core.store.visits import VisitLog
from diglot_core.system.circuit_breaker import waited
from portal import request_log

SITE_KEY = "diglot.site"
"""In the WSGI environment of a request to a library: the corpus that it is for."""
_SECONDS_BETWEEN_CHECKS = 2.0
_SWITCH_SECONDS = 0.0005
"""Python's thread switch interval. A lookup waits this long for the GIL after each store call."""
_log = logging.getLogger(__name__)


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._corpora: dict[int, Corpus] = {}
        self.lookups = LookupCounter()
        self.visits = VisitLog(settings.folder)
        self._updating = Lock()
        self._next_check = 0.0
        self._last_error = ""

    @property
    def corpus(self) -> Corpus:
        """This process's own corpus, since connections cannot be shared across a fork."""
        pid = os.getpid()
        return self._corpora.get(pid) or self._corpora.setdefault(pid, Corpus(self.settings))

    def warm(self) -> None:
        """Loads the languages' dictionaries before the fork, so that the workers share them."""
        corpus = Corpus(self.settings)
        _ = corpus.engine  # fails at startup if the address is malformed
        corpus.index.backoff.reset()  # a restart retries failed indexing at once
        with suppress(DiglotError):  # the pages will say what is wrong
            corpus.accounts.database.close()  # reading `accounts` also moves them into a library
            for language in corpus.languages():
                sample = language.analyse(language.fold("word слово 词语"))
                language.read_aloud(sample)
                language.stresses(sample)
        corpus.store.database.close()

    def update_index(self) -> None:
        """Updates a stale or missing index in a background thread."""
        if time.monotonic() >= self._next_check and self._updating.acquire(blocking=False):
            Thread(target=self._check, name="index", daemon=True).start()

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
        if self.corpus.store.langs():
            self.corpus.index.catch_up(wait=False)
            with suppress(UnavailableError):  # a read-only corpus keeps no counts
                self.lookups.save(self.corpus.store.database)

    def _check(self) -> None:
        try:
            self._catch_up()
            self._last_error = ""
        except (DiglotError, OSError) as error:
            if str(error) != self._last_error:  # once for each outage
                _log.warning("The index cannot be brought up to date: %s", error)
            self._last_error = str(error)
        finally:
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
            self._updating.release()


def install(app: Flask, site: Site) -> None:
    app.extensions["site"] = site
    sys.setswitchinterval(_SWITCH_SECONDS)
    if destination := site.settings.request_log:
        request_log.install(app, destination)
    app.before_request(lambda: current_site().update_index())
    app.before_request(_start_waiting)
    app.teardown_request(_stop_waiting)
    app.jinja_env.globals.update(library_url=library_url, corpus_folder=_corpus_folder)


def _start_waiting() -> None:
    waited.set(0)


def _stop_waiting(_: object) -> None:
    """Lifts the limit on waiting for the search server, since a download streams after this."""
    waited.set(None)


def site_of(app: Flask) -> Site:
    site: Site = app.extensions["site"]
    return site


def current_site() -> Site:
    site: Site = request.environ.get(SITE_KEY) or site_of(current_app)
    return site


def current_corpus() -> Corpus:
    """The corpus as this request may see it. Until the access check says more, as a visitor."""
    if g.get("has_full_access"):
        return current_site().corpus
    if "public_part" not in g:
        g.public_part = public_part(current_site().corpus)
    corpus: Corpus = g.public_part
    return corpus


def library_url() -> str:
    """The address of the library's first page, if this page is of a corpus in one."""
    return request.script_root.rpartition("/")[0] + "/" if SITE_KEY in request.environ else ""


def _corpus_folder() -> str:
    """Tells a library's corpora apart in the browser's storage."""
    return current_site().settings.folder.name if SITE_KEY in request.environ else ""
