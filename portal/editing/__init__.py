"""Editors' pages and write API. Start at dashboard.py for pages, and pair_api.py for writes."""

from portal.editing import about, dashboard, entry_api, pair_api, pair_pages

BLUEPRINTS = [part.blueprint for part in (about, dashboard, entry_api, pair_api, pair_pages)]
