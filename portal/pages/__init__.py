"""The readers' pages. A view fetches a reply and a template lays it out. Start at search.py."""

from portal.pages import (
    about,
    aids,
    cards,
    concordance,
    handout,
    home,
    links,
    preparation,
    pronunciation,
    reader,
    search,
    sentence,
    sides,
    terminology,
    tools,
    wordlist,
)

_MODULES = (
    aids,
    links,
    pronunciation,
    sides,
    home,
    about,
    search,
    sentence,
    reader,
    concordance,
    wordlist,
    cards,
    handout,
    tools,
    preparation,
    terminology,
)
BLUEPRINTS = [module.blueprint for module in _MODULES]
