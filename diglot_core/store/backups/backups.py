"""Backs the whole store up to one file, and restores it to either database."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, select

from diglot_core.model.errors import InputError
from diglot_core.model.progress import Advance, Progress, silent
from diglot_core.model.settings import Settings
from diglot_core.store import schema
from diglot_core.store.backups import archive
from diglot_core.store.backups.access import keep_access, read_access
from diglot_core.store.backups.differences import Restored, compare, read_inventory
from diglot_core.store.database import REVISION, Database
from diglot_core.store.edits.restoring import EditsSinceBackup
from diglot_core.store.lineage import Lineage
from diglot_core.store.outputs import check_output
from diglot_core.store.queries import write_settings
from diglot_core.store.trained_model import TrainedModel
from diglot_core.system.files import OWNER_ONLY, make_private_folder, whole_file

_BATCH_SIZE, _CHUNKS_AT_ONCE = 1000, 10
_Source = Callable[[Table], Iterable[list[dict[str, Any]]]]


class Backups:
    def __init__(self, settings: Settings, database: Database, progress: Progress = silent) -> None:
        self._settings, self._database, self._progress = settings, database, progress
        self._model = TrainedModel(settings, database)

    def write(self, path: Path, *, overwrite: bool = False) -> None:
        """Backs up one snapshot of the store, while edits and imports go on."""
        if self._is_empty():  # a mistyped folder must not cost the last good backup
            raise InputError("The corpus is empty, so there is nothing to back up.")
        check_output(self._settings, path, lambda: self._refusal(path), force=overwrite)
        with (
            whole_file(path, OWNER_ONLY) as file,
            self._database.reading() as connection,
            archive.writing(file, int(REVISION)) as writer,
        ):
            sizes = schema.imports.c.pairs + schema.imports.c.unpaired
            total = connection.scalar(select(func.sum(sizes))) or 0
            with self._progress("Backing up", int(total), "pairs") as advance:
                for table in _tables():
                    counted = advance if table is schema.pairs else lambda _: None
                    writer.add_table(table, _read(connection, table, counted))
            if model := self._model.read(connection):
                writer.add_model(model)

    def restore(self, path: Path, *, overwrite: bool = False) -> Restored:
        """Restores a backup in one transaction. Revoked access stays revoked."""
        if not overwrite and not self._is_empty():
            raise InputError(
                "There is a corpus here already. Restore to another folder or database, "
                "or add --force to replace its documents and edits."
            )
        with (
            archive.reading(path, int(REVISION)) as reader,
            self._upgraded(reader) as source,
            self._database.writing() as connection,
            self._progress("Restoring", reader.manifest.tables["pairs"].rows, "pairs") as advance,
        ):
            lineage = Lineage.read(connection)
            last_change, access = _last_change(connection), read_access(connection)
            before = read_inventory(connection, self._model.read(connection))
            later_edits = EditsSinceBackup(connection)
            for table in reversed(_tables()):
                connection.execute(delete(table))
            for table in _tables():
                for batch in source(table):
                    connection.execute(insert(table), batch)
                    advance(len(batch) if table is schema.pairs else 0)
            access_changes = keep_access(connection, access)
            backups_lineage = Lineage.read(connection)
            _invalidate_copies(connection, lineage.restored_from(backups_lineage), last_change)
            self._database.backend.after_loading(connection, _tables())
            kept = later_edits.keep(
                is_same_corpus=backups_lineage.id in (lineage.id, *lineage.ancestors)
            )
            after = read_inventory(connection, reader.model())
            self._model.keep(connection, after.model)
        return compare(before, after, access_changes, kept)

    def _refusal(self, path: Path) -> str | None:
        if not (store_id := archive.store_id(path)):
            return "exists, and is not a backup"
        is_own = Lineage.of(self._database).wrote(store_id, path.stat().st_mtime)
        return None if is_own else "is another corpus's backup"

    def _is_empty(self) -> bool:
        if self._model.path():
            return False
        if not self._database.exists():
            return True
        kept = (t for t in _tables() if t not in (schema.settings, schema.changes))
        with self._database.reading() as connection:
            return not any(connection.execute(select(table).limit(1)).first() for table in kept)

    @contextmanager
    def _upgraded(self, reader: archive.ArchiveReader) -> Iterator[_Source]:
        """Yields a reader of the backup's rows. An older one is migrated in a temporary store."""
        if reader.manifest.revision == int(REVISION):
            yield reader.batches
            return
        make_private_folder(self._settings.folder)
        with (
            TemporaryDirectory(prefix=".restore-", dir=self._settings.folder) as folder,
            closing(Database(Settings(Path(folder)))) as old,
        ):
            with old.at_revision(str(reader.manifest.revision)) as connection:
                tables = MetaData()
                tables.reflect(connection, only=list(reader.manifest.tables))
                for table in tables.sorted_tables:
                    connection.execute(delete(table))
                    for batch in reader.batches(table):
                        connection.execute(insert(table), batch)
            with old.reading() as connection:
                yield lambda table: (
                    [dict(zip(table.c.keys(), row, strict=True)) for row in batch]
                    for batch in _read(connection, table, lambda _: None)
                )


def _tables() -> list[Table]:
    """The tables to back up. The model goes in as a file, since SQLite has no row for it."""
    return [table for table in schema.tables.sorted_tables if table is not schema.models]


def _read(connection: Connection, table: Table, advance: Advance) -> Iterator[archive.Rows]:
    size = _CHUNKS_AT_ONCE if table is schema.upload_chunks else _BATCH_SIZE
    query = select(table).execution_options(yield_per=size)
    for batch in connection.execute(query).partitions():
        yield [tuple(row) for row in batch]
        advance(len(batch))


def _last_change(connection: Connection) -> int:
    return connection.scalar(select(func.max(schema.changes.c.id))) or 0


def _invalidate_copies(connection: Connection, lineage: Lineage, last_change: int) -> None:
    """Marks the indexes and caches from before a restore as outdated.

    The store keeps its own id, so a restored copy never takes over its original's server index. The
    change log jumps past every index's checkpoint, and a new token tells running portals to drop
    their cached edits.
    """
    token = secrets.token_hex(10)
    write_settings(connection, {**lineage.as_settings(), "restore": token})
    number = max(last_change, _last_change(connection)) + 1
    connection.execute(insert(schema.changes).values(id=number, pair_id=token))
