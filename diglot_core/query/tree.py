"""A query as it was understood, whichever way it was written."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from diglot_core.model.errors import QueryError

MAX_GAP = 20
"""The most that a token can repeat, and the furthest that two words can be near."""
MAX_STARS = 4
"""In one word."""
MAX_PARTS = 5
"""That `&`, `~` and `within` can join."""


class QuerySyntaxError(QueryError):
    def __init__(self, problem: str, query: str, position: int) -> None:
        super().__init__(
            f"{problem} See character {position + 1}: {query[:position]}▶{query[position:]}"
        )
        self.problem, self.query, self.position = problem, query, position


class Value(NamedTuple):
    """What an attribute may be. The alternatives' pieces have anything or nothing between them."""

    alternatives: tuple[tuple[str, ...], ...]
    expression: str | None = None
    """A regular expression that must match too, where the pieces do not say it all."""

    @property
    def literal(self) -> str | None:
        is_one = not self.expression and [len(pieces) for pieces in self.alternatives] == [1]
        return self.alternatives[0][0] if is_one else None


@dataclass(frozen=True)
class AttributeTest:
    attribute: str
    value: Value


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class AllTests:
    """With no tests, any token."""

    tests: tuple["Test", ...] = ()


@dataclass(frozen=True)
class AnyTest:
    tests: tuple["Test", ...]


Test: TypeAlias = AttributeTest | Not | AllTests | AnyTest
"""Of one token."""


@dataclass(frozen=True)
class PlainText:
    """A word or phrase as anyone types it, to be found in any form."""

    text: str


@dataclass(frozen=True)
class TokenSequence:
    nodes: tuple["Node", ...]


@dataclass(frozen=True)
class Alternatives:
    nodes: tuple["Node", ...]


@dataclass(frozen=True)
class Repeat:
    node: "Node"
    least: int
    most: int


Node: TypeAlias = Test | PlainText | TokenSequence | Alternatives | Repeat


class QueryPart(NamedTuple):
    """What is to be found on one side."""

    node: Node
    words: str
    """The letters in it, which tell its side."""
    skips_punctuation: bool = True
    side: str = ""
    distance: int | None = None
    """From the first part, in words."""


class LinkCondition(NamedTuple):
    translations: tuple[Value, ...] | None
    """None for any."""
    is_negated: bool


class ParsedQuery(NamedTuple):
    head: QueryPart
    """What the hits are centred on, and whose translations are listed."""
    others: tuple[QueryPart, ...] = ()
    linked: LinkCondition | None = None

    @property
    def is_plain(self) -> bool:
        return isinstance(self.head.node, PlainText) and not (self.others or self.linked)
