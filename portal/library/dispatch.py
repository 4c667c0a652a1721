"""Sends /NAME/… to that corpus, and all else to the library's own pages."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, url_for
from jinja2 import ChoiceLoader, DictLoader

from diglot_core.library import Library
from diglot_core.model.errors import DiglotError
from diglot_core.model.settings import Settings
from portal.accounts.access import is_member
from portal.application import CORPUS_BLUEPRINTS, build_app
from portal.library import api, pages
from portal.library.sites import LibrarySite
from portal.pages import links
from portal.site import SITE_KEY, Site, library_url


def create_library(settings: Settings) -> Flask:
    """The portal of the corpora in `settings.folder`. They all share one Flask application."""
    served = LibrarySite(Library(settings))
    served.warm()
    corpora = build_app(served, CORPUS_BLUEPRINTS)
    corpora.jinja_env.globals["url_for"] = _url_for
    app = build_app(served, [pages.blueprint, api.blueprint])
    app.context_processor(lambda: {"here": links.here()})
    app.extensions["corpora"] = corpora
    # Pages such as sign-in and errors get the library's frame, since there is no corpus to search.
    frame = DictLoader({"base.html": '{% extends "library/base.html" %}'})
    app.jinja_env.loader = ChoiceLoader([frame, app.create_global_jinja_loader()])
    own_pages = app.wsgi_app

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        first, slash, rest = environ.get("PATH_INFO", "")[1:].partition("/")
        try:
            site = served.find(first.encode("latin-1").decode(errors="replace"))
        except DiglotError as error:  # the database is down
            with corpora.request_context({**environ, "PATH_INFO": slash + rest}):
                reply = corpora.process_response(
                    corpora.make_response(corpora.handle_user_exception(error))
                )
            return reply(environ, start_response)
        if site:
            root = f"{environ.get('SCRIPT_NAME', '')}/{first}"
            inner = {**environ, "SCRIPT_NAME": root, "PATH_INFO": slash + rest, SITE_KEY: site}
            if _is_visible(corpora, site, inner):
                return corpora(inner, start_response)
        return own_pages(environ, start_response)

    app.wsgi_app = dispatch  # type: ignore[method-assign]
    return app


def _url_for(endpoint: str, /, **values: Any) -> str:
    """Styles and scripts come from the library, so a browser fetches them once for all corpora."""
    if endpoint == "static":
        return f"{library_url()}static/{values['filename']}"
    return url_for(endpoint, **values)


def _is_visible(corpora: Flask, site: Site, environ: WSGIEnvironment) -> bool:
    """To all but its members, a private corpus answers as one that does not exist."""
    try:
        if not site.corpus.policy().private:
            return True
        with corpora.request_context(dict(environ)):
            return is_member(site.corpus)
    except DiglotError:
        return True  # its own access check meets the same error, and explains it
