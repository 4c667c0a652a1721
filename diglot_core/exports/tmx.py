"""TMX 1.4."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from xml.sax.saxutils import escape, quoteattr

from diglot_core.model.pairs import Document, Langs, Pair

CODE_POINT = "x-code-point"
"""The type of a placeholder for a character that XML forbids. It holds the code in hexadecimal."""

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_tmx(langs: Langs, pairs: Iterable[tuple[Document, Pair]]) -> Iterator[str]:
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Diglot" creationtoolversion="{version("diglot")}" o-tmf="Diglot" '
        f'segtype="sentence" adminlang="en" srclang={quoteattr(langs[0])} datatype="plaintext"/>\n'
        "<body>\n"
    )
    for document, pair in pairs:
        if pair.is_paired:
            title = xml_text(document.metadata.title)
            variants = "".join(
                f"  <tuv xml:lang={quoteattr(lang)}><seg>{_segment(side.text)}</seg></tuv>\n"
                for lang, side in zip(langs, pair.sides, strict=True)
            )
            yield f'<tu>\n  <prop type="x-document">{title}</prop>\n{variants}</tu>\n'
    yield "</body>\n</tmx>\n"


def xml_text(text: str) -> str:
    return escape(without_controls(text))


def without_controls(text: str) -> str:
    """Puts spaces for the characters that XML forbids."""
    return _FORBIDDEN.sub(" ", text)


def _segment(text: str) -> str:
    # A parser would read a bare carriage return as a line feed.
    escaped = escape(text, {"\r": "&#13;"})
    return _FORBIDDEN.sub(lambda found: f'<ph type="{CODE_POINT}">{ord(found[0]):X}</ph>', escaped)
