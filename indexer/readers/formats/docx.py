"""Reads Word documents, with tracked changes accepted."""

from diglot_core.model.pairs import Metadata
from indexer.readers.archives import Archive
from indexer.readers.files import File
from indexer.readers.formats.markup import Element, flat_text, local_name, tree
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs, table_rows

_USUAL_BODY, _RELATIONSHIPS = "word/document.xml", "_rels/.rels"
_PROPERTIES = "docProps/core.xml"
_NOT_TEXT = ("pPr", "rPr", "del", "moveFrom", "instrText", "rt", "drawing", "pict", "Fallback")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_NOTES = "{*}footnoteReference", "{*}endnoteReference"
_OFF = {"0", "false", "off"}


def body_name(archive: Archive) -> str | None:
    """Finds the main part, which Word Online calls document2.xml. None if it is no Word file."""
    links = tree(archive.member(_RELATIONSHIPS)) if _RELATIONSHIPS in archive else ()
    mains = (link for link in links if link.get("Type", "").endswith("/officeDocument"))
    names = *(link.get("Target", "").lstrip("/") for link in mains), _USUAL_BODY
    return next((name for name in names if name.startswith("word/") and name in archive), None)


def read_docx(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    root = tree(archive.member(body_name(archive) or _USUAL_BODY))
    for element in root.iter():
        # Only <w:t> holds text; the rest is the layout of the XML.
        element.tail = None
        if local_name(element) != "t":
            element.text = None
    title = ""
    if _PROPERTIES in archive:
        title = flat_text(tree(archive.member(_PROPERTIES)).find("{*}title"))
    return Book(
        _text(root),
        Metadata(title) if title else None,
        rows=lambda: table_rows(root, "tr", ["tc"], _text),
    )


def _text(element: Element) -> str:
    return paragraphs(element, {"p"}, _replacement)


def _replacement(element: Element) -> str | None:
    name = local_name(element)
    if name != "r":
        return "" if name in _NOT_TEXT else _CHARACTERS.get(name)
    # A note with a mark of its own has that mark as the text of its run.
    has_own_mark = any(len(note.attrib) > 1 for note in element.iterchildren(*_NOTES))
    is_raised = any("superscript" in at.values() for at in element.iterfind("{*}rPr/{*}vertAlign"))
    is_hidden = any(_OFF.isdisjoint(at.values()) for at in element.iterfind("{*}rPr/{*}vanish"))
    is_marker = has_own_mark or (is_raised and is_note_marker(element, is_link=False))
    return "" if is_marker or is_hidden else None
