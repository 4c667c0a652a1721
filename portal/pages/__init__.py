"""The readers' pages. A view fetches a reply and a template lays it out. Start at search.py."""

from portal.pages import (
    aids,
    cards,
    concordance,
    handout,
    home,
    links,
    pronunciation,
    reader,
    search,
    sentence,
    sides,
    wordlist,
)

_MODULES = (
    aids,
    links,
    pronunciation,
    sides,
    home,
    search,
    sentence,
    reader,
    concordance,
    wordlist,
    cards,
    handout,
)
BLUEPRINTS = [module.blueprint for module in _MODULES]
