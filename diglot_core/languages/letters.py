"""The letters that a language is written in, by Unicode's and CLDR's tables."""

from functools import cache

import regex
from babel import localedata
from babel.core import get_global

from diglot_core.model.pairs import primary

_COMPOUND = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Hanb": ["Hani", "Bopo"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hani", "Hang"],
}


@cache
def own_letters(tag: str) -> regex.Pattern[str] | None:
    """Matches a letter that the language is written in. None for a little-known language."""
    language = primary(tag)
    if not localedata.exists(language):
        return None
    named = [subtag.title() for subtag in tag.partition("-x-")[0].split("-") if len(subtag) == 4]
    scripts = named or {
        full.split("_")[1]
        for key, full in get_global("likely_subtags").items()
        if key.split("_")[0] == language
    }
    parts = [part for script in scripts for part in _COMPOUND.get(script, [script])]
    try:
        return regex.compile("[" + "".join(rf"\p{{Script={part}}}" for part in parts) + "]")
    except regex.error:
        return None
