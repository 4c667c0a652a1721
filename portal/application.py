"""Builds the Flask application."""

from collections.abc import Iterable
from pathlib import Path

from flask import Blueprint, Flask
from jinja2 import StrictUndefined

from diglot_core.model.settings import Settings
from portal import api, editing, errors, headers, health, localisation, pages, preferences, site
from portal.accounts import access, allowance, claiming, views
from portal.load import views as load

CORPUS_BLUEPRINTS = *api.BLUEPRINTS, *pages.BLUEPRINTS, *editing.BLUEPRINTS, health.blueprint
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
"""Holds templates/ and static/: this package in a wheel, and the root of a checkout."""


def create_app(settings: Settings) -> Flask:
    """The portal of one corpus."""
    served = site.Site(settings)
    served.warm()
    return build_app(served, CORPUS_BLUEPRINTS)


def build_app(served: site.Site, blueprints: Iterable[Blueprint]) -> Flask:
    """An application with these pages, and with the accounts, languages and limits of any."""
    app = Flask("portal", template_folder=ASSETS / "templates", static_folder=ASSETS / "static")
    app.config["SETTINGS"] = served.settings
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    site.install(app, served)
    for part in localisation, preferences, headers, errors, access, load, allowance:
        part.install(app)
    for blueprint in *blueprints, views.blueprint, claiming.blueprint:
        app.register_blueprint(blueprint)
    return app
