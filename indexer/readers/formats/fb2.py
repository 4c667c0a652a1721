"""Reads FictionBook 2 (FB2) books."""

from diglot_core.model.pairs import Metadata
from indexer.readers.files import File
from indexer.readers.formats.markup import Element, flat_text, local_name, tree
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs
from indexer.readers.tags import normal_tag, short_tag

_BLOCKS = {"p", "v", "subtitle", "text-author", "td", "th"}
_NOTE_BODIES = {"notes", "comments", "footnotes"}
_NAME_PARTS = "first-name", "middle-name", "last-name"


def read_fb2(file: File) -> Book:
    root = tree(file)
    bodies = (body for body in root.iterfind("{*}body") if body.get("name") not in _NOTE_BODIES)
    text = "\n\n".join(paragraphs(body, _BLOCKS, _replacement) for body in bodies)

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
    return Book(text, metadata if metadata.title else None, normal_tag(field("lang")))


def _replacement(element: Element) -> str | None:
    name = local_name(element)
    is_marker = name in ("a", "sup") and is_note_marker(element, is_link=name == "a")
    return "" if is_marker or element.get("type") == "note" else None
