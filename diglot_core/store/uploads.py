"""Uploads, which are also the worker's queue.

A job's row stays until it is done, and whoever runs it holds a lock that the operating system or
PostgreSQL frees if that process dies. Any worker then takes the job up again.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, tuple_, update

from diglot_core.model.errors import NotFoundError
from diglot_core.model.uploads import FINAL_STATES, Upload, UploadState
from diglot_core.store import unpublished
from diglot_core.store.database import Database
from diglot_core.store.document_history import utc_now
from diglot_core.store.schema import imports, upload_chunks, uploads

WORKER_LOCK = "worker"
"""A running worker holds it, so that pages can tell whether there is one."""
_CHUNKS_AT_ONCE = 20
_TIME_TO_ARRIVE = timedelta(days=1)


def create(connection: Connection, upload: Upload) -> None:
    connection.execute(insert(uploads).values(id=upload.id, created=upload.created, **_row(upload)))


def save(connection: Connection, upload: Upload) -> None:
    connection.execute(update(uploads).where(uploads.c.id == upload.id).values(**_row(upload)))


def read(connection: Connection, upload_id: str) -> Upload:
    for upload in _select(connection, uploads.c.id == upload_id):
        return upload
    raise NotFoundError("There is no such upload. Add the files again.")


def unfinished(connection: Connection) -> list[Upload]:
    """Oldest first."""
    return _select(connection, uploads.c.state.not_in(FINAL_STATES))


def queued(database: Database, *states: UploadState) -> list[Upload]:
    """The jobs of these kinds that wait or are running, oldest first."""
    with database.reading() as connection:
        return [each for each in _select(connection, uploads.c.state.in_(states)) if each.is_queued]


def discard_drafts(connection: Connection, upload: Upload) -> None:
    unpublished.discard(connection, imports.c.document_id == upload.owner_key)


def delete_spent_files(database: Database) -> None:
    """Deletes the files of uploads that have ended, in small transactions so that writers go on."""
    key = tuple_(*upload_chunks.primary_key)
    live = select(uploads.c.id).where(uploads.c.state.not_in(FINAL_STATES))
    spent = select(*upload_chunks.primary_key).where(upload_chunks.c.upload_id.not_in(live))
    with database.reading() as connection:
        keys = [tuple(row) for row in connection.execute(spent)]
    for start in range(0, len(keys), _CHUNKS_AT_ONCE):
        with database.writing() as connection:
            batch = keys[start : start + _CHUNKS_AT_ONCE]
            connection.execute(delete(upload_chunks).where(key.in_(batch)))


def forget_old(database: Database) -> None:
    """Deletes uploads that ended long ago, and those whose files never all arrived."""
    state, now = uploads.c.state, utc_now()
    is_old = or_(
        state.in_(FINAL_STATES) & (uploads.c.created < now - unpublished.KEPT_FOR),
        (state == UploadState.RECEIVING) & (uploads.c.created < now - _TIME_TO_ARRIVE),
    )
    with database.reading() as connection:
        has_any = connection.execute(select(uploads.c.id).where(is_old)).first()
    if has_any:
        with database.writing() as connection:
            connection.execute(delete(uploads).where(is_old))
    delete_spent_files(database)


@contextmanager
def trying_lock(database: Database, name: str) -> Iterator[bool]:
    """Holds the lock if it is free, and yields whether it was."""
    with ExitStack() as held:
        try:
            held.enter_context(database.lock(name, wait=False))
            is_ours = True
        except TimeoutError:
            is_ours = False
        yield is_ours


def has_worker(database: Database) -> bool:
    try:
        with trying_lock(database, WORKER_LOCK) as is_free:
            return not is_free
    except OSError:  # a read-only folder
        return False


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[Upload]:
    query = select(uploads.c.contents).where(condition).order_by(uploads.c.created)
    return [msgspec.json.decode(each, type=Upload) for each in connection.scalars(query)]


def _row(upload: Upload) -> dict[str, str]:
    return {"state": upload.state, "contents": msgspec.json.encode(upload).decode()}
