"""A library's corpora, opened as they appear in its folder."""

import logging
from contextlib import suppress
from threading import Lock

from flask import current_app

from diglot_core.languages.generic import Generic
from diglot_core.library import Library
from diglot_core.model.errors import DiglotError, UnavailableError
from diglot_core.store.database import checking_once
from portal.site import Site, site_of

_log = logging.getLogger(__name__)


class LibrarySite(Site):
    """Its own `corpus` is the store that has the library's accounts."""

    def __init__(self, library: Library) -> None:
        super().__init__(library.home)
        self.library = library
        self._sites: dict[str, tuple[int, Site]] = {}
        self._opening = Lock()

    def find(self, name: str) -> Site | None:
        identity = self.library.identity(name)
        with self._opening:
            if identity is None:
                self._sites.pop(name, None)
                return None
            if name not in self._sites or self._sites[name][0] != identity:
                self._sites[name] = identity, Site(self.library.settings_of(name))
            return self._sites[name][1]

    @checking_once()
    def sites(self) -> dict[str, Site]:
        names = sorted({*self.library.corpora(), *self._sites})
        return {name: site for name in names if (site := self.find(name))}

    def warm(self) -> None:
        Generic.saves_memory = True  # a library may have many languages
        with suppress(UnavailableError):  # the pages will say that the database is down
            for problem in self.library.problems():
                _log.warning("%s", problem)
            for site in self.sites().values():
                with suppress(DiglotError):  # one unreadable corpus must not stop the others
                    site.warm()
        super().warm()

    def _catch_up(self) -> None:
        for site in self.sites().values():
            with suppress(DiglotError):
                _ = site.corpus.accounts  # a corpus that was just copied in brings its accounts
            site.update_index()


def current_library() -> LibrarySite:
    site = site_of(current_app)
    assert isinstance(site, LibrarySite)
    return site
