"""A query in Wylie, as the Tibetan that it spells."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from diglot_core.languages import Languages
from diglot_core.languages.sides import possible_sides
from diglot_core.languages.tibetan.wylie import from_wylie, has_wylie
from diglot_core.model.schemas import Results, Search

_OPERATOR = re.compile(r"(\s*(?:!?(?:->|→)|\||(?<!\S)(?:&|~[0-9]*)(?!\S))\s*)")
_MOST_PARTS = 8
"""Each costs a few lookups. The rest stay as typed."""


def read_wylie(
    languages: Languages, search: Search, as_typed: Callable[[Search], Results]
) -> tuple[Search, list[str]] | None:
    """The search in Tibetan and its headwords, or as it was and none for a Latin name.

    None if it is neither, so that it may still be pinyin.
    """
    if not any(map(has_wylie, languages)) or search.mode != "simple":
        return None

    def read(text: str, side: str) -> str | None:
        spellings = from_wylie(text)
        sides = possible_sides("", side, languages)
        if not spellings or not any(has_wylie(languages[each]) for each in sides):
            return None
        literal = as_typed(Search(text, side=side, limit=0)).total
        if literal and not text.islower():
            return text
        hits = {each: as_typed(Search(each, side=side, limit=0)).total for each in spellings}
        best = max(hits, key=hits.__getitem__)
        return best if hits[best] >= max(literal, 1) else text if literal else None

    pieces = _OPERATOR.split(search.q.strip())
    parts = enumerate(pieces[: 2 * _MOST_PARTS : 2])
    readings = {2 * n: read(text, "" if n else search.side) for n, text in parts}
    if not any(readings.values()):
        return None
    q = "".join(readings.get(number) or piece for number, piece in enumerate(pieces))
    if q == search.q.strip():
        return search, []
    return replace(search, q=q), as_typed(Search(q, side=search.side, limit=0)).headwords
