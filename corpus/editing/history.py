"""Looking back: what was done, and how to undo it."""

from typing import Any, NamedTuple

import msgspec

from corpus.corpus import Corpus
from corpus.editing.accounts import Account
from corpus.editing.curation import Review, Status
from corpus.editing.entries import curation_in, refuse_if_disputed
from corpus.editing.log import PAIR_KINDS, Edit, Kind, Log, Thing, in_force, latest, naming
from corpus.editing.pairs import PairEditor, refuse_if_built_on
from corpus.editing.restoring import original_of
from corpus.editing.roles import AccountRole
from corpus.editing.rows import Replacement
from corpus.editing.saved import Effect, Saved, unchanged
from corpus.errors import ForbiddenError, InputError
from corpus.store.schema import edits

PAGE = 50


class Record(NamedTuple):
    """An edit as it is shown."""

    edit: Edit
    fields: dict[str, Any]
    replacement: Replacement | None
    is_dropped: bool = False
    """A restore took it out of force."""


def record_of(edit: Edit) -> Record:
    if edit.thing.kind == Kind.DROPPED:
        return record_of(original_of(edit))._replace(is_dropped=True)
    if edit.thing.kind in PAIR_KINDS:
        return Record(edit, {}, edit.read(Replacement))
    return Record(edit, edit.read(dict[str, Any]), None)


def history(log: Log, viewer: str, before: int = 0, pair: str = "", **equal: str) -> list[Record]:
    """A page, newest first. Another's score is kept back while it waits for a second."""
    conditions = [edits.c[name] == value for name, value in equal.items() if value]
    conditions += [edits.c.id < before] if before else []
    conditions += [naming([pair])] if pair else []
    return [
        Record(edit, {"is_sealed": True}, None)
        if _is_sealed(log, edit, viewer)
        else record_of(edit)
        for edit in log.newest(PAGE, *conditions)
    ]


def undo(corpus: Corpus, editor: Account, number: int) -> Saved:
    """By a new edit, and only while no later edit of the same thing stands."""
    with corpus.store.database.reading() as connection:
        edit = Log(connection).get(number)
    if edit.thing.kind == Kind.DROPPED:
        raise InputError("A restore has taken this edit out of force already.")
    if edit.thing.kind == Kind.SETTING:
        raise InputError("An admin changes settings on the page of accounts.")
    if edit.author != editor.name and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Only a reviewer can undo another editor's work.")
    if edit.thing.kind in PAIR_KINDS:
        return PairEditor(corpus, editor.name).undo(edit)
    with corpus.store.database.writing() as connection:
        log = Log(connection)
        versions = log.history(edit.thing)
        refuse_if_built_on(edit, in_force([each for each in versions if each.id > number]))
        _refuse_if_scored(log, edit, editor)
        earlier = [each.value for each in versions if each.id < number]
        value = msgspec.Raw(earlier[-1]) if earlier and earlier[-1] else None
        is_review = edit.thing.kind == Kind.REVIEW and edit.read(Review).status != Status.WAITING
        effects = (Effect.REVIEW_REOPENED,) if is_review and not value else ()
        return Saved(log.append(editor.name, edit.thing, value, undoes=number), effects=effects)


def close(corpus: Corpus, author: str, number: int) -> Saved:
    """Take a report, or work that is out of force, off the list. It stays in the history."""
    with corpus.store.database.writing() as connection:
        log = Log(connection)
        thing = Thing(Kind.CLOSING, log.get(number).thing.topic, str(number))
        if (last := log.current(thing)) and last.value:
            return unchanged(last.id)
        return Saved(log.append(author, thing, {"closed": number}))


def still_open(log: Log, listed: list[Edit]) -> list[Edit]:
    closings = latest(log.of_kinds(Kind.CLOSING))
    closed = {thing.subject for thing, closing in closings.items() if closing.value}
    return [edit for edit in listed if str(edit.id) not in closed]


def _refuse_if_scored(log: Log, edit: Edit, editor: Account) -> None:
    kind, topic, subject = edit.thing
    if kind == Kind.VERDICT:
        refuse_if_disputed(curation_in(log, topic), subject, editor)
    if kind == Kind.SCORE and len(curation_in(log, topic).scores.get(_scored(edit), ())) > 1:
        raise ForbiddenError(
            "Two editors have scored this, so both scores stand. A verdict overrules them."
        )


def _scored(edit: Edit) -> str:
    return edit.thing.subject.partition(" ")[2]


def _is_sealed(log: Log, edit: Edit, viewer: str) -> bool:
    if edit.thing.kind != Kind.SCORE or edit.author == viewer:
        return False
    curation, key = curation_in(log, edit.thing.topic), _scored(edit)
    return key not in curation.rulings and not curation.is_disputed(key)
