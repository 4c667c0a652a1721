"""The tree that both query syntaxes are parsed into."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from diglot_core.model.errors import QueryError

MAX_GAP = 20
"""The most repeats of a token, and the greatest distance that `~` allows."""
MAX_STARS = 4
"""Wildcards in one word."""
MAX_LABELS = 3
MAX_PARTS = 5
"""The most parts that `&`, `~` and `within` can join."""


class QuerySyntaxError(QueryError):
    def __init__(self, message: str, query: str, position: int, **values: object) -> None:
        self.problem, self.query, self.position = QueryError(message, **values), query, position
        self._wording = message, values
        super().__init__(
            "%(problem)s See character %(number)s: %(query)s",
            problem=self.problem,
            number=position + 1,
            query=f"{query[:position]}▶{query[position:]}",
        )

    def in_query(self, query: str) -> "QuerySyntaxError":
        """The same error, for a longer query that starts with this one."""
        message, values = self._wording
        return QuerySyntaxError(message, query, self.position, **values)


class Value(NamedTuple):
    """The values that an attribute may have. Each alternative is a pattern, split at its stars."""

    alternatives: tuple[tuple[str, ...], ...]
    expression: str | None = None
    """A regular expression that must match too, where the pieces do not say it all."""

    @property
    def has_pieces(self) -> bool:
        """Whether it is made of parts of words."""
        return bool(self.expression) or any(len(pieces) > 1 for pieces in self.alternatives)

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
    """All the tests must pass. With none, any token does."""

    tests: tuple["Test", ...] = ()


@dataclass(frozen=True)
class AnyTest:
    tests: tuple["Test", ...]


@dataclass(frozen=True)
class OfKind:
    """A word, or a kind of punctuation."""

    kinds: tuple[int, ...]


Test: TypeAlias = AttributeTest | OfKind | Not | AllTests | AnyTest
"""A test of one token."""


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


@dataclass(frozen=True)
class SentenceEdge:
    """The place before a sentence's first token, or after its last."""


@dataclass(frozen=True)
class WholeSentence:
    pass


@dataclass(frozen=True)
class Labelled:
    node: "Node"
    slot: int
    """Labels are numbered from 0, in the order in which they come."""


class LabelComparison(NamedTuple):
    first: tuple[int, str]
    """A label's slot, and an attribute."""
    second: tuple[int, str]
    is_equal: bool


@dataclass(frozen=True)
class WithConditions:
    node: "Node"
    conditions: tuple[LabelComparison, ...]


@dataclass(frozen=True)
class Meet:
    """The matches of a node that have the other node from `low` to `high` tokens after them."""

    node: "Node"
    other: "Node"
    low: int
    high: int


@dataclass(frozen=True)
class Containing:
    node: "Node"
    other: "Node"
    is_negated: bool


Node: TypeAlias = (
    Test | PlainText | TokenSequence | Alternatives | Repeat | SentenceEdge | WholeSentence
    | Labelled | WithConditions | Meet | Containing
)  # fmt: skip


class QueryPart(NamedTuple):
    """What is to be found on one side."""

    node: Node
    words: str
    """The words in it, whose script tells which side is meant."""
    is_cql: bool = False
    side: str = ""
    distance: int | None = None
    """The most words that it may be from the first part."""
    way: int = 0
    """-1 if it must stand before the first part, and 1 if after."""
    in_sentence: bool = False
    tags: tuple[Value, ...] = ()
    """The grammar tags that it names."""


class LinkCondition(NamedTuple):
    translations: tuple[Value, ...] | None
    """None stands for any translation."""
    is_negated: bool
    token: Test | None = None
    """A test of the linked word."""
    words: str = ""


class ParsedQuery(NamedTuple):
    head: QueryPart
    """What the hits are centred on, and whose translations are listed."""
    others: tuple[QueryPart, ...] = ()
    linked: LinkCondition | None = None

    @property
    def is_plain(self) -> bool:
        return isinstance(self.head.node, PlainText) and not (self.others or self.linked)
