"""The append-only log of edits. The latest edit of a key is its current state."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, case, func, insert, null, select

from diglot_core.model.errors import NotFoundError
from diglot_core.store.schema import edited_pairs, edits

T = TypeVar("T")
_LAST = select(func.max(edits.c.id))


class EditKind(StrEnum):
    VERDICT = "verdict"
    SPELLING = "spelling"
    NOTE = "note"
    PIN = "pin"
    SCORE = "score"
    LINKS = "links"
    SENTENCES = "sentences"
    HIDING = "hiding"
    COPIED = "carried"
    """An edit of the same text in another document, copied to this one."""
    REVIEW = "review"
    REPORT = "report"
    CLOSING = "closing"
    SETTING = "setting"
    DROPPED = "dropped"
    """An edit that a restore cancelled, kept so that its author can redo it."""
    OUTDATED = "outdated"
    """Names an edit of a headword or translation that a realignment left without examples."""


ENTRY_KINDS = EditKind.VERDICT, EditKind.SPELLING, EditKind.NOTE, EditKind.PIN, EditKind.SCORE
"""Their topic is a headword."""
PAIR_KINDS = EditKind.LINKS, EditKind.SENTENCES, EditKind.HIDING, EditKind.COPIED
"""Their topic is a document's id, and their value a Replacement."""


class EditKey(NamedTuple):
    """What an edit changes. A later edit with the same key supersedes it."""

    kind: EditKind
    topic: str
    subject: str


class Edit(msgspec.Struct, frozen=True):
    id: int
    time: datetime
    """In UTC."""
    author: str
    """Empty for a visitor, or for the command line."""
    key: EditKey
    value: str | None
    """JSON, or None if the edit clears the value."""
    undoes: int | None

    def read(self, shape: type[T]) -> T:
        return msgspec.json.decode(self.value or "{}", type=shape)

    @property
    def signature(self) -> dict[str, str]:
        """Who made it and when, for messages."""
        return {"name": self.author or "diglot", "time": f"{self.time:%Y-%m-%d %H:%M}"}


class EditLog:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def last_number(self) -> int:
        return self.connection.scalar(_LAST) or 0

    def get(self, number: int) -> Edit:
        for edit in self._read(select(edits).where(edits.c.id == number)):
            return edit
        raise NotFoundError("There is no edit number %(number)s.", number=number)

    def of_kinds(self, *kinds: EditKind, after: int = 0, **equal: str) -> list[Edit]:
        """The edits of these kinds, oldest first."""
        query = select(edits).where(edits.c.kind.in_(kinds), edits.c.id > after)
        return self._read(query.filter_by(**equal).order_by(edits.c.id))

    def outlines(self, *kinds: EditKind) -> list[Edit]:
        """Like `of_kinds`, but faster: it omits the large values of link edits."""
        value = case((edits.c.kind == EditKind.LINKS, null()), else_=edits.c.value)
        columns = (value if each is edits.c.value else each for each in edits.c)
        return self._read(select(*columns).where(edits.c.kind.in_(kinds)).order_by(edits.c.id))

    def of_pairs(self, ids: Sequence[str], *, after: int = 0) -> list[Edit]:
        """The edits that changed any of these pairs, oldest first."""
        query = select(edits).where(naming(ids), edits.c.kind.in_(PAIR_KINDS), edits.c.id > after)
        return self._read(query.order_by(edits.c.id))

    def newest(self, most: int, *conditions: ColumnElement[bool]) -> list[Edit]:
        return self._read(select(edits).where(*conditions).order_by(edits.c.id.desc()).limit(most))

    def history(self, edit_key: EditKey) -> list[Edit]:
        return self.of_kinds(edit_key.kind, topic=edit_key.topic, subject=edit_key.subject)

    def current(self, edit_key: EditKey) -> Edit | None:
        return latest(self.history(edit_key)).get(edit_key)

    def append(
        self, author: str, edit_key: EditKey, value: object, undoes: int | None = None
    ) -> int:
        number = self.last_number() + 1  # writers take turns
        row = {
            "id": number,
            "time": datetime.now(UTC).replace(tzinfo=None),
            "author": author,
            "value": encoded(value),
            "undoes": undoes,
        }
        self.connection.execute(insert(edits).values(**row, **edit_key._asdict()))
        return number

    def index(self, number: int, pair_keys: Iterable[tuple[str, str]]) -> None:
        """Records the pairs that an edit is about, each as its id and the hash of its text."""
        rows = [{"pair_id": pair_id, "text_hash": text} for pair_id, text in set(pair_keys)]
        if rows:
            self.connection.execute(insert(edited_pairs).values(edit_id=number), rows)

    def _read(self, query: Select[Any]) -> list[Edit]:
        rows: Iterable[Any] = self.connection.execute(query).all()
        return [
            Edit(number, time, author, EditKey(EditKind(kind), topic, subject), value, undoes)
            for number, time, author, kind, topic, subject, value, undoes in rows
        ]


def encoded(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def naming(ids: Sequence[str]) -> ColumnElement[bool]:
    """The condition that an edit is about one of these pairs."""
    return edits.c.id.in_(select(edited_pairs.c.edit_id).where(edited_pairs.c.pair_id.in_(ids)))


def latest(history: Iterable[Edit]) -> dict[EditKey, Edit]:
    return {edit.key: edit for edit in history}


def in_force(history: Sequence[Edit]) -> list[Edit]:
    """Leaves out each undo together with what it undid, if both are in this history."""
    numbers, cancelled = {edit.id for edit in history}, set()
    for edit in reversed(history):
        if edit.id not in cancelled and edit.undoes in numbers:
            cancelled |= {edit.id, edit.undoes}
    return [edit for edit in history if edit.id not in cancelled]
