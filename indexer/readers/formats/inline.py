"""Extracts a TMX or XLIFF segment's text, without its inline formatting codes."""

import re

from lxml import etree

from diglot_core.exports.tmx import CODE_POINT
from indexer.readers.formats.markup import Element, local_name

_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}
_BREAK = re.compile(r"<(w:)?(br|tab)\b|\\(line|tab|par|n)\b|^(lb|x-tab|xlf:lb)$", re.IGNORECASE)
_HEX = re.compile("[0-9A-Fa-f]{1,5}")


def segment_text(segment: Element) -> str:
    if not len(segment):
        return segment.text or ""
    pieces = []
    walk = etree.iterwalk(segment, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            pieces.append(element.tail if element is not segment else "")
        elif (replacement := _replacement(element)) is not None:
            pieces.append(replacement)
            walk.skip_subtree()
        else:
            pieces.append(element.text)
    return "".join(filter(None, pieces))


def _replacement(element: Element) -> str | None:
    """Returns the text that replaces a formatting element, or None for ordinary content."""
    name = local_name(element)
    if name == "cp" or element.get("type") == CODE_POINT:
        code = element.get("hex") or element.text or ""
        return chr(int(code, 16)) if _HEX.fullmatch(code) else ""
    if name in _CODES:
        kinds = element.text, *map(element.get, ("type", "ctype", "subType", "equiv-text"))
        # A line break or a tab keeps the words around it apart.
        return " " if any(kind and _BREAK.search(kind) for kind in kinds) else ""
    return "" if element.get("mtype") == "x-sdl-deleted" else None
