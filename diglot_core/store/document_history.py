"""The history of documents: who added, described, replaced, removed or recovered each, and when."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, insert, select

from diglot_core.model.details import details_of
from diglot_core.model.pairs import Metadata
from diglot_core.store.schema import document_events

PAGE = 50
_Changes = dict[str, tuple[str, str]]


class DocumentAction(StrEnum):
    ADDED = "added"
    DESCRIBED = "described"
    REPLACED = "replaced"
    REMOVED = "removed"
    RECOVERED = "recovered"
    PURGED = "purged"


class DocumentEvent(NamedTuple):
    id: int
    time: datetime
    author: str
    """Empty for the command line."""
    document_id: str
    action: DocumentAction
    title: str
    changes: _Changes
    """By field: the value before and after."""

    @property
    def signature(self) -> dict[str, str]:
        """Who did it and when, for messages."""
        return {"name": self.author or "diglot", "time": f"{self.time:%Y-%m-%d %H:%M}"}


def utc_now() -> datetime:
    """The time as the store keeps it."""
    return datetime.now(UTC).replace(tzinfo=None)


def record(
    connection: Connection,
    author: str,
    action: DocumentAction,
    documents: Iterable[tuple[str, Metadata, Metadata]],
) -> None:
    """Logs one event for each document, given as its id and its metadata before and after."""
    rows = [
        {"document_id": document_id, "title": after.title, "changes": _changes(before, after)}
        for document_id, before, after in documents
    ]
    if rows:
        shared = {"time": utc_now(), "author": author, "action": action}
        connection.execute(insert(document_events).values(**shared), rows)


def events(connection: Connection, document_id: str = "", before: int = 0) -> list[DocumentEvent]:
    """A page of the history of one document or of all, newest first."""
    query = select(document_events).order_by(document_events.c.id.desc()).limit(PAGE)
    if document_id:
        query = query.where(document_events.c.document_id == document_id)
    if before:
        query = query.where(document_events.c.id < before)
    rows: Iterable[Any] = connection.execute(query)
    return [
        DocumentEvent(
            *(number, time, author, its_id, DocumentAction(action), title),
            changes=msgspec.json.decode(changes, type=_Changes),
        )
        for number, time, author, its_id, action, title, changes in rows
    ]


def _changes(before: Metadata, after: Metadata) -> str:
    old, new = details_of(before), details_of(after)
    changed = {name: (old[name], value) for name, value in new.items() if value != old[name]}
    return msgspec.json.encode(changed).decode()
