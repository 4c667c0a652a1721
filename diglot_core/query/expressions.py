"""Parses CQL's regular expressions. The engine is given only the letters that a match must have."""

import math
import re

import regex

from diglot_core.query.tree import MAX_STARS, QuerySyntaxError, Value

_MOST_REPEATS = 1000
"""The limit on the product of a pattern's counts, since each count is unrolled in memory."""
_ATOM = re.compile(
    r"(?P<atom>\\[pP]\{\w+\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.)(?P<repeat>[?*+]*)", re.DOTALL
)
_COUNT = re.compile(r"\{([0-9]*),?([0-9]*)\}")
_UNSUPPORTED = re.compile(r"\((?:\?(?!:)|\*)|(?<!\\[pP])(?<!\\)\{(?![0-9]+(?:,[0-9]*)?\})")
_ANYTHING = ("", "")


def parse_expression(text: str, q: str, at: int) -> Value:
    """`at` is where the text starts in the query."""
    if text.startswith("(?i)"):
        text, at = text[4:], at + 4
    if found := _UNSUPPORTED.search(text):
        raise QuerySyntaxError("A pattern cannot use this.", q, at + found.start())
    counts = (max(int(low or 1), int(high or 1)) for low, high in _COUNT.findall(text))
    if math.prod(counts) > _MOST_REPEATS:
        raise QuerySyntaxError("This pattern is too costly.", q, at + text.index("{"))
    try:
        regex.compile(text, cache_pattern=False)
    except regex.error as error:
        raise _bad_pattern(vars(error)["msg"], q, at + (vars(error)["pos"] or 0)) from None
    return _value(text)


def _bad_pattern(cause: str, q: str, at: int) -> QuerySyntaxError:
    """Rewords the library's commonest complaints, which are in English only."""
    if cause in ("missing )", "unbalanced parenthesis", "unterminated character set"):
        return QuerySyntaxError("A bracket in this pattern has no partner.", q, at)
    if cause in ("nothing to repeat", "multiple repeat"):
        return QuerySyntaxError("Nothing can be repeated here. For any letters, write .*", q, at)
    return QuerySyntaxError("This is not a valid regular expression.", q, at)


def _value(text: str) -> Value:
    alternatives, is_whole = [[""]], True
    for found in _ATOM.finditer(text):
        atom, repeat, pieces = found["atom"], found["repeat"], alternatives[-1]
        if atom in "({" or re.fullmatch(r"\\[^\W_dDwWsS]", atom):
            # Past a group or a count only the prefix is known, and {0} may drop its last letter.
            start = pieces[0][: -1 if atom == "{" else None]
            return Value((_ANYTHING if "|" in text else (start, ""),), text)
        if atom == "|":
            alternatives.append([""])
        elif not repeat and _is_literal(atom):
            pieces[-1] += atom[-1]
        else:
            is_whole &= found[0] == ".*"
            if pieces[-1] or len(pieces) == 1:
                pieces.append("")
    if any(len(pieces) > MAX_STARS + 1 for pieces in alternatives):
        return Value(tuple((pieces[0], "") for pieces in alternatives), text)
    return Value(tuple(map(tuple, alternatives)), None if is_whole else text)


def _is_literal(atom: str) -> bool:
    return atom not in ".^$" if len(atom) == 1 else atom[0] == "\\" and not atom[1].isalnum()
