"""Detects a file's format from its content, since names often mislead."""

import re
from enum import Enum, auto

from indexer.readers.archives import Archive
from indexer.readers.files import File, NotDocumentError
from indexer.readers.formats import docx, epub


class Kind(Enum):
    ARCHIVE = auto()
    WORKBOOK = auto()
    TABLE = auto()
    JSON = auto()
    PHARAOH = auto()
    TMX = auto()
    XLIFF = auto()
    RNC = auto()
    DOCX = auto()
    EPUB = auto()
    FB2 = auto()
    PLAIN = auto()
    """A raw text, or a table with a name that does not say so."""


RAW_TEXTS = {Kind.PLAIN, Kind.DOCX, Kind.EPUB, Kind.FB2}

_BY_MEMBER = {epub.CONTAINER: Kind.EPUB, "xl/workbook.xml": Kind.WORKBOOK}
_BY_SUFFIX = {
    **dict.fromkeys((".tsv", ".tab", ".csv"), Kind.TABLE),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Kind.JSON),
}
_BY_ROOT = {"tmx": Kind.TMX, "xliff": Kind.XLIFF, "FictionBook": Kind.FB2}
_UNSUPPORTED = {
    "a PDF. Save its text as TXT or DOCX": re.compile(rb"%PDF-"),
    "RTF. Save it as TXT or DOCX": re.compile(rb"\{\\rtf"),
    "an old or password-locked Office file. Save it as DOCX or XLSX": re.compile(rb"\xd0\xcf\x11"),
    "a tar, RAR or 7z archive. Unpack it": re.compile(rb"Rar!\x1a|7z\xbc\xaf|.{257}ustar", re.S),
    "an image. Give the text as TXT or DOCX": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
}
_XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|tmx|xliff|FictionBook|html|document)")
_ROOT = re.compile(r"<(?:\w+:)?(\w+)")
_PROLOG = re.compile(r"<!--.*?(?:-->|$)|<!ENTITY[^>]*>", re.S)


def kind_of(file: File) -> Kind:
    head = file.head(1 << 16)
    if file.suffix in (".xls", ".ods") and head.startswith((b"\xd0\xcf\x11", b"PK")):
        return Kind.WORKBOOK
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        archive = Archive(file, own_encodings=True)
        if docx.body_name(archive):
            return Kind.DOCX
        return next((kind for name, kind in _BY_MEMBER.items() if name in archive), Kind.ARCHIVE)
    for description, signature in _UNSUPPORTED.items():
        if signature.match(head):
            raise NotDocumentError(str(file), f"it is {description}.")
    # Syntax is ASCII in every encoding, once the zero bytes of UTF-16 are gone.
    start = head.replace(b"\0", b"").decode("latin-1").lstrip("ï»¿ÿþ \t\r\n")
    if _XML_START.match(start):
        return _xml_kind(file, start)
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix]
    if start.startswith('{"'):
        return Kind.JSON
    return Kind.PHARAOH if start.count("|||") > len(re.findall(r"\n.", start)) / 2 else Kind.PLAIN


def _xml_kind(file: File, start: str) -> Kind:
    root = _ROOT.search(_PROLOG.sub("", start))
    if root and root[1] in _BY_ROOT:
        return _BY_ROOT[root[1]]
    # With no root at all, the parser will say where the file breaks off.
    if not root or re.search(r"<se\s[^<>]*lang\s*=", start):
        return Kind.RNC
    raise NotDocumentError(
        str(file),
        f"it is <{root[1]}> markup, and not TMX, XLIFF, FB2 or the Russian National Corpus's XML. "
        "Save it in one of those, or as plain text.",
    )
