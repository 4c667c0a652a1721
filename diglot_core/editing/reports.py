"""Readers' reports of bad examples."""

import secrets

from msgspec import Struct

from diglot_core.editing.history import still_open
from diglot_core.store import Database
from diglot_core.store.edits.log import Edit, EditKey, EditKind, EditLog, latest
from diglot_core.store.edits.rows import find_pair


class ReaderReport(Struct, frozen=True):
    pair: str = ""
    comment: str = ""


def report(database: Database, author: str, pair_id: str, comment: str) -> int:
    with database.writing() as connection:
        edit_key = EditKey(
            EditKind.REPORT, find_pair(connection, pair_id).document, secrets.token_hex(8)
        )
        return EditLog(connection).append(author, edit_key, ReaderReport(pair_id, comment.strip()))


def open_reports(log: EditLog) -> list[Edit]:
    return still_open(log, [e for e in latest(log.of_kinds(EditKind.REPORT)).values() if e.value])
