"""The query tree that engines run. Terms arrive folded, so no engine analyses text."""

from collections.abc import Iterable, Iterator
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
    """Pairs with a term that matches these literals, joined by `*`."""

    field: str
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AllOf:
    """Pairs that match every part and no exception. With no parts, all but the exceptions."""

    parts: tuple["Query", ...] = ()
    exceptions: tuple["Query", ...] = ()


Query: TypeAlias = Terms | Phrase | Wildcard | AnyOf | AllOf

MAX_DEPTH = 8
"""For a token pattern. It leaves room for a request's own nesting in Elasticsearch's limit."""
_MAX_WILDCARD_BYTES, _KEPT_LETTERS = 120, 12
"""Tantivy refuses a wildcard whose automaton is large, from about 350 bytes of UTF-8."""


def simplified(query: Query) -> Query:
    """An equivalent query with no needless nesting or repeated parts."""
    match query:
        case AnyOf(parts):
            return _any_of(map(simplified, parts))
        case AllOf(parts, exceptions):
            return _all_of(map(simplified, parts), map(simplified, exceptions))
    return query


def loosened(query: Query, depth: int = MAX_DEPTH) -> Query:
    """The query, widened if necessary to fit both engines' limits on depth and wildcards."""
    match query:
        case Wildcard(field, (first, *rest)) if any(rest):
            if len("".join((first, *rest)).encode()) > _MAX_WILDCARD_BYTES:
                longest = max(rest, key=len)
                return Wildcard(field, (first[:_KEPT_LETTERS], longest[:_KEPT_LETTERS], ""))
        case AnyOf() | AllOf() if depth == 1:
            return _any_of(loosened(leaf) for leaf in _leaves(query))
        case AnyOf(parts):
            return AnyOf(tuple(loosened(part, depth - 1) for part in parts))
        case AllOf(parts):
            return AllOf(tuple(loosened(part, depth - 1) for part in parts))
    return query


def _leaves(query: Query) -> Iterator[Query]:
    """Leaf queries of which every matching pair matches at least one."""
    if isinstance(query, AnyOf) or (isinstance(query, AllOf) and query.parts):
        for part in query.parts:
            yield from _leaves(part)
    else:
        yield query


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
