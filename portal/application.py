"""Builds the Flask application."""

from pathlib import Path

from flask import Flask
from jinja2 import StrictUndefined

from diglot_core.model.settings import Settings
from portal import api, editing, errors, headers, health, localisation, pages, preferences, site
from portal.accounts import access, views
from portal.load import views as load

_BLUEPRINTS = *api.BLUEPRINTS, *pages.BLUEPRINTS, *editing.BLUEPRINTS
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
"""Holds templates/ and static/: this package in a wheel, and the root of a checkout."""


def create_app(settings: Settings) -> Flask:
    app = Flask("portal", template_folder=ASSETS / "templates", static_folder=ASSETS / "static")
    app.config["SETTINGS"] = settings
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    for part in site, localisation, preferences, headers, errors, access, load:
        part.install(app)
    for blueprint in *_BLUEPRINTS, views.blueprint, health.blueprint:
        app.register_blueprint(blueprint)
    return app
