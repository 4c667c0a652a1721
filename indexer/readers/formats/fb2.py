"""Reads FictionBook 2 (FB2) books."""

from diglot_core.model.layout import PairKind
from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File
from diglot_core.readers.markup import Element, flat_text, local_name, tree
from diglot_core.readers.tags import normal_tag, short_tag
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs
from indexer.readers.formats.structure import BlockKind, StructureReader

_BLOCKS = {"p", "v", "subtitle", "text-author", "td", "th"}
_NOTE_BODIES = {"notes", "comments", "footnotes"}
_NAME_PARTS = "first-name", "middle-name", "last-name"


def read_fb2(file: File) -> Book:
    root = tree(file)
    bodies = (body for body in root.iterfind("{*}body") if body.get("name") not in _NOTE_BODIES)
    reader = _Fb2Structure(root)
    text = "\n\n".join(paragraphs(body, _BLOCKS, _replacement, reader) for body in bodies)

    def field(name: str) -> str:
        return flat_text(root.find(f"{{*}}description/{{*}}title-info/{{*}}{name}"))

    def person(role: str) -> str:
        return " ".join(filter(None, (field(f"{role}/{{*}}{part}") for part in _NAME_PARTS)))

    metadata = Metadata(
        field("book-title"),
        person("author"),
        person("translator"),
        original=short_tag(normal_tag(field("src-lang")) or ""),
    )
    language = normal_tag(field("lang"))
    return Book(text, metadata if metadata.title else None, language, structure=reader.structure)


class _Fb2Structure(StructureReader):
    def __init__(self, root: Element) -> None:
        super().__init__()
        self._notes = {
            f"#{section.get('id')}": section
            for body in root.iterfind("{*}body")
            if body.get("name") in _NOTE_BODIES
            for section in body.iterfind(".//{*}section[@id]")
        }

    def kind_of(self, element: Element) -> BlockKind | None:
        name = local_name(element)
        if name == "title" and not list(element.iterancestors("{*}poem")):
            return PairKind.HEADING, len(list(element.iterancestors("{*}section"))) + 1
        return (PairKind.VERSE, 0) if name == "stanza" else None

    def note_of(self, element: Element) -> str:
        targets = element.values() if local_name(element) == "a" else ()
        # A note's title is only its number.
        parts = (part for target in targets for part in self._notes.get(target, ()))
        return " ".join(
            paragraphs(part, _BLOCKS, _replacement) for part in parts if local_name(part) != "title"
        )


def _replacement(element: Element) -> str | None:
    name = local_name(element)
    is_marker = name in ("a", "sup") and is_note_marker(element, is_link=name == "a")
    return "" if is_marker or element.get("type") == "note" else None
