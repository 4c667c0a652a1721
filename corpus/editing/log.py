"""The log of edits. Rows are only ever added, and a thing's state is its latest edit."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, func, insert, null, select

from corpus.errors import ConflictError, NotFoundError
from corpus.store.schema import edits

T = TypeVar("T")
_LAST = select(func.max(edits.c.id))


class Kind(StrEnum):
    VERDICT = "verdict"
    NOTE = "note"
    PIN = "pin"
    SCORE = "score"
    LINKS = "links"
    SENTENCES = "sentences"
    HIDING = "hiding"
    REVIEW = "review"
    REPORT = "report"
    CLOSING = "closing"


ENTRY_KINDS = Kind.VERDICT, Kind.NOTE, Kind.PIN, Kind.SCORE
"""Their topic is a headword. That of the others is a document's id."""
PAIR_KINDS = Kind.LINKS, Kind.SENTENCES, Kind.HIDING
"""Their value is a Replacement."""


class Thing(NamedTuple):
    """What an edit is about."""

    kind: Kind
    topic: str
    subject: str


class Edit(msgspec.Struct, frozen=True):
    id: int
    time: datetime
    """In UTC."""
    author: str
    """Empty for a visitor."""
    thing: Thing
    value: str | None
    """JSON, or None if the edit clears the thing."""
    undoes: int | None

    def read(self, shape: type[T]) -> T:
        return msgspec.json.decode(self.value or "{}", type=shape)


class Log:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def last_number(self) -> int:
        return self.connection.scalar(_LAST) or 0

    def get(self, number: int) -> Edit:
        for edit in self._read(select(edits).where(edits.c.id == number)):
            return edit
        raise NotFoundError(f"There is no edit number {number}.")

    def of_kinds(self, *kinds: Kind, after: int = 0, **equal: str) -> list[Edit]:
        """Oldest first."""
        query = select(edits).where(edits.c.kind.in_(kinds), edits.c.id > after)
        return self._read(query.filter_by(**equal).order_by(edits.c.id))

    def linkings(self) -> list[Edit]:
        """All edits of links, oldest first, less their values: each holds a pair twice over."""
        columns = (null().label("value") if each is edits.c.value else each for each in edits.c)
        return self._read(select(*columns).where(edits.c.kind == Kind.LINKS).order_by(edits.c.id))

    def newest(self, most: int, *conditions: ColumnElement[bool]) -> list[Edit]:
        return self._read(select(edits).where(*conditions).order_by(edits.c.id.desc()).limit(most))

    def history(self, thing: Thing) -> list[Edit]:
        return self.of_kinds(thing.kind, topic=thing.topic, subject=thing.subject)

    def current(self, thing: Thing) -> Edit | None:
        return latest(self.history(thing)).get(thing)

    def append(self, author: str, thing: Thing, value: object, undoes: int | None = None) -> int:
        number = self.last_number() + 1  # writers take turns
        row = {
            "id": number,
            "time": datetime.now(UTC).replace(tzinfo=None),
            "author": author,
            "value": None if value is None else msgspec.json.encode(value).decode(),
            "undoes": undoes,
        }
        self.connection.execute(insert(edits).values(**row, **thing._asdict()))
        return number

    def change(self, author: str, thing: Thing, value: object, seen: int) -> int:
        """Append, unless the thing has changed since the edit that its author saw."""
        current = self.current(thing)
        if current and current.id != seen:
            raise conflict(current, str(current.id), _in_brief(current))
        return self.append(author, thing, value)

    def _read(self, query: Select[Any]) -> list[Edit]:
        rows: Iterable[Any] = self.connection.execute(query).all()
        return [
            Edit(number, time, author, Thing(Kind(kind), topic, subject), value, undoes)
            for number, time, author, kind, topic, subject, value, undoes in rows
        ]


def latest(history: Iterable[Edit]) -> dict[Thing, Edit]:
    return {edit.thing: edit for edit in history}


def conflict(cause: Edit | None, version: str, now: str) -> ConflictError:
    who = f"{cause.author} changed this at {cause.time:%Y-%m-%d %H:%M} UTC" if cause else ""
    return ConflictError(f"{who or 'This has changed'}. It is now: {now}", version)


def _in_brief(edit: Edit) -> str:
    fields = edit.read(dict[str, object])
    return "; ".join(f"{name}: {value}" for name, value in fields.items()) or "cleared"
