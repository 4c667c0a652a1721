"""Looking back: what was done, how to undo it, and what has lost its text."""

from typing import Any, NamedTuple

import msgspec

from corpus.corpus import Corpus
from corpus.editing.accounts import Account
from corpus.editing.curation import Curation
from corpus.editing.log import ENTRY_KINDS, PAIR_KINDS, Edit, Kind, Log, Thing, latest
from corpus.editing.pairs import PairEditor
from corpus.editing.roles import AccountRole
from corpus.editing.rows import Piece, Replacement
from corpus.errors import ConflictError, ForbiddenError
from corpus.store import Store
from corpus.store.schema import edits

PAGE = 50


class Record(NamedTuple):
    """An edit as it is shown."""

    edit: Edit
    fields: dict[str, Any]
    replacement: Replacement | None


def record_of(edit: Edit) -> Record:
    if edit.thing.kind in PAIR_KINDS:
        return Record(edit, {}, edit.read(Replacement))
    return Record(edit, edit.read(dict[str, Any]), None)


def history(log: Log, viewer: str, before: int = 0, **equal: str) -> list[Record]:
    """A page, newest first. Another's score is kept back while it waits for a second."""
    conditions = [edits.c[name] == value for name, value in equal.items() if value]
    page = log.newest(PAGE, *conditions, *([edits.c.id < before] if before else []))
    return [
        Record(edit, {"is_sealed": True}, None)
        if _is_sealed(log, edit, viewer)
        else record_of(edit)
        for edit in page
    ]


def undo(corpus: Corpus, editor: Account, number: int) -> int:
    """By a new edit, and only while the thing is as that edit left it."""
    with corpus.store.database.reading() as connection:
        edit = Log(connection).get(number)
    if edit.author != editor.name and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Only a reviewer can undo another editor's work.")
    if edit.thing.kind in PAIR_KINDS:
        return PairEditor(corpus, editor.name).undo(edit)
    with corpus.store.database.writing() as connection:
        log = Log(connection)
        versions = log.history(edit.thing)
        if versions[-1].value != edit.value:
            raise ConflictError(f"{versions[-1].author} has changed this since. Undo that first.")
        earlier = [each.value for each in versions if each.id < number]
        value = msgspec.Raw(earlier[-1]) if earlier and earlier[-1] else None
        return log.append(editor.name, edit.thing, value, undoes=number)


def stranded(log: Log, store: Store) -> list[Edit]:
    """Work that is not in force because its text has changed or gone. Newest first."""
    left: dict[str, tuple[Edit, Piece]] = {}
    linkings: dict[str, Edit] = {}
    made = [*log.of_kinds(Kind.SENTENCES, Kind.HIDING), *log.linkings()]
    for edit in _standing(sorted(made, key=lambda edit: edit.id)):
        if edit.thing.kind == Kind.LINKS:
            left.pop(edit.thing.subject, None)
            linkings[edit.thing.subject] = edit
            continue
        done = edit.read(Replacement)
        for piece in done.before:
            left.pop(piece.id, None)
        left |= {piece.id: (edit, piece) for piece in done.after}
    pins = [pin for pin in latest(log.of_kinds(Kind.PIN)).values() if pin.value]
    ids = {*left, *linkings, *(pin.thing.subject for pin in pins)}
    now = {sealed.id: sealed for sealed in store.sealed(list(ids))}
    texts = {key: Piece(key, now[key].opened().pair).texts for key in left.keys() & now}
    lost = [
        *(e for key, (e, piece) in left.items() if texts.get(key) != piece.texts),
        *(e for key, e in linkings.items() if key not in now or now[key].links_edit != e.id),
        *(pin for pin in pins if pin.thing.subject not in now),
    ]
    return still_open(log, sorted(set(lost), key=lambda edit: -edit.id))


def close(corpus: Corpus, author: str, number: int) -> int:
    """Take a report, or work whose text has changed, off the list. It stays in the history."""
    with corpus.store.database.writing() as connection:
        log = Log(connection)
        thing = Thing(Kind.CLOSING, log.get(number).thing.topic, str(number))
        return log.append(author, thing, {"closed": number})


def still_open(log: Log, listed: list[Edit]) -> list[Edit]:
    closings = latest(log.of_kinds(Kind.CLOSING))
    closed = {thing.subject for thing, closing in closings.items() if closing.value}
    return [edit for edit in listed if str(edit.id) not in closed]


def _standing(history: list[Edit]) -> list[Edit]:
    """Less the undoings and what they undid."""
    undone: set[int] = set()
    for edit in reversed(history):
        if edit.undoes and edit.id not in undone:
            undone.add(edit.undoes)
    return [edit for edit in history if not edit.undoes and edit.id not in undone]


def _is_sealed(log: Log, edit: Edit, viewer: str) -> bool:
    if edit.thing.kind != Kind.SCORE or edit.author == viewer:
        return False
    curation = Curation(log.of_kinds(*ENTRY_KINDS, topic=edit.thing.topic))
    key = edit.thing.subject.partition(" ")[2]
    return key not in curation.rulings and not curation.is_disputed(key)
