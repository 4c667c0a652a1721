"""Reads an EPUB book's chapters in reading order."""

from urllib.parse import unquote

from lxml import etree

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from indexer.readers.archives import Archive
from indexer.readers.decoding import whole_text
from indexer.readers.files import File
from indexer.readers.formats.markup import Element, flat_text, tree
from indexer.readers.formats.prose import Book, is_note_marker, paragraphs
from indexer.readers.tags import normal_tag

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_BLOCKS = {
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "td", "th", "pre", "hr",
    "blockquote", "section", "article", "figcaption", "caption",
}  # fmt: skip
_NOT_TEXT = {"head", "script", "style", "nav", "rt", "rp", "svg"}
_NOTE_TYPES = {
    "noteref", "footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "pagebreak",
}  # fmt: skip


def read_epub(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    rootfile = tree(archive.member(CONTAINER)).find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise InputError(f"{file}: the book has no list of chapters. Export it again.")
    if _ENCRYPTION in archive and b"htm" in archive.member(_ENCRYPTION).whole():
        raise InputError(f"{file}: the book is locked with DRM. Use a copy that is not locked.")
    package_file = archive.member(rootfile.get("full-path", ""))
    package = tree(package_file)
    paths = {
        item.get("id"): unquote(item.get("href", ""))
        for item in package.iterfind(".//{*}item")
        if "html" in item.get("media-type", "html")
    }
    chapters = (
        _chapter(package_file.beside(paths[entry.get("idref")]))
        for entry in package.iterfind(".//{*}itemref")
        if entry.get("linear") != "no" and entry.get("idref") in paths
    )
    title, author, language = (
        flat_text(package.find(f".//{{*}}{name}")) for name in ("title", "creator", "language")
    )
    metadata = Metadata(title, author) if title else None
    return Book("\n\n".join(filter(None, chapters)), metadata, normal_tag(language))


def _chapter(file: File) -> str:
    if not file.head(1):
        return ""
    # Many books are not the well-formed XHTML that they claim to be.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(whole_text(file).encode(), parser)
    return "" if root is None else paragraphs(root, _BLOCKS, _replacement)


def _replacement(element: Element) -> str | None:
    if element.tag == "br":
        return "\n"
    kinds = f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "")
    is_link = element.tag == "a" and "#" in element.get("href", "")
    is_marker = (is_link or element.tag == "sup") and is_note_marker(element, is_link=is_link)
    return "" if is_marker or element.tag in _NOT_TEXT or _NOTE_TYPES & set(kinds.split()) else None
