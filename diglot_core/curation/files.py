"""An upload's files, which are written to the store in chunks and read from it as streams."""

import io
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from sqlalchemy import Connection, delete, func, insert, select

from diglot_core.model.errors import InputError
from diglot_core.model.uploads import CHUNK_BYTES, Upload
from diglot_core.readers.files import File
from diglot_core.store import Database
from diglot_core.store.schema import upload_chunks


def write_chunk(
    connection: Connection, upload: Upload, file: int, number: int, content: bytes
) -> None:
    """A chunk may be sent again, as when its reply was lost."""
    size = upload.files[file].size if file < len(upload.files) else 0
    if not content or len(content) != min(CHUNK_BYTES, size - number * CHUNK_BYTES):
        raise InputError("A file has changed while it was being sent. Add the files again.")
    key = {"upload_id": upload.id, "file": file, "number": number}
    connection.execute(delete(upload_chunks).filter_by(**key))
    connection.execute(insert(upload_chunks).values(**key, content=content))


def has_arrived(connection: Connection, upload: Upload) -> bool:
    query = select(func.count()).where(upload_chunks.c.upload_id == upload.id)
    return connection.scalar(query) == sum(file.chunks for file in upload.files)


def files_of(database: Database, upload: Upload) -> list[File]:
    """They have no path on the server, so a manifest can name only the files sent with it."""
    numbers = {file.name: number for number, file in enumerate(upload.files)}

    def open_packed(name: str) -> IO[bytes]:
        if name not in numbers:
            raise FileNotFoundError(name)
        return io.BufferedReader(_ChunkReader(database, upload, numbers[name]))

    def named(name: str) -> File:
        path, encoding = PurePosixPath(name), upload.options.encoding or None
        return File(path, partial(open_packed, path.name), named, encoding, can_seek=True)

    return [named(name) for name in numbers]


class _ChunkReader(io.RawIOBase):
    def __init__(self, database: Database, upload: Upload, file: int) -> None:
        self._database, self._size = database, upload.files[file].size
        self._query = select(upload_chunks.c.content).filter_by(upload_id=upload.id, file=file)
        self._position, self._number, self._chunk = 0, -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("negative seek position")  # as for a real file, which zipfile expects
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, CHUNK_BYTES)
        if number != self._number:
            with self._database.reading() as connection:
                chunk = connection.scalar(self._query.filter_by(number=number))
            if chunk is None:  # the upload was cancelled
                raise FileNotFoundError
            self._number, self._chunk = number, chunk
        data = self._chunk[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
