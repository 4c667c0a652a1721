"""Editors' pages, and the API through which they write."""

from flask import Flask

from portal.editing import desk, entry_api, pair_api, pair_pages


def install(app: Flask) -> None:
    for part in desk, entry_api, pair_api, pair_pages:
        app.register_blueprint(part.blueprint)
