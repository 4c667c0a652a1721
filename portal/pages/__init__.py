"""The readers' pages. A view fetches a reply and a template lays it out. Start at search.py."""

from portal.pages import (
    concordance,
    home,
    links,
    reader,
    search,
    sentence,
    sides,
    starred,
    wordlist,
)

BLUEPRINTS = [
    part.blueprint
    for part in (links, sides, home, search, sentence, starred, reader, concordance, wordlist)
]
