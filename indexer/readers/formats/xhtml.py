"""Parses HTML and extracts its text, for EPUB chapters and web pages alike."""

import html
import re
from collections.abc import Callable

from lxml import html as lxml_html

from diglot_core.model.layout import PairKind
from diglot_core.readers.markup import Element, flat_text
from indexer.readers.formats.prose import is_note_marker, paragraphs
from indexer.readers.formats.structure import MAX_NOTE, BlockKind, StructureReader

_BLOCKS = {
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "pre", "hr",
    "blockquote", "section", "article", "figcaption", "caption", "header", "footer", "main",
    "aside", "address", "figure", "hgroup", "details", "summary", "center", "fieldset", "legend",
    "ul", "ol", "dl", "table", "tr", "form",
}  # fmt: skip
_NOT_TEXT = {"head", "script", "style", "template", "nav", "rt", "rp", "svg"}
_NOTE_TYPES = {
    "noteref", "footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "pagebreak",
}  # fmt: skip
_HEADINGS = "h1", "h2", "h3", "h4", "h5", "h6"
_VERSE = re.compile(r"\b(?:poem|poetry|stanza|verse)", re.I)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)


def parse_html(markup: str) -> Element:
    """Parses leniently, since many books are not the well-formed XHTML that they claim to be."""
    parser = lxml_html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    # An HTML parser takes CDATA for a comment.
    parser.feed(_CDATA.sub(lambda found: html.escape(found[1]), markup).encode() or b" ")
    root = parser.close()
    return lxml_html.Element("html") if root is None else root


def html_text(root: Element, reader: StructureReader | None = None) -> str:
    return paragraphs(root, _BLOCKS, _replacement, reader)


class HtmlStructure(StructureReader):
    def __init__(self, follow: Callable[[str], Element | None]) -> None:
        """`follow` finds the element that a link's address names."""
        super().__init__()
        self._follow = follow
        self._notes: set[Element] = set()

    def kind_of(self, element: Element) -> BlockKind | None:
        if element in self._notes:
            return PairKind.NOTE, 0
        if element.tag in _HEADINGS:
            return PairKind.HEADING, _HEADINGS.index(element.tag) + 1
        names = f"{element.get('class', '')} {element.get('epub:type', '')}"
        return (PairKind.VERSE, 0) if element.tag in _BLOCKS and _VERSE.search(names) else None

    def note_of(self, element: Element) -> str:
        if element.tag not in ("a", "sup") or not is_left_out(element):
            return ""
        link = next(element.iter("a"), element)
        target, label = self._follow(link.get("href", "")), flat_text(element)
        # A mark that starts its paragraph leads back from a note, or is an item of the contents.
        if target is None or flat_text(_block_of(element)).startswith(label or "\0"):
            return ""
        note = _block_of(target)
        text, number = flat_text(note), label.strip("[]()")
        is_note = any(map(is_left_out, (note, *note.iterancestors())))
        is_numbered = text.lstrip("[(").startswith(number) and note.tag not in _HEADINGS
        if len(text) > MAX_NOTE or not (is_note or is_numbered):
            return ""
        self._notes.add(note)
        text = paragraphs(note, _BLOCKS, lambda e: None if e is note else _replacement(e))
        return re.sub(rf"\A[\[(]?{re.escape(number)}\b[\])]?\.?|\A\.|↩\ufe0e?", "", text)


def _block_of(element: Element) -> Element:
    return next((e for e in (element, *element.iterancestors()) if e.tag in _BLOCKS), element)


def is_left_out(element: Element) -> bool:
    """Whether an element is no part of the running text: a script, a note or a note's marker."""
    kinds = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "")
    is_link = element.tag == "a" and "#" in element.get("href", "")
    is_marker = (is_link or element.tag == "sup") and is_note_marker(element, is_link=is_link)
    return is_marker or element.tag in _NOT_TEXT or not _NOTE_TYPES.isdisjoint(kinds.split())


def _replacement(element: Element) -> str | None:
    if element.tag == "br":
        return "\n"
    return "" if is_left_out(element) else None
