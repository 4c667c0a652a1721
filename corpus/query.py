"""What can be asked of a search engine. Terms arrive folded, so no engine analyses anything."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Terms:
    """Pairs with any of these terms. With none, it matches nothing."""

    field: str
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    """Pairs with these terms one after another, in a field that keeps their order."""

    field: str
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Wildcard:
    """Pairs with a term made of these pieces in order, with anything or nothing between them."""

    field: str
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AllOf:
    """With no parts, every pair that the exceptions leave."""

    parts: tuple["Query", ...] = ()
    exceptions: tuple["Query", ...] = ()


Query: TypeAlias = Terms | Phrase | Wildcard | AnyOf | AllOf
