"""Collects a book's headings, verse and notes while its text is extracted."""

from abc import ABC, abstractmethod

from diglot_core.model.layout import PairKind, without_spaces
from diglot_core.readers.markup import Element, local_name
from indexer.structure import Block, MarkedFootnote, Structure

MAX_NOTE = 20_000
"""Characters. A longer target of a link is no footnote."""
BlockKind = tuple[PairKind, int]
"""A kind, and a heading's level."""


class StructureReader(ABC):
    """Follows a walk through the markup. Each format's subclass says what its elements mean."""

    def __init__(self) -> None:
        self.structure = Structure()
        self._length = 0
        self._starts: list[int] = []

    @abstractmethod
    def kind_of(self, element: Element) -> BlockKind | None:
        """What kind of block an element is, if it is not ordinary text."""

    @abstractmethod
    def note_of(self, element: Element) -> str:
        """The text of the note that an element refers to. Empty if it is no note's mark."""

    def enter(self, element: Element) -> None:
        self._starts.append(self._length)
        if 0 < len(note := " ".join(self.note_of(element).split())) <= MAX_NOTE:
            self.structure.notes.append(MarkedFootnote(self._length, note))

    def advance(self, text: str) -> None:
        self._length += len(without_spaces(text))

    def leave(self, element: Element) -> None:
        start = self._starts.pop()
        if start < self._length and (kind := self.kind_of(element)):
            self.structure.blocks.append(Block(start, self._length, *kind))


class Headings(StructureReader):
    """For markup of which only the headings are read: elements with this name."""

    def __init__(self, name: str, level_attribute: str) -> None:
        super().__init__()
        self._name, self._attribute = name, level_attribute

    def kind_of(self, element: Element) -> BlockKind | None:
        if local_name(element) != self._name:
            return None
        level = element.get(self._attribute, "")[-1:]
        return PairKind.HEADING, max(int(level), 1) if level.isdecimal() else 1

    def note_of(self, element: Element) -> str:
        return ""
