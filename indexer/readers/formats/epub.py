"""Reads an EPUB book's chapters in reading order."""

import posixpath
from collections.abc import Iterable
from functools import cache
from urllib.parse import unquote

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from diglot_core.readers.decoding import whole_text
from diglot_core.readers.files import File
from diglot_core.readers.markup import Element, flat_text, tree
from diglot_core.readers.tags import normal_tag
from indexer.readers.archives import Archive
from indexer.readers.formats.prose import Book
from indexer.readers.formats.xhtml import HtmlStructure, html_text, parse_html

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(file: File) -> Book:
    archive = Archive(file, own_encodings=True)
    rootfile = tree(archive.member(CONTAINER)).find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise InputError("%(name)s: the book has no list of chapters. Export it again.", name=file)
    if _ENCRYPTION in archive and b"htm" in archive.member(_ENCRYPTION).whole():
        raise InputError(
            "%(name)s: the book is locked with DRM. Use a copy that is not locked.", name=file
        )
    package_file = archive.member(rootfile.get("full-path", ""))
    package = tree(package_file)
    paths = {
        item.get("id"): unquote(item.get("href", ""))
        for item in package.iterfind(".//{*}item")
        if "html" in item.get("media-type", "html")
    }
    chapters = _Chapters(package_file, paths.values())
    text = "\n\n".join(
        found
        for entry in package.iterfind(".//{*}itemref")
        if entry.get("linear") != "no" and entry.get("idref") in paths
        if (found := chapters.text(paths[entry.get("idref")]))
    )
    title, author, language = (
        flat_text(package.find(f".//{{*}}{name}")) for name in ("title", "creator", "language")
    )
    metadata = Metadata(title, author) if title else None
    return Book(text, metadata, normal_tag(language), structure=chapters.reader.structure)


class _Chapters:
    """Keeps each file that it parses, since a note may be in another file than its mark."""

    def __init__(self, package_file: File, paths: Iterable[str]) -> None:
        self._package_file, self._listed = package_file, set(map(posixpath.normpath, paths))
        self._root, self._by_id = cache(self._parse), cache(self._targets)
        self._path = ""
        self.reader = HtmlStructure(self._follow)

    def text(self, path: str) -> str:
        self._path = posixpath.normpath(path)
        return html_text(self._root(self._path), self.reader)

    def _parse(self, path: str) -> Element:
        file = self._package_file.beside(path)
        return parse_html(whole_text(file) if file.head(1) else "")

    def _targets(self, path: str) -> dict[str | None, Element]:
        try:
            return {each.get("id") or each.get("name"): each for each in self._root(path).iter()}
        except InputError:
            return {}  # the text can be read without a missing file of notes

    def _follow(self, address: str) -> Element | None:
        name, _, fragment = unquote(address).partition("#")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(self._path), name))
        path = beside if name else self._path
        return self._by_id(path).get(fragment) if path in self._listed else None
