"""A segment as one file, which readers map into memory and so share between processes."""

import mmap
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec import Struct, msgpack

from diglot_core.index.columns.arrays import Array
from diglot_core.index.columns.derived import with_derived
from diglot_core.index.columns.packing import PackedColumn, whole
from diglot_core.index.columns.reading import ColumnSegment
from diglot_core.system.files import whole_file

_UNPACKED = re.compile(r"pair\.head|.+\.(bytes|offsets)|(?!pair\.).+\.hash")
"""Tables of strings are searched in place, and hashes would not shrink."""
_BUSIEST = re.compile(
    r"token.\.(type|kind|pair)|type.\.(length|form_size)|unit.\.token|pair\.(is_paired|document)"
)
"""Nearly every query reads much of these, so they are kept in whole bytes."""
_ALIGNMENT, _READ_SIZE = 8, 1 << 20

_Place = tuple[str, int, int]
"""An array's type, length and offset."""


class _Layout(Struct, frozen=True):
    columns: dict[str, tuple[_Place, int, int, _Place]]
    """The fields of each PackedColumn."""
    targets: Mapping[str, str]


class SegmentFile:
    def __init__(self, columns: Mapping[str, PackedColumn], targets: Mapping[str, str]) -> None:
        self._columns, self._targets = columns, targets

    @classmethod
    def of(cls, segment: ColumnSegment) -> "SegmentFile":
        return cls({}, segment.targets).replacing({n: whole(a) for n, a in segment.arrays.items()})

    @classmethod
    def mapped(cls, path: Path, checksum: int, layout: bytes) -> "SegmentFile | None":
        """None if the file fails its checksum."""
        with path.open("rb") as file:
            found = 0
            while block := file.read(_READ_SIZE):
                found = zlib.crc32(block, found)
            if found != checksum:
                return None
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        known = msgpack.decode(zlib.decompress(layout), type=_Layout)
        columns = {
            name: PackedColumn(
                np.frombuffer(content, *own), size, bits, np.frombuffer(content, *bases)
            )
            for name, (own, size, bits, bases) in known.columns.items()
        }
        return cls(columns, known.targets)

    def opened(self) -> ColumnSegment:
        arrays = {name: column.opened() for name, column in self._columns.items()}
        return with_derived(ColumnSegment(arrays, self._targets))

    def replacing(self, arrays: Mapping[str, Array]) -> "SegmentFile":
        packed = {name: _packed(name, values) for name, values in arrays.items()}
        return SegmentFile({**self._columns, **packed}, self._targets)

    def write(self, path: Path) -> tuple[int, bytes]:
        """Returns the checksum and the layout that `mapped` needs."""
        checksum = 0
        with whole_file(path) as file:

            def put(array: Array) -> _Place:
                nonlocal checksum
                place = array.dtype.str, len(array), file.tell()
                for content in array.tobytes(), bytes(-array.nbytes % _ALIGNMENT):
                    checksum = zlib.crc32(content, checksum)
                    file.write(content)
                return place

            columns = {
                name: (put(data), size, bits, put(bases))
                for name, (data, size, bits, bases) in self._columns.items()
            }
        return checksum, zlib.compress(msgpack.encode(_Layout(columns, self._targets)))


def _packed(name: str, values: Array) -> PackedColumn:
    if _UNPACKED.fullmatch(name):
        return PackedColumn(values, len(values), 0, values[:0])
    return PackedColumn.of(values, in_whole_bytes=bool(_BUSIEST.fullmatch(name)))
