"""Parses the search box's syntax and CQL into one tree. Start at `parse_query`, then tree.py."""

import re

from diglot_core.query.box import parse_box
from diglot_core.query.tree import ParsedQuery

_CLEARLY_CQL = re.compile(r"""\[[\s!(]*(?:\w+\s*!?=\s*["']|(?:word|lemma|pos|tag)\s*!?=)|\[\]\{""")


def is_cql(q: str, mode: str) -> bool:
    return mode == "cql" or bool(_CLEARLY_CQL.search(q))


def parse_query(q: str, mode: str) -> ParsedQuery:
    if is_cql(q, mode):
        from diglot_core.query.cql import parse_cql  # the grammar takes a moment to load

        return parse_cql(q)
    return parse_box(q)
