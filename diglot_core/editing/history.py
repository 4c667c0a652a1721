"""The history of edits, and undoing them."""

from typing import Any, NamedTuple

import msgspec

from diglot_core.corpus import Corpus
from diglot_core.editing.entries import entry_edits_in, refuse_if_disputed
from diglot_core.editing.pairs import PairEditor, refuse_if_built_on
from diglot_core.model.errors import ForbiddenError, InputError
from diglot_core.model.roles import AccountRole
from diglot_core.model.saved import Effect, Saved, unchanged
from diglot_core.store.accounts import Account
from diglot_core.store.edits.entries import Review, Status
from diglot_core.store.edits.log import (
    PAIR_KINDS,
    Edit,
    EditKey,
    EditKind,
    EditLog,
    in_force,
    latest,
    naming,
)
from diglot_core.store.edits.restoring import original_of
from diglot_core.store.edits.rows import Replacement
from diglot_core.store.schema import edits

PAGE = 50


class HistoryItem(NamedTuple):
    """An edit as it is shown."""

    edit: Edit
    fields: dict[str, Any]
    replacement: Replacement | None
    is_dropped: bool = False
    """A restore took it out of force."""


def history_item(edit: Edit) -> HistoryItem:
    if edit.key.kind == EditKind.DROPPED:
        return history_item(original_of(edit))._replace(is_dropped=True)
    if edit.key.kind in PAIR_KINDS:
        return HistoryItem(edit, {}, edit.read(Replacement))
    return HistoryItem(edit, edit.read(dict[str, Any]), None)


def history(
    log: EditLog, viewer: str, before: int = 0, pair: str = "", **equal: str
) -> list[HistoryItem]:
    """A page of edits, newest first. Another editor's score is withheld until a second is given."""
    conditions = [edits.c[name] == value for name, value in equal.items() if value]
    conditions += [edits.c.id < before] if before else []
    conditions += [naming([pair])] if pair else []
    return [
        HistoryItem(edit, {"is_sealed": True}, None)
        if _is_sealed(log, edit, viewer)
        else history_item(edit)
        for edit in log.newest(PAGE, *conditions)
    ]


def undo(corpus: Corpus, editor: Account, number: int) -> Saved:
    """Undoes an edit by adding another. Refused while a later edit of the same thing stands."""
    with corpus.store.database.reading() as connection:
        edit = EditLog(connection).get(number)
    if edit.key.kind == EditKind.DROPPED:
        raise InputError("A restore has taken this edit out of force already.")
    if edit.key.kind == EditKind.SETTING:
        raise InputError("An admin changes settings on the page of accounts.")
    if edit.author != editor.name and not editor.has_role(AccountRole.REVIEWER):
        raise ForbiddenError("Only a reviewer can undo another editor's work.")
    if edit.key.kind in PAIR_KINDS:
        return PairEditor(corpus, editor.name).undo(edit)
    with corpus.store.database.writing() as connection:
        log = EditLog(connection)
        versions = log.history(edit.key)
        refuse_if_built_on(edit, in_force([each for each in versions if each.id > number]))
        _refuse_if_scored(log, edit, editor)
        earlier = [each.value for each in versions if each.id < number]
        value = msgspec.Raw(earlier[-1]) if earlier and earlier[-1] else None
        is_review = edit.key.kind == EditKind.REVIEW and edit.read(Review).status != Status.WAITING
        effects = (Effect.REVIEW_REOPENED,) if is_review and not value else ()
        return Saved(log.append(editor.name, edit.key, value, undoes=number), effects=effects)


def close(corpus: Corpus, author: str, number: int) -> Saved:
    """Takes a report, or orphaned work, off the editors' list. It stays in the history."""
    with corpus.store.database.writing() as connection:
        log = EditLog(connection)
        edit_key = EditKey(EditKind.CLOSING, log.get(number).key.topic, str(number))
        if (last := log.current(edit_key)) and last.value:
            return unchanged(last.id)
        return Saved(log.append(author, edit_key, {"closed": number}))


def still_open(log: EditLog, listed: list[Edit]) -> list[Edit]:
    closings = latest(log.of_kinds(EditKind.CLOSING))
    closed = {edit_key.subject for edit_key, closing in closings.items() if closing.value}
    return [edit for edit in listed if str(edit.id) not in closed]


def _refuse_if_scored(log: EditLog, edit: Edit, editor: Account) -> None:
    kind, topic, subject = edit.key
    if kind == EditKind.VERDICT:
        refuse_if_disputed(entry_edits_in(log, topic), subject, editor)
    if kind == EditKind.SCORE and len(entry_edits_in(log, topic).scores.get(_scored(edit), ())) > 1:
        raise ForbiddenError(
            "Two editors have scored this, so both scores stand. A verdict overrules them."
        )


def _scored(edit: Edit) -> str:
    return edit.key.subject.partition(" ")[2]


def _is_sealed(log: EditLog, edit: Edit, viewer: str) -> bool:
    if edit.key.kind != EditKind.SCORE or edit.author == viewer:
        return False
    curation, key = entry_edits_in(log, edit.key.topic), _scored(edit)
    return key not in curation.rulings and not curation.is_disputed(key)
