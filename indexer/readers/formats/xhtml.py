"""Parses HTML and extracts its text, for EPUB chapters and web pages alike."""

import html
import re

from lxml import html as lxml_html

from indexer.readers.formats.markup import Element
from indexer.readers.formats.prose import is_note_marker, paragraphs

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


def html_text(root: Element) -> str:
    return paragraphs(root, _BLOCKS, _replacement)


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
