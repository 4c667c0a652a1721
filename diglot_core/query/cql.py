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
    MAX_LABELS,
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
    "RSQB": "]", "RPAR": ")", "EQUALS": "=", "LSQB": "[", "NAME": ", ".join(ATTRIBUTES),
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
        self._tags: list[Value] = []
        self._labels: list[int] = []

    def start(self, *clauses: QueryPart | Token | tree.LinkCondition | None) -> tree.ParsedQuery:
        head, *others = (clause for clause in clauses if isinstance(clause, QueryPart))
        if len(others) >= MAX_PARTS:
            raise QuerySyntaxError(
                "A query can join %(most)s parts at most.", self._q, 0, most=MAX_PARTS
            )
        linked = clauses[-1] if isinstance(clauses[-1], tree.LinkCondition) else None
        head = head._replace(in_sentence=any(isinstance(each, Token) for each in clauses))
        return tree.ParsedQuery(head, tuple(others), linked)

    def side(self, node: Node) -> QueryPart:
        if not _tests_something(node):
            raise QuerySyntaxError(
                "This matches everywhere. Name a word, a lemma or a part of speech.", self._q, 0
            )
        part = QueryPart(node, " ".join(self._words), is_cql=True, tags=tuple(self._tags))
        self._words, self._tags, self._labels = [], [], []
        return part

    def within(self, tag: Token | None, node: Node) -> QueryPart:
        return self.side(node)._replace(side=tag[:-1] if tag else "")

    def link(self, arrow: Token, target: Token) -> tree.LinkCondition:
        is_negated = arrow[0] in "!！"
        if target.type == "NOTHING":
            return tree.LinkCondition(None, not is_negated)
        return tree.LinkCondition((self._value(target),), is_negated, words=_unquoted(target))

    def linked_word(self, arrow: Token, test: Test) -> tree.LinkCondition:
        return tree.LinkCondition(None, arrow[0] in "!！", test, " ".join(self._words))

    def sentence(self, _: Token) -> Node:
        return tree.WholeSentence()

    def edge(self, _: Token) -> Node:
        return tree.SentenceEdge()

    def containing(self, node: Node, keyword: Token, other: Node) -> Node:
        return tree.Containing(node, self._searchable(other, keyword), keyword[0] == "!")

    def meet(self, node: Node, other: Node, low: Token, high: Token) -> Node:
        if not -MAX_GAP <= int(low) <= int(high) <= MAX_GAP:
            raise QuerySyntaxError(
                "Give two offsets from -%(most)s to %(most)s, the smaller first.",
                self._q,
                _at(low),
                most=MAX_GAP,
            )
        both = self._searchable(node, low), self._searchable(other, low)
        return tree.Meet(*both, int(low), int(high))

    def labelled(self, label: Token, test: Test) -> Node:
        if int(label[:-1]) not in self._labels:
            self._labels.append(int(label[:-1]))
        if len(self._labels) > MAX_LABELS:
            raise QuerySyntaxError(
                "A query can have %(most)s labels at most.", self._q, _at(label), most=MAX_LABELS
            )
        return tree.Labelled(test, self._labels.index(int(label[:-1])))

    def comparison(self, first: Token, equals: Token, second: Token) -> tree.LabelComparison:
        return tree.LabelComparison(self._label(first), self._label(second), equals[0] != "!")

    def conditioned(self, node: Node, *conditions: tree.LabelComparison) -> Node:
        return tree.WithConditions(node, conditions)

    def _label(self, written: Token) -> tuple[int, str]:
        label, _, name = written.lower().partition(".")
        if (attribute := _ALIASES.get(name, name)) not in ATTRIBUTES[:-1]:
            at = _at(written) + len(label) + 1
            wanted = ", ".join(ATTRIBUTES[:-1])
            raise QuerySyntaxError("Expected here: %(wanted)s", self._q, at, wanted=wanted)
        if int(label) not in self._labels:
            raise QuerySyntaxError("No token has this label.", self._q, _at(written))
        return self._labels.index(int(label)), attribute

    def _searchable(self, node: Node, beside: Token) -> Node:
        if not _tests_something(node):
            raise QuerySyntaxError(
                "This matches everywhere. Name a word, a lemma or a part of speech.",
                self._q,
                _at(beside),
            )
        return node

    def choice(self, *nodes: Node) -> Node:
        return tree.Alternatives(nodes)

    def row(self, *nodes: Node) -> Node:
        row = tree.TokenSequence(nodes)
        if self._labels and _longest(row) > MAX_LENGTH:
            raise QuerySyntaxError(
                "This is too costly: it could match more than %(most)s tokens.",
                self._q,
                0,
                most=MAX_LENGTH,
            )
        return row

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
        if attribute == "tag":
            self._tags.append(value)
        test: Test = tree.AttributeTest(attribute, value)
        if "==" in equals:  # a bare test of a lemma would be looked up as a headword
            test = tree.AllTests((test,))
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
        case (
            tree.Labelled(inner, _)
            | tree.WithConditions(inner, _)
            | tree.Containing(inner, _, True)
        ):
            return _tests_something(inner)
        case tree.Containing(inner, _, _):
            return inner == tree.WholeSentence() or _tests_something(inner)
    return node not in (tree.AllTests(), tree.SentenceEdge(), tree.WholeSentence())
