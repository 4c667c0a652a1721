"""Opens a file in one way, whether it is on disk, compressed or in an archive."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO, Any

from diglot_core.model.errors import InputError
from diglot_core.readers import limits

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz"}
_DAMAGE = EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error


class NotDocumentError(InputError):
    """A file holds no usable text. Inside a folder or an archive, it is skipped."""

    def __init__(self, name: str, message: str, **values: object) -> None:
        self.name, self.cause = name, InputError(message, **values)
        self.reason = str(self.cause)
        super().__init__("%(name)s: %(cause)s", name=name, cause=self.cause)


@dataclass(frozen=True)
class File:
    path: PurePath
    """The path shown in messages. An archive counts as a folder."""
    open_packed: Callable[[], IO[bytes]]
    beside: Callable[[str], "File"]
    """Finds a file by its path from this one's folder."""
    encoding: str | None = None
    """The value of --encoding."""
    can_seek: bool = False
    """Whether its stream seeks cheaply, so that an archive need not be read into memory."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> PurePath:
        """The file's name, without a compression suffix such as .gz."""
        packed = self.path.suffix.lower() in _COMPRESSED_SUFFIXES
        return PurePath(self.path.stem if packed else self.path.name)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def line(self, number: int | None) -> str:
        return f"{self}, line {number}"

    @contextmanager
    def open(self, limit: int | None = None) -> Iterator[io.BufferedReader]:
        """Opens the decompressed bytes. Any read error becomes an InputError."""
        with readable(self), ExitStack() as stack:
            stream = stack.enter_context(self.open_packed())
            start = stream.read(8)
            stream.seek(0)
            for signature, decompress in _DECOMPRESSORS.items():
                if start.startswith(signature):
                    stream = stack.enter_context(decompress(stream))
            yield io.BufferedReader(_Limited(self, stream, limit or limits.STREAMED_BYTES), 1 << 16)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def whole(self, limit: int | None = None) -> bytes:
        with self.open(limit or limits.WHOLE_BYTES) as stream:
            return stream.read()

    def holding(self, content: bytes) -> "File":
        """Returns a file of the same name, for content that was unpacked from this one."""
        return replace(self, open_packed=lambda: io.BytesIO(content))


def on_disk(path: Path, encoding: str | None = None) -> File:
    def open_packed() -> IO[bytes]:
        if path.exists() and not path.is_file():
            # A pipe cannot be read twice, and waiting on one would hang.
            raise NotDocumentError(str(path), "it is not an ordinary file. Name a saved file.")
        check_size(path, path.stat().st_size, limits.STREAMED_BYTES)
        return path.open("rb")

    return File(path, open_packed, lambda name: on_disk(path.parent / name, encoding), encoding)


def have_same_content(first: File, second: File) -> bool:
    with first.open() as ours, second.open() as theirs:
        while (piece := ours.read(1 << 16)) == theirs.read(1 << 16):
            if not piece:
                return True
    return False


def check_size(name: object, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            "%(name)s: it holds more than the limit of %(limit)s MB. Split it into smaller files.",
            name=name,
            limit=limit // limits.MEGABYTE,
        )


@contextmanager
def readable(name: object) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError("%(name)s: there is no such file. Check the path.", name=name) from None
    except _DAMAGE as error:
        raise InputError(
            "%(name)s: the archive is cut off or damaged (%(cause)s). Copy or download it again.",
            name=name,
            cause=error,
        ) from error
    except OSError as error:
        raise InputError(
            "%(name)s: it cannot be read (%(cause)s).", name=name, cause=error.strerror or error
        ) from error


class _Limited(io.RawIOBase):
    """A stream that fails past a size limit, since compressed data does not declare its size."""

    def __init__(self, file: File, stream: IO[bytes], limit: int) -> None:
        self._file = file
        self._stream = stream
        self._limit = limit
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # Several files may be open, and only here is it known which one failed.
        with readable(self._file):
            data = self._stream.read(len(buffer))
        self._size += len(data)
        check_size(self._file, self._size, self._limit)
        buffer[: len(data)] = data
        return len(data)
