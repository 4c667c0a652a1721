"""Reads a query into a tree that knows no corpus."""

import re

from corpus.lookup.syntax.box import parse_box
from corpus.lookup.syntax.tree import Asked

_CLEARLY_CQL = re.compile(r"""\[[\s!(]*(?:\w+\s*!?=\s*["']|(?:word|lemma|pos|tag)\s*!?=)|\[\]\{""")


def parse(q: str, mode: str) -> Asked:
    if mode == "cql" or _CLEARLY_CQL.search(q):
        from corpus.lookup.syntax.cql import parse_cql  # the grammar takes a moment to load

        return parse_cql(q)
    return parse_box(q)
