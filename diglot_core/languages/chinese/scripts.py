"""Shows Chinese in simplified or traditional characters, one for one, so that offsets hold."""

from functools import cache

from opencc import OpenCC

SCRIPTS = "simplified", "traditional"


def in_script(text: str, script: str) -> str:
    """Converts a text, unless it is in that script already: converting twice spoils some words."""
    is_traditional = _changes(text, "t2s") > _changes(text, "s2tw")
    if script == "simplified":
        return _converted(text, "tw2s" if is_traditional else "t2s")
    return text if is_traditional else _converted(text, "s2tw")


def _changes(text: str, rules: str) -> int:
    return sum(map(str.__ne__, text, _converted(text, rules)))


def _converted(text: str, rules: str) -> str:
    converted: str = _converter(rules).convert(text)
    return converted if len(converted) == len(text) else text


_converter = cache(OpenCC)
