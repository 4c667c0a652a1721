"""Keeps the columns in a folder: segment files that never change, and a list of the live ones.

Replacing the list is what publishes a write, so a crash leaves the last whole state. Readers map
the files into memory, and so share them between processes.
"""

import errno
import mmap
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from msgspec import Struct, msgpack

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.chunks import Chunk, ChunkJoiner, only, split_id
from diglot_core.index.columns.segments import ColumnSegment, make_segment
from diglot_core.index.columns.snapshot import Snapshot
from diglot_core.index.engines.base import IndexSchema, NoIndexError
from diglot_core.index.engines.embedded_files import DamageError
from diglot_core.languages import Languages
from diglot_core.model.errors import UnavailableError
from diglot_core.system.files import (
    Version,
    make_private_folder,
    version_of,
    whole_file,
    write_whole,
)

SEGMENT_PAIRS = 1 << 17
"""No more are joined into one segment, which bounds a writer's memory."""
_SMALL = 500
"""Pairs. A segment this small is joined to the next write, whatever that write's size."""
_OWN_FILE = re.compile(r"\.?[0-9a-f]{32}\.segment(\.\w+)?|\.current\.\w+")
_ALIGNMENT, _READ_SIZE = 8, 1 << 20


class _SegmentEntry(Struct, frozen=True):
    name: str
    checksum: int
    layout: bytes
    """The file's `_SegmentLayout`, compressed."""
    live: bytes
    """A bit for each pair, compressed."""


class _SegmentLayout(Struct, frozen=True):
    arrays: dict[str, tuple[str, int, int]]
    """Each one's type, length and offset."""
    targets: dict[str, str]


class _SegmentList(Struct, frozen=True):
    checkpoint: str
    segments: list[_SegmentEntry]


class _OpenSegment(NamedTuple):
    entry: _SegmentEntry
    segment: ColumnSegment
    live: Array


class ColumnStore:
    """Writers hold the corpus's index lock. Readers need none."""

    def __init__(self, folder: Path, schema: IndexSchema, languages: Callable[[], Languages]):
        self._folder, self._schema, self._languages = folder, schema, languages
        self._pointer = folder / "current"
        self._mapped: dict[str, tuple[Version, ColumnSegment | None]] = {}
        self._snapshot: tuple[_SegmentList, Snapshot] | None = None
        self._opening = Lock()

    def checkpoint(self) -> str | None:
        listed = self._list()
        return listed.checkpoint if listed else None

    def is_damaged(self) -> bool:
        try:
            with self._opening:
                self._checked()
        except NoIndexError:
            return True
        return False

    def snapshot(self) -> Snapshot:
        with self._opening:
            listed, segments = self._checked()
            if not self._snapshot or self._snapshot[0] != listed:
                live = list(map(_live, listed.segments, segments))
                self._snapshot = listed, Snapshot(segments, live, self._languages())
            return self._snapshot[1]

    def apply(self, stale: Sequence[str], chunks: Iterable[Chunk], checkpoint: str) -> None:
        """Deletes the stale pairs and adds these. Safe to repeat."""
        with self._opening:
            listed, segments = self._checked()
        ids, joiner = set(map(split_id, stale)), ChunkJoiner()
        opened = [
            _OpenSegment(entry, segment, _without(ids, segment, _live(entry, segment)))
            for entry, segment in zip(listed.segments, segments, strict=True)
        ]
        for chunk in chunks:
            joiner.add(chunk)
        with self._writing():
            entries = []
            # Joining segments of like size keeps them few. A half-deleted one is rewritten too.
            for entry, segment, live in sorted(opened, key=lambda each: int(each.live.sum())):
                size = int(live.sum())
                is_due = size <= max(joiner.pairs, _SMALL) or 2 * size < segment.pairs
                if size and is_due and joiner.pairs + size <= SEGMENT_PAIRS:
                    joiner.add(only(segment.chunk(), live))
                elif size:
                    entries.append(
                        _SegmentEntry(entry.name, entry.checksum, entry.layout, _bits(live))
                    )
            self._publish(checkpoint, [*reversed(entries), *self._write(joiner)])

    @contextmanager
    def rebuilding(self, checkpoint: str) -> Iterator[Callable[[Chunk], None]]:
        """Yields a function that takes the chunks. They replace the columns if all goes well."""
        entries: list[_SegmentEntry] = []
        joiner = ChunkJoiner()

        def add(chunk: Chunk) -> None:
            nonlocal joiner
            joiner.add(chunk)
            if joiner.pairs >= SEGMENT_PAIRS:
                entries.extend(self._write(joiner))
                joiner = ChunkJoiner()

        with self._writing():
            yield add
            self._publish(checkpoint, [*entries, *self._write(joiner)])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            make_private_folder(self._folder)
            self._remove_unused()
            try:
                yield
            finally:
                self._remove_unused()
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise  # the updater explains a read-only folder
            raise UnavailableError(
                "The search index cannot be written: %(cause)s. Check the free space and the "
                "permissions of the corpus's folder.",
                cause=error,
            ) from error

    def _write(self, joiner: ChunkJoiner) -> list[_SegmentEntry]:
        if not joiner.pairs:
            return []
        segment = make_segment(joiner.finish(), self._languages())
        name, checksum, places = f"{uuid4().hex}.segment", 0, {}
        with whole_file(self._folder / name) as file:
            for column, array in segment.arrays.items():
                places[column] = array.dtype.str, len(array), file.tell()
                for content in array.tobytes(), bytes(-array.nbytes % _ALIGNMENT):
                    checksum = zlib.crc32(content, checksum)
                    file.write(content)
        layout = zlib.compress(msgpack.encode(_SegmentLayout(places, segment.targets)))
        return [_SegmentEntry(name, checksum, layout, _bits(np.ones(segment.pairs, bool)))]

    def _publish(self, checkpoint: str, entries: list[_SegmentEntry]) -> None:
        # The compressed format has a checksum.
        packed = zlib.compress(msgpack.encode(_SegmentList(checkpoint, entries)), 0)
        with suppress(OSError):
            self._pointer.rmdir()
        write_whole(self._pointer, packed)

    def _remove_unused(self) -> None:
        listed = self._list()
        used = {entry.name for entry in listed.segments} if listed else set()
        for path in self._folder.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path.name not in used:
                with suppress(OSError):  # Windows keeps a mapped file, until a later write
                    path.unlink()

    def _list(self) -> _SegmentList | None:
        try:
            return msgpack.decode(zlib.decompress(self._pointer.read_bytes()), type=_SegmentList)
        except (OSError, zlib.error, ValueError):
            return None

    def _checked(self) -> tuple[_SegmentList, list[ColumnSegment]]:
        while True:
            listed = self._list()
            if not listed or not self._schema.matches(listed.checkpoint):
                raise NoIndexError
            self._mapped = {entry.name: self._map(entry) for entry in listed.segments}
            segments = [segment for _, segment in self._mapped.values() if segment]
            if len(segments) == len(listed.segments):
                return listed, segments
            if self._list() == listed:  # or else a writer has just replaced them
                name = next(name for name, (_, found) in self._mapped.items() if not found)
                raise NoIndexError(DamageError(f"{name} fails its checksum"))

    def _map(self, entry: _SegmentEntry) -> tuple[Version, ColumnSegment | None]:
        """A file is checked once, and again only after it changes."""
        path = self._folder / entry.name
        version, known = version_of(path), self._mapped.get(entry.name)
        if known and version and known[0] == version:
            return known
        self._snapshot = None
        try:
            with path.open("rb") as file:
                checksum = 0
                while block := file.read(_READ_SIZE):
                    checksum = zlib.crc32(block, checksum)
                if checksum != entry.checksum:
                    return version, None
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError:
            return None, None
        layout = msgpack.decode(zlib.decompress(entry.layout), type=_SegmentLayout)
        arrays = {name: np.frombuffer(data, *place) for name, place in layout.arrays.items()}
        return version, ColumnSegment(arrays, layout.targets)


def _bits(live: Array) -> bytes:
    return zlib.compress(np.packbits(live).tobytes())


def _live(entry: _SegmentEntry, segment: ColumnSegment) -> Array:
    bits = np.frombuffer(zlib.decompress(entry.live), np.uint8)
    return np.unpackbits(bits, count=segment.pairs).astype(bool)


def _without(ids: set[tuple[int, int]], segment: ColumnSegment, live: Array) -> Array:
    heads, tails = segment.arrays["pair.head"], segment.arrays["pair.tail"]
    for row in np.flatnonzero(np.isin(heads, [head for head, _ in ids])).tolist():
        live[row] &= (int(heads[row]), int(tails[row])) not in ids
    return live
