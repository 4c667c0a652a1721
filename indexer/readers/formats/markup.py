"""Parses XML as a stream, without loading external entities."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from diglot_core.model.errors import InputError
from indexer.readers.decoding import lines
from indexer.readers.files import File
from indexer.readers.tags import language_named, normal_tag
from indexer.readers.units import Label

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# A declaration that can be read as ASCII is not in UTF-16, whatever .NET wrote in it.
_FALSE_UTF16 = re.compile(rb"\A(.{0,3}<\?xml[^>]*encoding=.)utf-16", re.IGNORECASE)


def elements(file: File, *names: str) -> Iterator[Element]:
    """Yields each complete element with one of these names, and then frees it."""
    parser = _parser(file, names)
    for _ in _feed(file, parser):
        for _event, element in parser.read_events():
            assert isinstance(element, Element)
            yield element
            element.clear(keep_tail=True)
            while (previous := element.getprevious()) is not None:
                previous.getparent().remove(previous)  # type: ignore[union-attr]


def tree(file: File) -> Element:
    file.whole()  # refuses what is too large to hold
    *_, root = _feed(file, _parser(file, ["none"]))
    assert root is not None
    return root


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def flat_text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def language_label(code: str | None, position: int = 0) -> Label:
    tag = language_named(code or "") or normal_tag(code or "")
    return Label(tag or code or "an unnamed language", tag, True, position)


def _parser(file: File, names: Iterable[str]) -> etree.XMLPullParser:
    # Only the file's own entities are expanded, and no DTD is loaded.
    # huge_tree lets in the original document that Trados embeds as one text node.
    return etree.XMLPullParser(
        ["end"],
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8" if file.encoding else None,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )


def _feed(file: File, parser: etree.XMLPullParser) -> Iterator[Element | None]:
    """Feeds the parser, yielding None after each piece and the root at the end."""
    try:
        for piece in _pieces(file):
            parser.feed(piece)
            yield None
        root = parser.close()
        for error in parser.feed_error_log:
            if error.type_name.endswith("UNDECLARED_ENTITY"):
                raise etree.XMLSyntaxError(error.message, error.type, error.line, error.column)
        yield root
    except etree.XMLSyntaxError as error:
        cause = (error.msg or "").split(", line")[0].strip()
        advice = "Name its encoding with --encoding" if "encoding" in cause else "Export it again"
        raise InputError(
            f"{file.line(error.lineno or 1)}: the XML is cut off or not well-formed ({cause}). "
            f"{advice}, or mend that line."
        ) from error


def _pieces(file: File) -> Iterator[bytes]:
    if file.encoding:
        yield from map(str.encode, lines(file))
        return
    with file.open() as stream:
        yield _FALSE_UTF16.sub(rb"\1UTF-8", stream.read(1 << 16).lstrip(), count=1)
        yield from iter(lambda: stream.read(1 << 16), b"")
