"""Parses the search box's syntax and CQL into one tree. Start at `parse_query`, then tree.py."""

import re

from diglot_core.query.box import nearness, parse_box
from diglot_core.query.tree import MAX_PARTS, ParsedQuery, QuerySyntaxError

_CLEARLY_CQL = re.compile(
    r"""\[[\s!(]*(?:\w+\s*!?==?\s*["']|(?:word|lemma|pos|tag)\s*!?=)|\[\]\{"""
    r"""|^\s*"[^"\s]*(?:\.[*+?]|\||\[)[^"\s]*"|"\s*\[\]|\[\]\s*"|"\s*</s>|<s>\s*"|^\s*\(meet\s"""
)
_NEAR_TOKEN = re.compile(r'\s~([-+]?[0-9]+)\s+(\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\])\s*$')
"""Any query may end so, which is how a collocation's examples are found."""


def is_cql(q: str, mode: str) -> bool:
    return mode == "cql" or bool(_CLEARLY_CQL.search(q))


def parse_query(q: str, mode: str) -> ParsedQuery:
    if not is_cql(q, mode):
        return parse_box(q)
    from diglot_core.query.cql import parse_cql  # the grammar takes a moment to load

    if not (near := _NEAR_TOKEN.search(q)):
        return parse_cql(q)
    try:
        rest, token = parse_query(q[: near.start()], mode), parse_cql(near[2].rjust(near.end(2)))
    except QuerySyntaxError as error:
        raise error.in_query(q) from None
    if len(rest.others) + 1 == MAX_PARTS:
        raise QuerySyntaxError(
            "A query can join %(most)s parts at most.", q, near.start(1) - 1, most=MAX_PARTS
        )
    distance, way = nearness(near[1], q, near.start(1))
    part = token.head._replace(words="", distance=distance, way=way)
    return rest._replace(others=(*rest.others, part))


def head_text(q: str) -> str:
    """A plain query as it was before a word was asked for near it."""
    return q.partition(" ~")[0].strip().removeprefix("lemma:")
