"""Reads Word documents, with tracked changes accepted."""

import re

from diglot_core.model.layout import PairKind
from diglot_core.model.pairs import Metadata
from diglot_core.readers.files import File
from diglot_core.readers.markup import Element, flat_text, local_name, tree
from indexer.readers.archives import Archive
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs, table_rows
from indexer.readers.formats.structure import BlockKind, StructureReader

_USUAL_BODY, _RELATIONSHIPS = "word/document.xml", "_rels/.rels"
_PROPERTIES = "docProps/core.xml"
_NOT_TEXT = ("pPr", "rPr", "del", "moveFrom", "instrText", "rt", "drawing", "pict", "Fallback")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_NOTES = "{*}footnoteReference", "{*}endnoteReference"
_OFF = {"0", "false", "off"}
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.I)
_VERSE_STYLE = re.compile(r"verse|poe[mt]|stanza|стих|诗|詩", re.I)
_BODY_LEVEL, _DEEPEST_STYLE = "9", 10


def body_name(archive: Archive) -> str | None:
    """Finds the main part, which Word Online calls document2.xml. None if it is no Word file."""
    links = tree(archive.member(_RELATIONSHIPS)) if _RELATIONSHIPS in archive else ()
    mains = (link for link in links if link.get("Type", "").endswith("/officeDocument"))
    names = *(link.get("Target", "").lstrip("/") for link in mains), _USUAL_BODY
    return next((name for name in names if name.startswith("word/") and name in archive), None)


def read_docx(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    body = body_name(archive) or _USUAL_BODY
    root, reader = _part(archive, body), _DocxStructure(archive)
    title = ""
    if _PROPERTIES in archive:
        title = flat_text(tree(archive.member(_PROPERTIES)).find("{*}title"))
    return Book(
        _text(root, reader),
        Metadata(title) if title else None,
        rows=lambda: table_rows(root, "tr", ["tc"], _text),
        structure=reader.structure,
    )


class _DocxStructure(StructureReader):
    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self._styles = {
            _attribute(style, "styleId"): style
            for style in _optional_part(archive, "styles")
            if local_name(style) == "style"
        }
        self._notes = {
            (f"{name}Reference", _attribute(note, "id")): note
            for name in ("footnote", "endnote")
            for note in _optional_part(archive, f"{name}s")
        }

    def kind_of(self, element: Element) -> BlockKind | None:
        """Reads a paragraph's own outline level, then its style's, then those it is based on."""
        if local_name(element) != "p":
            return None
        style_id = _attribute(element.find("{*}pPr/{*}pStyle"))
        holder, name = element, ""
        for _ in range(_DEEPEST_STYLE):
            if (level := _attribute(holder.find("{*}pPr/{*}outlineLvl"))).isdecimal():
                return (PairKind.HEADING, int(level) + 1) if level != _BODY_LEVEL else None
            if heading := _HEADING_STYLE.fullmatch(name):
                return PairKind.HEADING, int(heading[1] or 1)
            if _VERSE_STYLE.search(name):
                return PairKind.VERSE, 0
            holder = self._styles.get(style_id, element)
            name = _attribute(holder.find("{*}name")) or style_id
            if not name:
                break
            style_id = _attribute(holder.find("{*}basedOn"))
        return None

    def note_of(self, element: Element) -> str:
        # The run is asked, since one with a mark of its own is skipped whole.
        marks = element.iterchildren(*_NOTES) if local_name(element) == "r" else ()
        notes = (self._notes.get((local_name(mark), _attribute(mark, "id"))) for mark in marks)
        return " ".join(_text(note) for note in notes if note is not None)


def _part(archive: Archive, name: str) -> Element:
    root = tree(archive.member(name))
    for element in root.iter():
        # Only <w:t> holds text; the rest is the layout of the XML.
        element.tail = None
        if local_name(element) != "t":
            element.text = None
    return root


def _optional_part(archive: Archive, stem: str) -> list[Element]:
    names = f"word/{stem}.xml", f"word/{stem}2.xml"
    return [child for name in names if name in archive for child in _part(archive, name)]


def _attribute(element: Element | None, name: str = "val") -> str:
    """Reads an attribute in any namespace, since strict files have another."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), "")


def _text(element: Element, reader: StructureReader | None = None) -> str:
    return paragraphs(element, {"p"}, _replacement, reader)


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
