"""The query tree that engines run. Terms arrive folded, so no engine analyses text."""

from collections.abc import Iterable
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
class Prefix:
    """Pairs with a term that starts so."""

    field: str
    start: str


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AllOf:
    """Pairs that match every part and no exception. With no parts, all but the exceptions."""

    parts: tuple["Query", ...] = ()
    exceptions: tuple["Query", ...] = ()


Query: TypeAlias = Terms | Phrase | Prefix | AnyOf | AllOf


def simplified(query: Query) -> Query:
    """An equivalent query with no needless nesting or repeated parts."""
    match query:
        case AnyOf(parts):
            return _any_of(map(simplified, parts))
        case AllOf(parts, exceptions):
            return _all_of(map(simplified, parts), map(simplified, exceptions))
    return query


def _any_of(parts: Iterable[Query]) -> Query:
    terms: dict[str, list[str]] = {}
    others: dict[Query, None] = {}
    for part in parts:
        for each in part.parts if isinstance(part, AnyOf) else (part,):
            if isinstance(each, Terms):
                terms.setdefault(each.field, []).extend(each.terms)
            else:
                others[each] = None
    if AllOf() in others:
        return AllOf()
    joined = *(Terms(field, tuple(dict.fromkeys(own))) for field, own in terms.items()), *others
    return joined[0] if len(joined) == 1 else AnyOf(joined)


def _all_of(parts: Iterable[Query], exceptions: Iterable[Query]) -> Query:
    required: dict[Query, None] = {}
    excluded = dict.fromkeys(exceptions)
    for part in parts:
        inner = part if isinstance(part, AllOf) else AllOf((part,))
        required |= dict.fromkeys(inner.parts)
        excluded |= dict.fromkeys(inner.exceptions)
    if len(required) == 1 and not excluded:
        return next(iter(required))
    return AllOf(tuple(required), tuple(excluded))
