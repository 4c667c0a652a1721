"""Detects a file's format from its content, since names often mislead."""

import re
from enum import Enum

from diglot_core.model.errors import InputError
from diglot_core.readers.files import File, NotDocumentError
from indexer.readers.archives import Archive
from indexer.readers.formats import docx, epub, subtitles, web


class Kind(Enum):
    ARCHIVE = "zip archive"
    WORKBOOK = "workbook"
    TABLE = "TSV or CSV"
    JSON = "JSON"
    PHARAOH = "Pharaoh"
    TMX = "TMX"
    XLIFF = "XLIFF"
    RNC = "Russian National Corpus XML"
    DOCX = "DOCX"
    ODT = "ODT"
    EPUB = "EPUB"
    FB2 = "FB2"
    PDF = "PDF"
    WEB_PAGE = "web page"
    MARKDOWN = "Markdown"
    SUBTITLES = "subtitles"
    PLAIN = "plain text"
    """A raw text, or a table with a name that does not say so."""


RAW_TEXTS = {
    Kind.PLAIN, Kind.DOCX, Kind.ODT, Kind.EPUB, Kind.FB2, Kind.PDF, Kind.WEB_PAGE, Kind.MARKDOWN,
    Kind.SUBTITLES,
}  # fmt: skip

_BY_MEMBER = {epub.CONTAINER: Kind.EPUB, "xl/workbook.xml": Kind.WORKBOOK}
_BY_SUFFIX = {
    **dict.fromkeys((".tsv", ".tab", ".csv"), Kind.TABLE),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Kind.JSON),
    **dict.fromkeys((".md", ".markdown"), Kind.MARKDOWN),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Kind.WEB_PAGE),
}
_BY_ROOT = {"tmx": Kind.TMX, "xliff": Kind.XLIFF, "FictionBook": Kind.FB2}
_UNSUPPORTED = {
    InputError("it is RTF. Save it as TXT or DOCX."): re.compile(rb"\{\\rtf"),
    InputError("it is an old or password-locked Office file. Save it as DOCX or XLSX."): re.compile(
        rb"\xd0\xcf\x11"
    ),
    InputError("it is a tar, RAR or 7z archive. Unpack it."): re.compile(
        rb"Rar!\x1a|7z\xbc\xaf|.{257}ustar", re.S
    ),
    InputError("it is an image. Give the text as TXT or DOCX."): re.compile(
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"
    ),
}
_XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|tmx|xliff|FictionBook|html|document)", re.IGNORECASE)
_ROOT = re.compile(r"<(?:\w+:)?(\w+)")
_PROLOG = re.compile(r"<!--.*?(?:-->|$)|<!ENTITY[^>]*>", re.S)


def kind_of(file: File) -> Kind:
    head = file.head(1 << 16)
    if file.suffix in (".xls", ".ods") and head.startswith((b"\xd0\xcf\x11", b"PK")):
        return Kind.WORKBOOK
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip_kind(Archive(file, own_encodings=True))
    if head.lstrip().startswith(b"%PDF-"):
        return Kind.PDF
    for cause, signature in _UNSUPPORTED.items():
        if signature.match(head):
            raise NotDocumentError(str(file), "%(cause)s", cause=cause)
    # Syntax is ASCII in every encoding, once the zero bytes of UTF-16 are gone.
    start = head.replace(b"\0", b"").decode("latin-1").lstrip("ï»¿ÿþ \t\r\n")
    named = _BY_SUFFIX.get(file.suffix)
    if _XML_START.match(start) and named is not Kind.MARKDOWN:
        return _xml_kind(file, start, named)
    return named or _text_kind(start)


def _zip_kind(archive: Archive) -> Kind:
    if docx.body_name(archive):
        return Kind.DOCX
    if "mimetype" in archive and b"opendocument.text" in archive.member("mimetype").head(100):
        return Kind.ODT
    return next((kind for name, kind in _BY_MEMBER.items() if name in archive), Kind.ARCHIVE)


def _text_kind(start: str) -> Kind:
    if subtitles.SIGNATURE.search(start, 0, 500):
        return Kind.SUBTITLES
    if web.WEB_ARCHIVE.match(start, 0, 4096):
        return Kind.WEB_PAGE
    if start.startswith('{"'):
        return Kind.JSON
    return Kind.PHARAOH if start.count("|||") > len(re.findall(r"\n.", start)) / 2 else Kind.PLAIN


def _xml_kind(file: File, start: str, named: Kind | None) -> Kind:
    root = _ROOT.search(_PROLOG.sub("", start))
    if root and root[1] in _BY_ROOT:
        return _BY_ROOT[root[1]]
    if re.search(r"<se\s[^<>]*lang\s*=", start):
        return Kind.RNC
    if named is Kind.WEB_PAGE or re.search("<(!doctype )?html", start, re.IGNORECASE):
        return Kind.WEB_PAGE
    if not root:
        return Kind.RNC  # whose parser will say where the file breaks off
    raise NotDocumentError(
        str(file),
        "it is <%(tag)s> markup, and not HTML, TMX, XLIFF, FB2 or the Russian National Corpus's "
        "XML. Save it in one of those, or as plain text.",
        tag=root[1],
    )
