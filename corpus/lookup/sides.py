"""Which side of the corpus a query is meant for."""

from corpus.errors import QueryError
from corpus.languages import Languages
from corpus.types import SIDES


def possible_sides(text: str, named: str, languages: Languages) -> list[int]:
    """The named side, or else those whose script the text has, or else both."""
    if named := named.strip().lower():
        for side in SIDES:
            if named in (languages[side].tag, str(side)):
                return [side]
        raise QueryError(f"The side must be {languages[0].tag} or {languages[1].tag}.")
    scripts = [language.script for language in languages]
    return [n for n, script in enumerate(scripts) if script and script.search(text)] or [*SIDES]
