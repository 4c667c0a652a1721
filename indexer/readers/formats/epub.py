"""Reads an EPUB book's chapters in reading order."""

from urllib.parse import unquote

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from indexer.readers.archives import Archive
from indexer.readers.decoding import whole_text
from indexer.readers.files import File
from indexer.readers.formats.markup import flat_text, tree
from indexer.readers.formats.prose import Book
from indexer.readers.formats.xhtml import html_text, parse_html
from indexer.readers.tags import normal_tag

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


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
    return html_text(parse_html(whole_text(file))) if file.head(1) else ""
