"""Which side of the corpus a query is meant for."""

from diglot_core.languages import Languages
from diglot_core.model.errors import QueryError
from diglot_core.model.pairs import SIDES, Langs, primary


def possible_sides(text: str, named: str, languages: Languages) -> list[int]:
    """The named side, or else those whose script the text has, or else both."""
    if named := named.strip().lower():
        for side in SIDES:
            if named in (languages[side].tag, str(side)):
                return [side]
        raise QueryError(
            "The side must be %(first)s or %(second)s.",
            first=languages[0].tag,
            second=languages[1].tag,
        )
    scripts = [language.script for language in languages]
    return [n for n, script in enumerate(scripts) if script and script.search(text)] or [*SIDES]


def original_side(langs: Langs) -> int | None:
    """The side with the originals in a corpus of one language. None for two languages."""
    if primary(langs[0]) != primary(langs[1]):
        return None
    return min(SIDES, key=lambda side: (is_simple(langs[side]), "-x-" in langs[side]))


def is_simple(tag: str) -> bool:
    return tag.partition("-x-")[2].startswith(("simpl", "easy", "plain", "adapt"))
