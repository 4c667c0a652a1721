"""Editors' pages and write API. Start at dashboard.py for pages, and pair_api.py for writes."""

from portal.editing import (
    about,
    dashboard,
    document_api,
    document_pages,
    entry_api,
    pair_api,
    pair_pages,
    upload_api,
    upload_pages,
)

_PAGES = about, dashboard, document_pages, pair_pages, upload_pages
BLUEPRINTS = [part.blueprint for part in (*_PAGES, entry_api, pair_api, document_api, upload_api)]
