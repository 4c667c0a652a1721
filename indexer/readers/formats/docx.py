"""Reads Word documents, with tracked changes accepted."""

from diglot_core.model.pairs import Metadata
from indexer.readers.archives import Archive
from indexer.readers.files import File
from indexer.readers.formats.markup import Element, flat_text, local_name, tree
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs

BODY = "word/document.xml"
_PROPERTIES = "docProps/core.xml"
_NOT_TEXT = ("pPr", "rPr", "del", "moveFrom", "instrText", "rt", "drawing", "pict", "Fallback")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
_NOTES = "{*}footnoteReference", "{*}endnoteReference"


def read_docx(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    root = tree(archive.member(BODY))
    for element in root.iter():
        # Only <w:t> holds text; the rest is the layout of the XML.
        element.tail = None
        if local_name(element) != "t":
            element.text = None
    title = ""
    if _PROPERTIES in archive:
        title = flat_text(tree(archive.member(_PROPERTIES)).find("{*}title"))
    return Book(paragraphs(root, {"p"}, _replacement), Metadata(title) if title else None)


def _replacement(element: Element) -> str | None:
    name = local_name(element)
    if name != "r":
        return "" if name in _NOT_TEXT else _CHARACTERS.get(name)
    # A note with a mark of its own has that mark as the text of its run.
    has_own_mark = any(len(note.attrib) > 1 for note in element.iterchildren(*_NOTES))
    is_raised = element.find("{*}rPr/{*}vertAlign") is not None
    is_hidden = any(
        not {"0", "false"} & set(flag.values()) for flag in element.iterfind("{*}rPr/{*}vanish")
    )
    is_marker = has_own_mark or (is_raised and is_note_marker(element, is_link=False))
    return "" if is_marker or is_hidden else None
