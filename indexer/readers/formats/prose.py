"""Extracts paragraphs from the markup of DOCX, EPUB and FB2 books."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex
from lxml import etree

from diglot_core.model.pairs import Metadata
from diglot_core.readers.markup import Element, flat_text, local_name
from indexer.readers.formats.structure import StructureReader
from indexer.sources import Cue
from indexer.structure import Structure

_WRAP = re.compile(r"(?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+")
_UNSPACED = r"[\p{Han}\u3000-\u303f\uff00-\uffef]"
_WRAP_INSIDE_CHINESE = regex.compile(rf"(?<={_UNSPACED})\r+(?={_UNSPACED})")
_NOTE_MARKER = re.compile(r"[\[(（〔【{]\s*注?\d{1,4}\s*[\])）〕】}]|[*†‡]{1,3}|[①-⑳]")


class Book(NamedTuple):
    text: str
    metadata: Metadata | None = None
    language: str | None = None
    rows: Callable[[], Iterable[list[str]]] = tuple
    """Reads the rows of its tables, which may hold a text beside its translation."""
    cues: Sequence[Cue] = ()
    """For subtitles: the same text, with its times."""
    structure: Structure | None = None


def paragraphs(
    root: Element,
    blocks: Container[str],
    replacement: Callable[[Element], str | None],
    reader: StructureReader | None = None,
) -> str:
    """Joins paragraphs with blank lines. `replacement` gives the text for a special element."""
    pieces = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        pieces.append("\n\n" if local_name(element) in blocks else "")
        if event == "end":
            pieces.append(_flowed(element.tail) if element is not root else "")
        elif (replaced := replacement(element)) is not None:
            pieces.append(replaced)
            walk.skip_subtree()
        else:
            pieces.append(_flowed(element.text))
        if reader:
            (reader.leave if event == "end" else reader.enter)(element)
            reader.advance(pieces[-1])
    lines = _WRAP_INSIDE_CHINESE.sub("", "".join(pieces)).split("\n")
    text = "\n".join(re.sub("[ \t\r]+", " ", line).strip() for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def table_rows(
    root: Element, row: str, cells: Sequence[str], text: Callable[[Element], str]
) -> Iterator[list[str]]:
    """Yields each row's texts, given the names of the elements. A row around a table is layout."""
    for element in root.iter(f"{{*}}{row}"):
        if element.find(f".//{{*}}{row}") is None:
            yield list(map(text, element.iter(*(f"{{*}}{name}" for name in cells))))


def is_note_marker(element: Element, *, is_link: bool) -> bool:
    """Whether raised or linked text marks a footnote. A bare raised number may be a power."""
    text = flat_text(element)
    return bool(_NOTE_MARKER.fullmatch(text)) or (is_link and text.isdigit())


def _flowed(text: str | None) -> str:
    """Marks the markup's line wraps with \\r, to become a space or, in Chinese, nothing."""
    return _WRAP.sub("\r", text or "")
