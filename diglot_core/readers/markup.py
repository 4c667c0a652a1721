"""Parses XML as a stream, without loading external entities."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from lxml import etree

from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.decoding import markup_pieces
from diglot_core.readers.files import File
from diglot_core.readers.tags import language_named, normal_tag
from diglot_core.readers.units import Label

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PROLOG = re.compile(r"\A[\ufeff\s]*(?:<\?xml\s[^>]*>)?")
_FAULT = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&(?!(?:lt|gt|amp|quot);)"
    r"(?:(?P<name>[^\W\d][\w.:-]{0,60});|#(?P<number>[0-9]{1,9}|x[0-9A-Fa-f]{1,8});)?",
    re.S,
)
_UNFINISHED = re.compile(r"(?:&[^;&<]*|<[!\[CDAT]*)\Z")
_WORD_CONTROLS = {0: "", 0x1E: "-", 0x1F: ""}
"""Word writes its non-breaking and optional hyphens as control characters."""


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
        encoding="utf-8",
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
            parser.feed(piece.encode())
            yield None
        root = parser.close()
        for error in parser.feed_error_log:
            if error.type_name.endswith("UNDECLARED_ENTITY"):
                raise etree.XMLSyntaxError(error.message, error.type, error.line, error.column)
        yield root
    except etree.XMLSyntaxError as error:
        cause = (error.msg or "").split(", line")[0].strip()
        raise InputError(
            "%(place)s: the XML is cut off or not well-formed (%(cause)s). Export it again, or "
            "mend that line.",
            place=file.line(error.lineno or 1),
            cause=cause,
        ) from error


def _pieces(file: File) -> Iterator[str]:
    """Streams the text, mended where real programs write what XML forbids."""
    rest, is_first = "", True
    for piece in markup_pieces(file):
        text = _PROLOG.sub("", piece) if is_first else rest + piece
        # What may be cut in two waits for the next piece.
        cdata, cut = text.rfind("<![CDATA["), len(text)
        if cdata >= 0 and "]]>" not in text[cdata:] and cut - cdata < limits.LINE_CHARACTERS:
            cut = cdata
        elif unfinished := _UNFINISHED.search(text, max(cut - 64, 0)):
            cut = unfinished.start()
        yield _FAULT.sub(_mended, text[:cut])
        rest, is_first = text[cut:], False
    yield rest


def _mended(found: re.Match[str]) -> str:
    whole, name, number = found[0], found["name"], found["number"]
    if whole.startswith("<"):
        return whole
    if name:  # HTML's entities, such as &nbsp;
        return "".join(f"&#{ord(letter)};" for letter in html5.get(f"{name};", "")) or whole
    if whole == "&":
        return "&amp;"
    code = int(number.lstrip("x"), 16 if "x" in number else 10) if number else ord(whole)
    is_allowed = code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE
    return whole if is_allowed or 0xFFFF < code < 0x110000 else _WORD_CONTROLS.get(code, " ")
