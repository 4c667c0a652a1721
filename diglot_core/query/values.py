"""Matches a query's value, with its wildcards or regular expression, against folded words."""

import re
import time
from collections.abc import Callable

import regex

from diglot_core.model.errors import QueryError
from diglot_core.query.tree import Value

_SECONDS_A_WORD = 0.05
_SLOW_SECONDS = 0.001
_MOST_SLOW_WORDS = 20
"""A pattern that stays just inside the limit on every word is stopped too."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def matcher(value: Value, fold: Callable[[str], str]) -> Callable[[str], bool]:
    """Returns a test of folded words. It raises QueryError if the pattern proves too slow."""
    if value.expression:
        # ASCII is left alone, since \W is not \w.
        source = _NOT_ASCII.sub(lambda run: regex.escape(fold(run[0])), value.expression)
    else:
        stars = (".*".join(regex.escape(fold(p)) for p in pieces) for pieces in value.alternatives)
        source = "|".join(stars)
    try:
        compiled = regex.compile(source, regex.IGNORECASE | regex.DOTALL, cache_pattern=False)
    except regex.error:
        raise QueryError("This is not a valid regular expression.") from None
    slow_words = 0

    def timed(key: str, clock: Callable[[], float]) -> tuple[bool, bool]:
        """Whether it matches, and whether that was slow to find out."""
        start = clock()
        try:
            found = compiled.fullmatch(key, timeout=_SECONDS_A_WORD, concurrent=False)
        except TimeoutError:
            raise _too_costly() from None
        return bool(found), clock() - start > _SLOW_SECONDS

    def matches(key: str) -> bool:
        nonlocal slow_words
        found, seems_slow = timed(key, time.perf_counter)
        # The wall clock is cheap to read, but also counts the time that others took.
        slow_words += seems_slow and timed(key, time.thread_time)[1]
        if slow_words > _MOST_SLOW_WORDS:
            raise _too_costly()
        return found

    return matches


def _too_costly() -> QueryError:
    return QueryError("This pattern is too costly, and was stopped. Simplify it.")
