"""Lists the files in a zip archive or a folder."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import charset_normalizer

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, check_size, on_disk, readable

_NAME_ENCODINGS = ["utf_8", "cp866", "gb18030", "cp950", "cp437"]
_UTF8_NAME = 0x800
_ENCRYPTED = 0x1


class Archive:
    def __init__(self, file: File, *, own_encodings: bool = False) -> None:
        """`own_encodings` makes members ignore --encoding, as the parts of a book must."""
        self.file = file
        self._encoding = None if own_encodings else file.encoding
        with readable(file):
            try:
                self._zip = zipfile.ZipFile(_seekable(file))
            except (NotImplementedError, ValueError) as error:
                raise zipfile.BadZipFile(error) from error
        entries = [entry for entry in self._zip.infolist() if not entry.is_dir()]
        if len(entries) > limits.ARCHIVE_MEMBERS:
            raise InputError(
                "%(name)s: it holds more than the limit of %(limit)s files. Split it.",
                name=file,
                limit=limits.ARCHIVE_MEMBERS,
            )
        self.size = sum(entry.file_size for entry in entries)
        check_size(file, self.size, limits.STREAMED_BYTES)
        self._entries = dict(zip(_names(entries), entries, strict=True))

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def member(self, name: str) -> File:
        name = posixpath.normpath(name)
        return File(
            self.file.path / name.lstrip("/"),
            partial(self._open, name),
            lambda other: self.member(posixpath.join(posixpath.dirname(name), other)),
            self._encoding,
        )

    def members(self) -> list[File]:
        shown = (name for name in self._entries if not any(map(_hidden, PurePosixPath(name).parts)))
        return [self.member(name) for name in sorted(shown)]

    def _open(self, name: str) -> IO[bytes]:
        if name not in self._entries:
            raise FileNotFoundError(name)
        entry = self._entries[name]
        if entry.flag_bits & _ENCRYPTED:
            raise InputError(
                "%(name)s: it is locked with a password. Unpack it first.", name=self.file
            )
        try:
            return self._zip.open(entry)
        except (NotImplementedError, ValueError) as error:
            raise InputError(
                "%(name)s: %(cause)s. Unpack it first.", name=self.file, cause=error
            ) from error


def files_at(path: Path, encoding: str | None) -> Iterator[File]:
    """Yields the file, or all the files under a folder. Links to folders are not followed."""
    if not path.is_dir():
        yield on_disk(path, encoding)
        return
    with readable(path):
        children = sorted(child for child in path.iterdir() if not _hidden(child.name))
    # A browser saves a page's pictures and scripts in a folder beside it.
    assets = {f"{child.stem}_files" for child in children if child.suffix in (".html", ".htm")}
    children = [child for child in children if child.name not in assets]
    for child in children:
        yield from [on_disk(child, encoding)] if child.is_symlink() else files_at(child, encoding)


def _hidden(name: str) -> bool:
    """Whether it is a hidden file, or one that macOS or Office leaves behind."""
    return name != ".." and (name.startswith((".", "~$")) or name == "__MACOSX")


def _seekable(file: File) -> Path | IO[bytes]:
    if isinstance(file.path, Path) and file.path.is_file() and file.name.name == file.path.name:
        return file.path
    if file.can_seek and file.name.name == file.path.name:
        return file.open_packed()
    return io.BytesIO(file.whole())


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Decodes members' names, which Windows and macOS write in an undeclared encoding."""
    unmarked = {
        entry: entry.filename.encode("cp437", "replace")
        for entry in entries
        if not entry.flag_bits & _UTF8_NAME and not entry.filename.isascii()
    }
    sample = b"\n".join(unmarked.values())
    found = charset_normalizer.from_bytes(sample, cp_isolation=_NAME_ENCODINGS).best()
    encoding = found.encoding if found else "cp437"
    names = (
        unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
        for entry in entries
    )
    return [posixpath.normpath(name.replace("\\", "/")) for name in names]
