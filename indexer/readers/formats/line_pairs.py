"""Reads a sentence a line: from two files, or from Pharaoh's "tokens ||| tokens ||| links"."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from diglot_core.exports.pharaoh import ESCAPED_SEPARATOR, SEPARATOR
from diglot_core.readers.decoding import lines
from diglot_core.readers.files import File
from diglot_core.readers.units import Label, Unit

_SEPARATOR = re.compile(rf"(?<!\S){re.escape(SEPARATOR)}(?!\S)")
_FIRST, _SECOND = Label("the first side"), Label("the second side")


def parallel_units(files: tuple[File, File], texts: Iterable[Iterable[str]]) -> Iterator[Unit]:
    for number, (first, second) in enumerate(zip_longest(*texts), 1):
        place = f"{files[0]} and {files[1].path.name}, line {number}"
        yield Unit(place, [(_FIRST, first or ""), (_SECOND, second or "")])


def pharaoh_units(file: File) -> Iterator[Unit]:
    for number, line in enumerate(lines(file), 1):
        fields = [part.replace(ESCAPED_SEPARATOR, SEPARATOR) for part in _SEPARATOR.split(line)]
        if len(fields) in (2, 3):
            texts = [(_FIRST, fields[0]), (_SECOND, fields[1])]
            yield Unit(file.line(number), texts, "".join(fields[2:]))
        elif line.strip():
            yield Unit(file.line(number), (), problem="it is not of the form tokens ||| tokens")
