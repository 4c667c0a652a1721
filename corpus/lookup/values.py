"""A query's value for an attribute, folded as the corpus's own keys are."""

import re
from collections.abc import Callable

import regex

from corpus.errors import QueryError
from corpus.lookup.syntax.tree import Value

_SECONDS_A_WORD = 0.2
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def matcher(value: Value, fold: Callable[[str], str]) -> Callable[[str], bool]:
    """Takes a folded key."""
    if value.expression:
        # ASCII is left alone, since \W is not \w.
        source = _NOT_ASCII.sub(lambda run: regex.escape(fold(run[0])), value.expression)
    else:
        stars = (".*".join(regex.escape(fold(p)) for p in pieces) for pieces in value.alternatives)
        source = "|".join(stars)
    try:
        compiled = regex.compile(source, regex.IGNORECASE | regex.DOTALL, cache_pattern=False)
    except regex.error as error:
        raise QueryError(f"Bad pattern, once its letters are folded: {error}.") from None

    def matches(key: str) -> bool:
        try:
            return bool(compiled.fullmatch(key, timeout=_SECONDS_A_WORD, concurrent=True))
        except TimeoutError:
            raise QueryError("This pattern is too costly, and was stopped. Simplify it.") from None

    return matches
