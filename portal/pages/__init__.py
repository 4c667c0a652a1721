"""The readers' pages. A view fetches a reply and a template lays it out. Start at search.py."""

from portal.pages import aids, concordance, home, links, reader, search, sentence, sides, wordlist

_MODULES = aids, links, sides, home, search, sentence, reader, concordance, wordlist
BLUEPRINTS = [module.blueprint for module in _MODULES]
