"""Turns the Wylie in a search into Tibetan script, wherever the script could stand."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.languages.sides import possible_sides
from diglot_core.languages.tibetan.wylie import from_wylie, has_wylie, in_script
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Search
from diglot_core.query import is_cql

_OPERATOR = re.compile(r"(\s*(?:!?(?:->|→)|\||(?<!\S)(?:&|~[0-9]*)(?!\S))\s*)")
_SHAPED = re.compile(r"([=*]?)(.*?)(\*?)")
"""A word with the marks of the box's syntax: =exact, start* or *end."""
_CQL_VALUE = re.compile(r'((?:(\w+)\s*!?=\s*)?")([^"]*)"')
_MOST_PARTS = 8
"""Each part costs a few lookups. The rest stay as typed."""

CountHits = Callable[[str, str], int]
"""Takes a query and a side."""


def with_tibetan_options(search: Search, languages: Languages) -> Search:
    """Converts the options that hold text: a Tibetan word's context, or a Tibetan translation."""
    if has_wylie(languages[0]) == has_wylie(languages[1]):
        return search
    other = languages[has_wylie(languages[0])]
    is_other_side = search.side == other.tag or bool(other.script and other.script.search(search.q))
    if is_other_side:
        return replace(search, translation=in_script(search.translation))
    return replace(search, context=in_script(search.context))


def tibetan_query(search: Search, languages: Languages, hits: CountHits) -> str | None:
    """None if no part is Wylie or a Latin name in the text, so that it may still be pinyin."""
    parts, settled = count(), []

    def spelled(text: str, side: str = "") -> str:
        best = _best_spelling(text, side, languages, hits) if next(parts) < _MOST_PARTS else None
        settled.append(best)
        return best or text

    def value(found: re.Match[str]) -> str:
        if found[2] in ("pos", "tag"):
            return found[0]
        options = (spelled(each.replace(".*", "*")) for each in found[3].split("|"))
        return f'{found[1]}{"|".join(map(_as_expression, options, found[3].split("|")))}"'

    if is_cql(search.q, search.mode):
        q = _CQL_VALUE.sub(value, search.q.strip())
    else:
        pieces = enumerate(_OPERATOR.split(search.q.strip()))
        q = "".join(p if n % 2 else spelled(p, "" if n else search.side) for n, p in pieces)
    return q if any(settled) else None


def _as_expression(spelled: str, typed: str) -> str:
    return typed if spelled.isascii() else spelled.replace("*", ".*")


def _best_spelling(text: str, side: str, languages: Languages, hits: CountHits) -> str | None:
    """The Tibetan spelling with the most hits, or the text itself if it has more as typed."""
    # The detailed form marks every word, and Wylie has a space after each syllable.
    words = [found.groups() for word in text.split() if (found := _SHAPED.fullmatch(word))]
    if not words or not any(has_wylie(languages[s]) for s in possible_sides("", side, languages)):
        return None
    bare = " ".join(word for _, word, _ in words)
    spellings = [f"{words[0][0]}{each}{words[-1][2]}" for each in from_wylie(bare)]
    with suppress(QueryError):
        literal = hits(text, side) if spellings else 0
        if literal and not text.islower():
            return text
        totals = {each: hits(each, side) for each in spellings}
        best = max(totals, key=totals.__getitem__, default=None)
        return best if best and totals[best] >= max(literal, 1) else text if literal else None
    return None
