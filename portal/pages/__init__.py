"""The pages. Views gather what is shown, and the templates make all the HTML."""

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
