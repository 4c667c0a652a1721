"""A backup's file: a ZIP of a manifest, the trained model, and each table's rows in batches."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import msgspec
from sqlalchemy import Table

from diglot_core.model.errors import InputError
from diglot_core.store.schema import settings

Rows = Sequence[tuple[Any, ...]]

_FORMAT = 1
_MANIFEST, _MODEL = "diglot-backup.json", "model.safetensors"
_LENGTH_BYTES = 4
_DAMAGE = BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error
"""What zipfile raises depends on which byte is wrong."""


class TableContents(msgspec.Struct):
    columns: list[str]
    rows: int = 0


class Manifest(msgspec.Struct):
    format: int
    revision: int
    """The store's schema revision."""
    tables: dict[str, TableContents]


class ArchiveWriter:
    def __init__(self, archive: ZipFile, revision: int) -> None:
        self._archive = archive
        self.manifest = Manifest(_FORMAT, revision, {})

    def add_table(self, table: Table, batches: Iterable[Rows]) -> None:
        contents = self.manifest.tables[table.name] = TableContents(
            [str(c.name) for c in table.columns]
        )
        with self._archive.open(f"tables/{table.name}", "w", force_zip64=True) as member:
            for batch in batches:
                packed = msgspec.msgpack.encode(batch)
                member.write(len(packed).to_bytes(_LENGTH_BYTES))
                member.write(packed)
                contents.rows += len(batch)

    def add_model(self, content: bytes) -> None:
        self._archive.writestr(_MODEL, content)


class ArchiveReader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)

    def check(self) -> None:
        """Verifies the list of members, and every checksum."""
        names = {_MANIFEST, *(f"tables/{name}" for name in self.manifest.tables)}
        if set(self._archive.namelist()) - {_MODEL} != names or self._archive.testzip():
            raise BadZipFile

    def batches(self, table: Table) -> Iterator[list[dict[str, Any]]]:
        names = self.manifest.tables[table.name].columns
        kinds = (table.c[name].type.python_type | None for name in names)
        decoder = msgspec.msgpack.Decoder(list[tuple[*kinds]])  # type: ignore[valid-type]
        with self._archive.open(f"tables/{table.name}") as member:
            while length := int.from_bytes(member.read(_LENGTH_BYTES)):
                rows = decoder.decode(member.read(length))
                yield [dict(zip(names, row, strict=True)) for row in rows]

    def model(self) -> bytes | None:
        return self._archive.read(_MODEL) if _MODEL in self._archive.namelist() else None


@contextmanager
def writing(file: BinaryIO, revision: int) -> Iterator[ArchiveWriter]:
    """Writes an archive. It is not compressed, since the pairs already are."""
    with ZipFile(file, "w") as archive:
        writer = ArchiveWriter(archive, revision)
        yield writer
        archive.writestr(_MANIFEST, msgspec.json.encode(writer.manifest))


@contextmanager
def reading(path: Path, newest_revision: int) -> Iterator[ArchiveReader]:
    """Opens an archive, after checking that it is undamaged and not from a newer release."""
    with path.open("rb") as file:
        try:
            reader = ArchiveReader(ZipFile(file))
            if reader.manifest.format > _FORMAT or reader.manifest.revision > newest_revision:
                raise InputError("A newer Diglot made this backup. Upgrade Diglot to restore it.")
            reader.check()
        except _DAMAGE:
            raise InputError(
                f"{path} is damaged, or is not a file from `diglot backup`. Nothing was changed."
            ) from None
        yield reader


def store_id(path: Path) -> str | None:
    """The id of the store that a backup was taken from. None if the file is no backup."""
    with path.open("rb") as file, suppress(*_DAMAGE):
        rows = chain.from_iterable(ArchiveReader(ZipFile(file)).batches(settings))
        return next((row["value"] for row in rows if row["name"] == "id"), None)
    return None
