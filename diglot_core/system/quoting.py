"""Keeps a visitor to excerpts of the documents that are not open.

The portal sets `quotations` for a visitor's request, and limits how many pairs gather in it.
For members and on the command line it is None, and these calls restrict nothing.
"""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Protocol

from diglot_core.model.errors import ForbiddenError
from diglot_core.model.pairs import Access, Document

MOST_AROUND = 2
"""Pairs on each side of a hit."""
MOST_AT_ONCE = 100
"""Pairs in one export, or in one list of long matches."""


class ExcerptsOnlyError(ForbiddenError):
    def __init__(self, document: Document) -> None:
        super().__init__(
            "Visitors get only excerpts of “%(title)s”.", title=document.metadata.title
        )
        self.document = document


class PairOfDocument(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def document(self) -> Document: ...


@dataclass
class Quotations:
    """The pairs of restricted documents that one reply shows."""

    documents: dict[str, Document] = field(default_factory=dict)
    """By the pair's id."""
    in_bulk: bool = False
    """Whether the reply is an export or has running text, unlike a plain lookup."""


quotations: ContextVar[Quotations | None] = ContextVar("quotations", default=None)


def is_visitor() -> bool:
    return quotations.get() is not None


def is_restricted(document: Document) -> bool:
    return is_visitor() and document.access != Access.OPEN


def check_readable(document: Document) -> None:
    """Call it before showing more of a document than excerpts."""
    if is_restricted(document):
        raise ExcerptsOnlyError(document)


def quote(pairs: Iterable[PairOfDocument], *, in_bulk: bool = False) -> None:
    """Call it for all pairs whose text goes into a reply."""
    if current := quotations.get():
        restricted = {each.id: each.document for each in pairs if is_restricted(each.document)}
        current.documents |= restricted
        current.in_bulk |= in_bulk and bool(restricted)
