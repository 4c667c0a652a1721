"""Reads OpenDocument texts, with tracked changes accepted."""

from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File
from diglot_core.readers.markup import Element, flat_text, local_name, tree
from indexer.readers.archives import Archive
from indexer.readers.formats.prose import Book, paragraphs, table_rows
from indexer.readers.formats.structure import Headings

_NOT_TEXT = {"note", "annotation", "tracked-changes", "ruby-text", "table-of-content", "frame"}
_CHARACTERS = {"line-break": "\n", "tab": " ", "s": " "}


def read_odt(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    root = tree(archive.member("content.xml"))
    title = (
        flat_text(tree(archive.member("meta.xml")).find(".//{*}title"))
        if "meta.xml" in archive
        else ""
    )
    headings = Headings("h", "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}outline-level")
    return Book(
        _text(root, headings),
        Metadata(title) if title else None,
        rows=lambda: table_rows(root, "table-row", ["table-cell", "covered-table-cell"], _text),
        structure=headings.structure,
    )


def _text(element: Element, headings: Headings | None = None) -> str:
    return paragraphs(element, {"p", "h"}, _replacement, headings)


def _replacement(element: Element) -> str | None:
    name = local_name(element)
    return "" if name in _NOT_TEXT else _CHARACTERS.get(name)
