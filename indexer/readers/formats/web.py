"""Reads saved web pages and Markdown, without their menus."""

import email
import email.policy
import logging
import re
from copy import deepcopy
from typing import cast

from lxml import etree
from lxml.html import HtmlElement

from diglot_core.model.pairs import Metadata
from diglot_core.readers import limits
from diglot_core.readers.decoding import markup_pieces, whole_text
from diglot_core.readers.files import File, NotDocumentError
from diglot_core.readers.markup import Element, flat_text
from indexer.readers.formats.prose import Book, paragraphs, table_rows
from indexer.readers.formats.structure import Headings, StructureReader
from indexer.readers.formats.xhtml import HtmlStructure, html_text, is_left_out, parse_html

WEB_ARCHIVE = re.compile(r"[\w-]+: .*?\ncontent-type: multipart/related", re.IGNORECASE | re.DOTALL)
_EXTRACTED_BLOCKS = {"p", "head", "item", "quote", "cell", "code", "div"}
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.{0,5000}?\n---\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*|\[\^[^\]\s]{1,40}\]", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?。！？]\W{0,3}$")
_LINK_SHARE = 0.8


def read_web_page(file: File) -> Book:
    from trafilatura import bare_extraction

    logging.getLogger("trafilatura").setLevel(logging.ERROR)
    root = _cleaned(parse_html(_markup(file)))
    page = cast(HtmlElement, deepcopy(root))
    found = bare_extraction(page, favor_recall=True, include_comments=False)
    if (body := getattr(found, "body", None)) is None or not flat_text(body):
        return _whole(root)
    headings = Headings("head", "rend")
    text = paragraphs(body, _EXTRACTED_BLOCKS, lambda e: "\n" if e.tag == "lb" else None, headings)
    return _book(root, text, headings)


def read_markdown(file: File) -> Book:
    from markdown_it import MarkdownIt

    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", whole_text(file, limits.MARKUP_BYTES)))
    # In prose, an indent starts a paragraph more often than it marks code.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    root = parse_html(parser.render(source))
    etree.strip_elements(root, "pre", "s", with_tail=False)
    return _whole(_cleaned(root))


def _whole(root: Element) -> Book:
    reader = HtmlStructure(lambda _: None)
    return _book(root, html_text(root, reader), reader)


def _book(root: Element, text: str, reader: StructureReader) -> Book:
    title = flat_text(root.find(".//h1")) if len(root.findall(".//h1")) == 1 else ""
    return Book(
        text,
        Metadata(title) if title else None,
        rows=lambda: table_rows(root, "tr", ["td", "th"], html_text),
        structure=reader.structure,
    )


def _markup(file: File) -> str:
    data = file.whole(limits.MARKUP_BYTES)
    if not WEB_ARCHIVE.match(data[:4096].decode("latin-1")):
        return "".join(markup_pieces(file))
    # A browser's "single file" is a MIME message.
    parts = email.message_from_bytes(data, policy=email.policy.default).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or not isinstance(content := page.get_payload(decode=True), bytes):
        raise NotDocumentError(str(file), "it holds no web page. Save the page again as HTML.")
    return "".join(markup_pieces(file.holding(content)))


def _cleaned(root: Element) -> Element:
    """Empties notes, pinyin, and blocks that are only links. Keeps the lines of <pre> apart."""
    for element in list(root.iter()):
        if is_left_out(element) or (element.tag in ("p", "li", "div") and _is_menu(element)):
            element.clear(keep_tail=True)
            element.tag = "left-out"
    etree.strip_tags(root, "left-out", "ruby", "rb")
    for block in list(root.iter("pre")):
        first, *rest = "".join(block.itertext()).split("\n")
        block.clear(keep_tail=True)
        block.tag, block.text = "p", first
        for line in rest:
            etree.SubElement(block, "br").tail = line
    return root


def _is_menu(block: Element) -> bool:
    """A sentence is no menu, even if each of its words links to a dictionary."""
    if next(block.iterdescendants("p", "li", "div"), None) is not None:
        return False
    linked = sum(len(flat_text(link)) for link in block.iterfind(".//a[@href]"))
    text = flat_text(block) if linked else ""
    return linked > _LINK_SHARE * sum(map(str.isalnum, text)) and not _SENTENCE_END.search(text)
