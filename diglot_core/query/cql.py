"""CQL, as Sketch Engine and the Corpus Workbench have it, with the box's arrow for links."""

import re
from collections.abc import Iterable
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError

from diglot_core.index.attributes import ATTRIBUTES
from diglot_core.query import tree
from diglot_core.query.expressions import parse_expression
from diglot_core.query.tree import (
    MAX_GAP,
    MAX_PARTS,
    Node,
    QueryPart,
    QuerySyntaxError,
    Test,
    Value,
)

MAX_LENGTH = 100
"""Tokens in the longest match that a query may allow."""
PARTS_OF_SPEECH = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
_PARSER = Lark.open("cql.lark", rel_to=__file__, parser="lalr")
_ALIASES = {"lc": "word", "form": "word", "lemma_lc": "lemma", "upos": "pos", "gram": "tag"}
_QUANTIFIERS = {"?": (0, 1), "*": (0, MAX_GAP), "+": (1, MAX_GAP)}
_EXPECTED = {
    "RSQB": "]", "RPAR": ")", "EQUALS": "=", "LSQB": "[", "NAME": "word, lemma, pos, tag",
    "STRING": '"…"',
}  # fmt: skip
_MOST_NESTED = 20


def parse_cql(q: str) -> tree.ParsedQuery:
    for sign in "(!":
        if past_limit := [at for at, letter in enumerate(q) if letter == sign][_MOST_NESTED:]:
            raise QuerySyntaxError(
                "A query can have %(most)s of the sign %(sign)s at most.",
                q,
                past_limit[0],
                most=_MOST_NESTED,
                sign=sign,
            )
    try:
        asked: tree.ParsedQuery = _Builder(q).transform(_PARSER.parse(q))
    except UnexpectedCharacters as error:
        at: int = error.pos_in_stream or 0
        if q[at] in "\"'":
            raise QuerySyntaxError("This quote is not closed.", q, at) from None
        raise _unexpected(error.allowed, q, at) from None
    except UnexpectedToken as error:
        at = len(q) if error.token.type == "$END" else _at(error.token)
        raise _unexpected(error.accepts or error.expected, q, at) from None
    except VisitError as error:
        raise error.orig_exc from None
    return asked


def _unexpected(terminals: Iterable[str], q: str, at: int) -> QuerySyntaxError:
    wanted = [shown for name, shown in _EXPECTED.items() if name in terminals]
    if not wanted:
        return QuerySyntaxError("This is not expected here.", q, at)
    return QuerySyntaxError("Expected here: %(wanted)s", q, at, wanted=", ".join(wanted))


def _at(token: Token) -> int:
    return token.start_pos or 0


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """A method for each rule of the grammar. Rules are met from left to right."""

    def __init__(self, q: str) -> None:
        super().__init__()
        self._q = q
        self._words: list[str] = []

    def start(self, *clauses: QueryPart | tree.LinkCondition) -> tree.ParsedQuery:
        head, *others = (clause for clause in clauses if isinstance(clause, QueryPart))
        if len(others) >= MAX_PARTS:
            raise QuerySyntaxError(
                "A query can join %(most)s parts at most.", self._q, 0, most=MAX_PARTS
            )
        linked = clauses[-1] if isinstance(clauses[-1], tree.LinkCondition) else None
        return tree.ParsedQuery(head, tuple(others), linked)

    def side(self, node: Node) -> QueryPart:
        if not _tests_something(node):
            raise QuerySyntaxError(
                "This matches everywhere. Name a word, a lemma or a part of speech.", self._q, 0
            )
        words, self._words = " ".join(self._words), []
        return QueryPart(node, words, skips_punctuation=False)

    def within(self, tag: Token | None, node: Node) -> QueryPart:
        return self.side(node)._replace(side=tag[:-1] if tag else "")

    def link(self, arrow: Token, target: Token) -> tree.LinkCondition:
        if target.type == "NOTHING":
            return tree.LinkCondition(None, arrow[0] != "!")
        return tree.LinkCondition((self._value(target),), arrow[0] == "!")

    def choice(self, *nodes: Node) -> Node:
        return tree.Alternatives(nodes)

    def row(self, *nodes: Node) -> Node:
        return tree.TokenSequence(nodes)

    def repeat(self, node: Node, quantifier: Token) -> Node:
        if quantifier in _QUANTIFIERS:
            least, most = _QUANTIFIERS[quantifier]
        else:
            first, comma, last = re.sub(r"[{}\s]", "", quantifier).partition(",")
            least, most = int(first or 0), int(last or MAX_GAP if comma else first)
        repeat = tree.Repeat(node, least, most)
        if not least <= most <= MAX_GAP or not most:
            raise QuerySyntaxError(
                "Give the smaller number first, and a larger one from 1 to %(most)s.",
                self._q,
                _at(quantifier),
                most=MAX_GAP,
            )
        if _longest(repeat) > MAX_LENGTH:
            raise QuerySyntaxError(
                "This is too costly: it could match more than %(most)s tokens.",
                self._q,
                _at(quantifier),
                most=MAX_LENGTH,
            )
        return repeat

    def some(self, *tests: Test) -> Test:
        return tree.AnyTest(tests)

    def every(self, *tests: Test) -> Test:
        return tree.AllTests(tests)

    def negated(self, test: Test) -> Test:
        return tree.Not(test)

    def word(self, string: Token) -> Test:
        return self.has(Token("NAME", "word"), Token("EQUALS", "="), string)

    def has(self, name: Token, equals: Token, string: Token) -> Test:
        attribute = _ALIASES.get(name.lower(), name.lower())
        if attribute not in ATTRIBUTES:
            raise _unexpected(["NAME"], self._q, _at(name))
        value = Value(((_unquoted(string),),)) if "==" in equals else self._value(string)
        if attribute == "pos" and value.literal and value.literal.upper() not in PARTS_OF_SPEECH:
            raise QuerySyntaxError(
                "The parts of speech are %(tags)s.",
                self._q,
                _at(string) + 1,
                tags=", ".join(PARTS_OF_SPEECH),
            )
        if attribute in ("word", "lemma"):
            self._words.append(string)
        test = tree.AttributeTest(attribute, value)
        return tree.Not(test) if equals[0] == "!" else test

    def _value(self, string: Token) -> Value:
        return parse_expression(_unquoted(string), self._q, _at(string) + 1)


def _unquoted(string: str) -> str:
    """Strips the quotes, and flags such as %c: case and accents never matter here."""
    return string[1 : string.rindex(string[0])]


def _longest(node: Node) -> int:
    match node:
        case tree.TokenSequence(nodes):
            return sum(map(_longest, nodes))
        case tree.Alternatives(nodes):
            return max(map(_longest, nodes))
        case tree.Repeat(repeated, _, most):
            return most * _longest(repeated)
    return 1


def _tests_something(node: Node) -> bool:
    match node:
        case tree.TokenSequence(nodes):
            return any(map(_tests_something, nodes))
        case tree.Alternatives(nodes):
            return all(map(_tests_something, nodes))
        case tree.Repeat(repeated, least, _):
            return least > 0 and _tests_something(repeated)
    return node != tree.AllTests()
