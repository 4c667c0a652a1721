"""Reads a query into a tree that knows no corpus."""

import re

from corpus.lookup.syntax.box import parse_box
from corpus.lookup.syntax.tree import Asked

_CLEARLY_CQL = re.compile(r"""\[[\s!(]*(?:\w+\s*!?=\s*["']|(?:word|lemma|pos|tag)\s*!?=)|\[\]\{""")


def is_cql(q: str, mode: str) -> bool:
    return mode == "cql" or bool(_CLEARLY_CQL.search(q))


def parse(q: str, mode: str) -> Asked:
    if is_cql(q, mode):
        from corpus.lookup.syntax.cql import parse_cql  # the grammar takes a moment to load

        return parse_cql(q)
    return parse_box(q)
