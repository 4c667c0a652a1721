"""A library's corpora, opened as they appear in its folder."""

import logging
from contextlib import suppress
from threading import Lock

from flask import current_app

from diglot_core.languages.generic import Generic
from diglot_core.library import Library
from diglot_core.model.errors import DiglotError
from diglot_core.system.files import version_of
from diglot_core.system.folder import STORE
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
        settings = self.library.find(name)
        store = settings and version_of(settings.folder / STORE)
        with self._opening:
            if not (settings and store):
                self._sites.pop(name, None)
                return None
            # Another file is another corpus, even under the same name.
            if name not in self._sites or self._sites[name][0] != store.inode:
                self._sites[name] = store.inode, Site(settings)
            return self._sites[name][1]

    def sites(self) -> dict[str, Site]:
        names = sorted({*self.library.corpora(), *self._sites})
        return {name: site for name in names if (site := self.find(name))}

    def warm(self) -> None:
        Generic.saves_memory = True  # a library may have many languages
        for name in self.library.unserved():
            _log.warning("“%s” is not served. Rename its folder to one plain word.", name)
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
