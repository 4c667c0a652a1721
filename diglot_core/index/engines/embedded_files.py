"""Finds damage in a Tantivy index's files. Tantivy would panic on it, or give wrong answers."""

import json
import os
import struct
import zlib
from pathlib import Path

from diglot_core.system.files import Version, version_of, write_whole

META = "meta.json"
"""Tantivy's list of the segments."""
_META_CHECKSUM = "meta.crc"
"""Diglot's checksum of that list. It is absent during a write, and from older indexes."""
_SEGMENT_SUFFIXES = "fast", "fieldnorm", "idx", "pos", "store", "term"
_TRAILER = struct.Struct("<II")
"""Ends a segment's file: the length of a JSON footer that has the CRC-32, and a magic number."""
_CHUNK = 1 << 20


class DamageError(Exception):
    """The message names the file."""


class IndexFiles:
    """Verifies checksums. A segment's file is read once, and again only after it changes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._results: dict[Path, tuple[Version, bool]] = {}
        self._versions: dict[Path, Version] = {}

    def is_unchanged(self) -> bool:
        """Whether no file has changed since `check` last passed. Reads no content."""
        versions = self._versions.items()
        return bool(versions) and all(version_of(path) == seen for path, seen in versions)

    def check(self) -> None:
        """Raises DamageError."""
        self._versions = {}
        while True:
            lists = self._list_versions()
            try:
                segments = self._check_segments()
            except DamageError:
                if self._list_versions() == lists:  # or else a writer was replacing files
                    raise
            else:
                self._versions = lists | segments
                return

    def before_writing(self) -> None:
        (self.folder / _META_CHECKSUM).unlink(missing_ok=True)

    def after_writing(self) -> None:
        write_whole(self.folder / _META_CHECKSUM, _checksum((self.folder / META).read_bytes()))

    def link_into(self, other_folder: Path) -> None:
        """Symlinks the index into another folder."""
        meta = (self.folder / META).read_bytes()
        (other_folder / META).write_bytes(meta)
        for path in self._segment_files(meta):
            (other_folder / path.name).symlink_to(path.absolute())

    def _list_versions(self) -> dict[Path, Version]:
        paths = (self.folder / name for name in (META, _META_CHECKSUM, ".managed.json"))
        return {path: version_of(path) for path in paths}

    def _check_segments(self) -> dict[Path, Version]:
        try:
            meta, checksum = (self.folder / META).read_bytes(), self.folder / _META_CHECKSUM
            if checksum.exists() and checksum.read_bytes() != _checksum(meta):
                raise DamageError(f"{META} fails its checksum")
            versions = {path: version_of(path) for path in self._segment_files(meta)}
            self._results = {path: self._result(path, now) for path, now in versions.items()}
        except OSError as error:
            raise DamageError(f"{Path(error.filename or '').name}: {error.strerror}") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DamageError(f"{META} is not a list of segments") from error
        for path, (_, is_sound) in self._results.items():
            if not is_sound:
                raise DamageError(f"{path.name} fails its checksum")
        return versions

    def _result(self, path: Path, version: Version) -> tuple[Version, bool]:
        known = self._results.get(path)
        return known if known and known[0] == version else (version, _has_its_checksum(path))

    def _segment_files(self, meta: bytes) -> list[Path]:
        paths: list[Path] = []
        for segment in json.loads(meta)["segments"]:
            name, deletes = segment["segment_id"].replace("-", ""), segment.get("deletes")
            suffixes = [*_SEGMENT_SUFFIXES, *([f"{deletes['opstamp']}.del"] if deletes else [])]
            paths += (self.folder / f"{name}.{suffix}" for suffix in suffixes)
        return paths


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def _has_its_checksum(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            end = file.seek(-_TRAILER.size, os.SEEK_END)
            footer_length, _ = _TRAILER.unpack(file.read())
            length = file.seek(end - footer_length)
            expected = json.loads(file.read(min(footer_length, _CHUNK)))["crc"]
            file.seek(0)
            found = 0
            for start in range(0, length, _CHUNK):
                found = zlib.crc32(file.read(min(_CHUNK, length - start)), found)
        except (OSError, ValueError, LookupError, TypeError):
            return False
    return bool(found == expected)
