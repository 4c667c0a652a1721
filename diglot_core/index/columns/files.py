"""Keeps the columns in a folder: segment files that never change, and a list of the live ones.

Replacing the list is what publishes a write, so a crash leaves the last whole state.
"""

import errno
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
from msgspec.structs import replace

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.chunks import Chunk, ChunkJoiner, only, split_id
from diglot_core.index.columns.counts import with_live_counts
from diglot_core.index.columns.reading import ColumnSegment
from diglot_core.index.columns.segment_files import SegmentFile
from diglot_core.index.columns.segments import chunk_of, make_segment
from diglot_core.index.columns.snapshot import Snapshot, live_without
from diglot_core.index.engines.base import IndexSchema, NoIndexError
from diglot_core.index.engines.embedded_files import DamageError
from diglot_core.index.grades import graded
from diglot_core.languages import Languages
from diglot_core.levels import Levels
from diglot_core.model.errors import UnavailableError
from diglot_core.model.progress import Progress
from diglot_core.system.files import (
    Version,
    make_private_folder,
    version_of,
    write_whole,
)

SEGMENT_PAIRS = 1 << 17
"""No more are joined into one segment, which bounds a writer's memory."""
_JOINED_IN_LOW_MEMORY = 1 << 14
_SMALL = 500
"""Pairs. A segment this small is joined to the next write, whatever that write's size."""
_OWN_FILE = re.compile(r"\.?[0-9a-f]{32}\.segment(\.\w+)?|\.current\.\w+")


class _SegmentEntry(Struct, frozen=True):
    name: str
    checksum: int
    layout: bytes
    live: bytes
    """A bit for each pair, compressed."""
    levels: str
    """The version of the level lists that graded its pairs."""


class _SegmentList(Struct, frozen=True):
    checkpoint: str
    segments: list[_SegmentEntry]


class _OpenSegment(NamedTuple):
    entry: _SegmentEntry
    file: SegmentFile
    segment: ColumnSegment
    live: Array

    @classmethod
    def of(cls, entry: _SegmentEntry, file: SegmentFile) -> "_OpenSegment":
        segment, bits = file.opened(), np.frombuffer(zlib.decompress(entry.live), np.uint8)
        live = np.unpackbits(bits, count=segment.pairs).astype(bool)
        return cls(entry, file, with_live_counts(segment, ~live), live)


class ColumnStore:
    """Writers hold the corpus's index lock. Readers need none."""

    def __init__(self, folder: Path, schema: IndexSchema, languages: Callable[[], Languages]):
        self._folder, self._schema, self._languages = folder, schema, languages
        self._pointer = folder / "current"
        self._mapped: dict[str, tuple[Version, _OpenSegment | None]] = {}
        self._snapshot: tuple[_SegmentList, Snapshot] | None = None
        self._listed: tuple[bytes, _SegmentList] | None = None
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

    def is_graded_by(self, levels: Levels) -> bool:
        listed = self._list()
        return not listed or all(entry.levels == levels.version for entry in listed.segments)

    def snapshot(self) -> Snapshot:
        with self._opening:
            listed, opened = self._checked()
            if not self._snapshot or self._snapshot[0] != listed:
                segments, live = [each.segment for each in opened], [each.live for each in opened]
                self._snapshot = listed, Snapshot(segments, live, self._languages())
            return self._snapshot[1]

    def apply(
        self,
        stale: Sequence[str],
        chunks: Iterable[Chunk],
        checkpoint: str,
        levels: Levels,
        *,
        low_memory: bool,
    ) -> None:
        """Deletes the stale pairs and adds these. Safe to repeat."""
        with self._opening:
            _, opened = self._checked()
        ids, joiner = set(map(split_id, stale)), ChunkJoiner()
        opened = [each._replace(live=live_without(ids, each.segment, each.live)) for each in opened]
        most_joined = _JOINED_IN_LOW_MEMORY if low_memory else SEGMENT_PAIRS
        for chunk in chunks:
            joiner.add(chunk)
        with self._writing():
            entries = []
            # Joining segments of like size keeps them few. A half-deleted one is rewritten too.
            for entry, _, segment, live in sorted(opened, key=lambda each: int(each.live.sum())):
                size = int(live.sum())
                is_due = size <= max(joiner.pairs, _SMALL) or 2 * size < segment.pairs
                if size and is_due and joiner.pairs + size <= most_joined:
                    joiner.add(only(chunk_of(segment), live))
                elif size:
                    entries.append(replace(entry, live=_bits(live)))
            self._publish(checkpoint, [*reversed(entries), *self._write(joiner, levels)])

    def regrade(self, levels: Levels, progress: Progress) -> None:
        """Copies each segment that other level lists graded, with new grades."""
        if self.is_graded_by(levels):
            return
        with self._opening:
            listed, opened = self._checked()
        total, entries = sum(each.segment.pairs for each in opened), []
        with self._writing(), progress("Grading", total, "pairs") as advance:
            for entry, file, segment, live in opened:
                is_graded = entry.levels == levels.version
                entries.append(entry if is_graded else self._graded(file, levels, live))
                advance(segment.pairs)
            self._publish(listed.checkpoint, entries)

    @contextmanager
    def rebuilding(self, checkpoint: str, levels: Levels) -> Iterator[Callable[[Chunk], None]]:
        """Yields a function that takes the chunks. They replace the columns if all goes well."""
        entries: list[_SegmentEntry] = []
        joiner = ChunkJoiner()

        def add(chunk: Chunk) -> None:
            nonlocal joiner
            joiner.add(chunk)
            if joiner.pairs >= SEGMENT_PAIRS:
                entries.extend(self._write(joiner, levels))
                joiner = ChunkJoiner()

        with self._writing():
            yield add
            self._publish(checkpoint, [*entries, *self._write(joiner, levels)])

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

    def _write(self, joiner: ChunkJoiner, levels: Levels) -> list[_SegmentEntry]:
        if not joiner.pairs:
            return []
        file = SegmentFile.of(make_segment(joiner.finish(), self._languages()))
        return [self._graded(file, levels, np.ones(joiner.pairs, bool))]

    def _graded(self, file: SegmentFile, levels: Levels, live: Array) -> _SegmentEntry:
        """Writes a segment, with the grades that these level lists give its pairs."""
        file = file.replacing(graded(file.opened(), levels, self._languages()))
        name = f"{uuid4().hex}.segment"
        return _SegmentEntry(name, *file.write(self._folder / name), _bits(live), levels.version)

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
            packed, known = self._pointer.read_bytes(), self._listed
            if not known or known[0] != packed:
                listed = msgpack.decode(zlib.decompress(packed), type=_SegmentList)
                self._listed = known = packed, listed
        except (OSError, zlib.error, ValueError):
            return None
        return known[1]

    def _checked(self) -> tuple[_SegmentList, list[_OpenSegment]]:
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

    def _map(self, entry: _SegmentEntry) -> tuple[Version, _OpenSegment | None]:
        """A file is checked once, and again only after it changes."""
        path = self._folder / entry.name
        version, known = version_of(path), self._mapped.get(entry.name)
        if known and version and known[0] == version:
            if not (opened := known[1]) or opened.entry == entry:
                return known
            return version, _OpenSegment.of(entry, opened.file)
        self._snapshot = None
        try:
            file = SegmentFile.mapped(path, entry.checksum, entry.layout)
        except OSError:
            return None, None
        return version, _OpenSegment.of(entry, file) if file else None


def _bits(live: Array) -> bytes:
    return zlib.compress(np.packbits(live).tobytes())
