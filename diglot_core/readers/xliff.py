"""Reads XLIFF 1.2, XLIFF 2, and the dialects of Trados, memoQ and Phrase."""

import re
from collections.abc import Container, Iterator

from diglot_core.readers.files import File
from diglot_core.readers.inline import is_break, segment_text, without_phrase_codes
from diglot_core.readers.markup import XML_LANG, Element, elements, language_label, local_name
from diglot_core.readers.units import Label, Unit

_LANGUAGE_ATTRIBUTES = ("source-language", "srcLang"), ("target-language", "trgLang")
_UNTRANSLATED = {"new", "needs-translation", "initial"}
_INDENT = re.compile(r"(?<![ \t])[ \t]*+\n\s*")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def xliff_units(file: File) -> Iterator[Unit]:
    breaks: set[str | None] = set()
    for unit, source, target in _parts(file, breaks):
        labels = _label(unit, source, 0), _label(unit, target, 1)
        for start, sources, targets in _segments(unit, source, target):
            texts = [
                " ".join(_text(part, breaks) for part in parts) for parts in (sources, targets)
            ]
            is_copy = texts[0].strip() and texts[0] == texts[1] and _is_untranslated(unit, target)
            yield Unit(
                file.line(start.sourceline),
                list(zip(labels, texts, strict=True)),
                problem="it is not translated" if is_copy else "",
            )


def _parts(
    file: File, breaks: set[str | None]
) -> Iterator[tuple[Element, Element | None, Element | None]]:
    """Yields each unit or segment, its source and its target. Fills `breaks` from Trados's tags."""
    for element in elements(file, "trans-unit", "unit", "tag-defs"):
        if local_name(element) == "tag-defs":
            breaks.clear()
            breaks.update(tag.get("id") for tag in element if any(map(is_break, tag)))
        elif local_name(element) == "trans-unit":
            yield element, element.find("{*}source"), element.find("{*}target")
        else:
            yield from _in_order(element)


def _in_order(unit: Element) -> Iterator[tuple[Element, Element | None, Element | None]]:
    """Gives each segment of XLIFF 2 the target that `order` puts in its place."""
    parts = list(unit.iterchildren("{*}segment", "{*}ignorable"))
    segments = {n: part for n, part in enumerate(parts, 1) if local_name(part) == "segment"}
    targets = {n: part.find("{*}target") for n, part in segments.items()}

    def place(number: int) -> int:
        order = "" if (target := targets[number]) is None else target.get("order", "")
        return int(order) if re.fullmatch("[0-9]{1,9}", order) else number

    for part, number in zip(segments.values(), sorted(targets, key=place), strict=True):
        yield part, part.find("{*}source"), targets[number]


def _segments(
    unit: Element, source: Element | None, target: Element | None
) -> Iterator[tuple[Element, list[Element], list[Element]]]:
    """Yields each segment's first element, its source and its target."""
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if sources and targets:
        for key, parts in (targets | sources).items():
            yield parts[0], sources.get(key, []), targets.get(key, [])
    else:
        yield unit, [source] if source is not None else [], [target] if target is not None else []


def _marked(parent: Element | None) -> dict[str | None, list[Element]]:
    marks: dict[str | None, list[Element]] = {}
    for mark in () if parent is None else parent.iterfind(".//{*}mrk[@mtype='seg']"):
        marks.setdefault(mark.get("mid"), []).append(mark)
    return marks


def _text(element: Element, breaks: Container[str | None]) -> str:
    text = without_phrase_codes(segment_text(element, breaks), is_certain=True)
    return text if _inherited(element, _XML_SPACE) == "preserve" else _INDENT.sub(" ", text)


def _label(unit: Element, side: Element | None, position: int) -> Label:
    code = _inherited(unit, *_LANGUAGE_ATTRIBUTES[position])
    return language_label(code or (None if side is None else side.get(XML_LANG)), position)


def _is_untranslated(unit: Element, target: Element | None) -> bool:
    state = _inherited(unit if target is None else target, "state")
    return state in _UNTRANSLATED or _inherited(unit, "translate") == "no"


def _inherited(element: Element, *attributes: str) -> str | None:
    values = (
        holder.get(name) for holder in (element, *element.iterancestors()) for name in attributes
    )
    return next(filter(None, values), None)
