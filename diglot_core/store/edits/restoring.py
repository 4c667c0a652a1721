"""Handles edits made after a backup: hidden pairs stay hidden, and other edits are listed."""

import secrets
from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, insert, select

from diglot_core.model.pairs import Pair
from diglot_core.store.edits.log import PAIR_KINDS, Edit, EditKey, EditKind, EditLog, encoded
from diglot_core.store.edits.replay import hidden_texts
from diglot_core.store.edits.rows import NamedPair, Replacement, find_pairs
from diglot_core.store.edits.transfer import hide_copies
from diglot_core.store.schema import edits, pairs, published_pairs

_NOT_REDONE = (
    EditKind.CLOSING,
    EditKind.SETTING,
    EditKind.COPIED,
    EditKind.DROPPED,
    EditKind.OUTDATED,
)
_Hidden = tuple[Edit, NamedPair, list[NamedPair]]


class _Original(Struct, frozen=True):
    kind: EditKind
    value: str | None


class KeptEdits(NamedTuple):
    hidden_pairs: int
    """Pairs that are visible in the backup, and stay hidden."""
    dropped_edits: int


class EditsSinceBackup:
    """Reads the edit log. Create it before the backup is loaded, in the same transaction."""

    def __init__(self, connection: Connection) -> None:
        self._log = EditLog(connection)
        self._history = self._log.of_kinds(*EditKind)
        self._hidden = _hidden_in(self._history)

    def keep(self, *, is_same_corpus: bool) -> KeptEdits:
        """Call it once the backup is loaded. Edits are listed only if it is of the same corpus."""
        restored = self._log.of_kinds(*EditKind)
        known, last = {(edit.time, edit.author) for edit in restored}, self._log.last_number()
        later = [edit for edit in self._history if (edit.time, edit.author) not in known]
        is_related = is_same_corpus or len(later) < len(self._history)
        later = later if is_related else []
        # They keep their numbers where they can, so that an older page undoes no other edit.
        for edit in sorted(later, key=lambda edit: edit.id <= last):
            number = edit.id if edit.id > last else self._log.last_number() + 1
            self._log.connection.execute(insert(edits).values(_dropped_row(edit) | {"id": number}))
        held = {(named.id, named.text_hash) for _, named, _ in _hidden_in(restored)}
        shown = [each for each in self._hidden if (each[1].id, each[1].text_hash) not in held]
        hidden = sum(self._hide(each, is_related=is_related) for each in shown)
        return KeptEdits(hidden, sum(is_worth_redoing(edit) for edit in later))

    def _hide(self, hidden: _Hidden, *, is_related: bool) -> int:
        (edit, _, forms), connection = hidden, self._log.connection
        query = select(pairs.c.id).select_from(published_pairs)
        with_text = query.where(pairs.c.text_hash.in_([form.text_hash for form in forms]))
        found = find_pairs(connection, list(connection.scalars(with_text)))
        ids = {form.id for form in forms}
        own = [row for row in found if row.named.id in ids]
        visible = [row for row in own or found if not row.named.pair.is_hidden]
        hide_copies(self._log, edit.author, visible)
        if is_related and not own:
            for form in forms:
                self._hide_when_added(edit, form)
        return len(visible)

    def _hide_when_added(self, edit: Edit, form: NamedPair) -> None:
        """Logs the hiding of a text that the backup lacks, in case its file is added again."""
        shown = NamedPair(secrets.token_hex(10), Pair(form.pair.sides))
        change = Replacement([shown], [NamedPair(shown.id, replace(shown.pair, is_hidden=True))])
        edit_key = EditKey(EditKind.HIDING, edit.key.topic, shown.id)
        self._log.index(self._log.append(edit.author, edit_key, change), change.pair_keys)


def is_worth_redoing(edit: Edit) -> bool:
    """Whether to list a dropped edit for its author. Hiding and settings need no redoing."""
    if edit.key.kind == EditKind.HIDING:
        return edit.read(Replacement).shows_hidden_text
    return edit.key.kind not in _NOT_REDONE


def original_of(dropped: Edit) -> Edit:
    original = dropped.read(_Original)
    return replace(dropped, key=dropped.key._replace(kind=original.kind), value=original.value)


def _dropped_row(edit: Edit) -> dict[str, object]:
    kind, topic, subject = edit.key
    value = edit.value if kind == EditKind.DROPPED else encoded(_Original(kind, edit.value))
    signed = {"time": edit.time, "author": edit.author, "undoes": edit.undoes}
    return {**signed, "kind": EditKind.DROPPED, "topic": topic, "subject": subject, "value": value}


def _hidden_in(history: list[Edit]) -> list[_Hidden]:
    by_document = defaultdict(list)
    for edit in history:
        if edit.key.kind in PAIR_KINDS:
            by_document[edit.key.topic].append((edit, edit.read(Replacement)))
    return [hidden for its_history in by_document.values() for hidden in hidden_texts(its_history)]
