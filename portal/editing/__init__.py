"""Editors' pages, and the API through which they write."""

from flask import Flask

from portal.editing import desk, entry_api, pair_api, pair_pages
from portal.editing.sheets import text_version


def install(app: Flask) -> None:
    app.add_template_global(text_version)
    for part in desk, entry_api, pair_api, pair_pages:
        app.register_blueprint(part.blueprint)
