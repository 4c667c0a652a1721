"""Extracts a TMX or XLIFF segment's text, without its inline codes and tracked deletions."""

import html
import re
from collections.abc import Container

import regex
from lxml import etree

from diglot_core.exports.tmx import CODE_POINT
from diglot_core.readers.markup import Element, local_name

_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "ch"}
_BREAK = re.compile(
    r"<(\w+:)?(br|cr|tab|line-?break)\b|\\(line|tab|par|n|t)\b|^\s+$"
    r"|^(x-|xlf:)?(lb|br|tab|line-?break|new-?line|soft-?(break|return)|(character-)?(tab|nbsp|space))$",
    re.IGNORECASE,
)
_DESCRIPTIONS = "type", "ctype", "subType", "equiv-text", "equiv", "disp", "name"
_MEMOQ_CHARACTER = re.compile(r"""<mq:ch\s+val=(["'])(.*?)\1""", re.DOTALL)
_HEX = re.compile("[0-9A-Fa-f]{1,5}")
_PHRASE_PAIR = re.compile(r"\{(?:[biu^_]{1,4}|\d{1,3})>|<(?:[biu^_]{1,4}|\d{1,3})\}")
_PHRASE_SINGLE = regex.compile(r"(?:\{(?:\d{1,3}|j)\})+(?=([\p{Lu}\p{Ll}])?)")


def segment_text(segment: Element, breaks: Container[str | None] = ()) -> str:
    """`breaks` has the ids of codes that the file defines elsewhere as line breaks or tabs."""
    if not len(segment):
        return segment.text or ""
    pieces = []
    walk = etree.iterwalk(segment, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            pieces.append(element.tail if element is not segment else "")
        elif (replacement := _replacement(element, breaks)) is not None:
            pieces.append(replacement)
            walk.skip_subtree()
        else:
            pieces.append(element.text)
    return "".join(filter(None, pieces))


def without_phrase_codes(text: str, *, is_certain: bool) -> str:
    """Removes Phrase's {b>…<b} and {1}. Unless `is_certain`, a {1} by itself may be text."""
    if "{" not in text or not (is_certain or _PHRASE_PAIR.search(text)):
        return text
    # Between two words of a spaced script, such a code is a break.
    bare = _PHRASE_SINGLE.sub(lambda found: " " if found[1] else "", _PHRASE_PAIR.sub("", text))
    return re.sub("  +", " ", bare) if bare != text else text


def is_break(code: Element) -> bool:
    """Whether a code stands for a line break or a tab, which keeps the words around it apart."""
    kinds = code.text, *map(code.get, _DESCRIPTIONS)
    return any(kind and _BREAK.search(kind) for kind in kinds)


def _replacement(element: Element, breaks: Container[str | None]) -> str | None:
    """Returns the text that replaces a formatting element, or None for ordinary content."""
    name = local_name(element)
    if name == "cp" or element.get("type") == CODE_POINT:
        code = element.get("hex") or element.text or ""
        return chr(int(code, 16)) if _HEX.fullmatch(code) else ""
    if name in _CODES:
        found = _MEMOQ_CHARACTER.search(element.text or "")
        character = html.unescape(found[2]) if found else element.get("val")
        if character is not None:
            return character if len(character) == 1 and character.strip() else " "
        return " " if is_break(element) or (name == "x" and element.get("id") in breaks) else ""
    is_deleted = any(key.endswith("tctype") and value == "del" for key, value in element.items())
    return "" if is_deleted or element.get("mtype") == "x-sdl-deleted" else None
