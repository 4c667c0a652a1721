"""Readers' reports of bad examples."""

import secrets

from msgspec import Struct

from corpus.editing.history import still_open
from corpus.editing.log import Edit, Kind, Log, Thing, latest
from corpus.editing.rows import find_pair
from corpus.store import Database


class Report(Struct, frozen=True):
    pair: str = ""
    comment: str = ""


def report(database: Database, author: str, pair_id: str, comment: str) -> int:
    with database.writing() as connection:
        thing = Thing(Kind.REPORT, find_pair(connection, pair_id).document, secrets.token_hex(8))
        return Log(connection).append(author, thing, Report(pair_id, comment.strip()))


def open_reports(log: Log) -> list[Edit]:
    return still_open(log, [e for e in latest(log.of_kinds(Kind.REPORT)).values() if e.value])
