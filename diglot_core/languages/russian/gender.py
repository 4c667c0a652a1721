"""A Russian noun's gender, as a dictionary's head gives it."""

from typing import Literal

from diglot_core.languages.russian.analyser import analyser

_Gender = Literal["", "plural", "common", "masculine", "feminine", "neuter"]
_TAGS: dict[str, _Gender] = {
    "ms-f": "common",
    "masc": "masculine",
    "femn": "feminine",
    "neut": "neuter",
}


def gender(noun: str) -> _Gender:
    """Gives "plural" for a noun such as деньги, and nothing for one that the dictionary lacks."""
    parses = analyser().parse(noun) if analyser().word_is_known(noun) else ()
    tags = [parse.tag for parse in parses if {"NOUN", "nomn"} in parse.tag]
    singular = [tag for tag in tags if "sing" in tag]
    if not singular:
        return "plural" if tags else ""
    return next((name for tag, name in _TAGS.items() if tag in singular[0]), "")
