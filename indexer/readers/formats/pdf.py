"""Reads the text layer of a PDF, as lines with their places on the page."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from diglot_core.languages.folding import normalise
from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File, NotDocumentError
from indexer.readers.formats.pdf_layout import PrintedLine, running_text
from indexer.readers.formats.prose import Book

_LEAST_CHARACTERS = 40
"""On a page with a picture. A scan may still carry a stamp or a page number."""
_HYPHEN_AT_END = "\x02\ufffe"
_LINE = re.compile(
    rf"[^\s{_HYPHEN_AT_END}](?:[^\r\n{_HYPHEN_AT_END}]*[^\s{_HYPHEN_AT_END}])?[{_HYPHEN_AT_END}]?"
)
_GLYPH_FORMS = re.compile("[\u2e80-\u2fdf\uf900-\ufb06]")
"""Ligatures, and the radicals that fonts draw with the same glyph as an ordinary character."""


def read_pdf(file: File) -> Book:
    import pypdfium2

    pages: list[list[PrintedLine]] = []
    scanned = 0
    try:
        with closing(pypdfium2.PdfDocument(file.whole())) as document:
            if len(document) > limits.PDF_PAGES:
                raise InputError(
                    "%(name)s: it has more than the limit of %(limit)s pages. Split it.",
                    name=file,
                    limit=limits.PDF_PAGES,
                )
            for page in document:
                with closing(page):
                    pages.append(list(_lines(page.get_textpage(), len(pages))))
                    if sum(len(line.text) for line in pages[-1]) < _LEAST_CHARACTERS:
                        scanned += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    except pypdfium2.PdfiumError as error:
        raise InputError(
            "%(name)s: the PDF is cut off, damaged or locked with a password. Download it again, "
            "or save a copy with no password.",
            name=file,
        ) from error
    if scanned > len(pages) / 2 or not any(pages):
        raise NotDocumentError(
            str(file),
            "it is a scan, with no text layer. Recognise its text with an OCR program, "
            "such as OCRmyPDF, and add the result.",
        )
    return Book(running_text(pages))


def _lines(text_page: Any, number: int) -> Iterator[PrintedLine]:
    from pypdfium2 import raw

    # Read by index, since boxes are found by it and PDFium's whole text leaves characters out.
    codes = (raw.FPDFText_GetUnicode(text_page.raw, n) for n in range(text_page.count_chars()))
    characters = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    for found in _LINE.finditer(characters):
        left, bottom, _, top = text_page.get_charbox(found.start(), loose=True)
        right = text_page.get_charbox(found.end() - 1, loose=True)[2]
        size = raw.FPDFText_GetFontSize(text_page.raw, (found.start() + found.end()) // 2)
        text = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = re.sub(
            f"[{_HYPHEN_AT_END}]", "-", _GLYPH_FORMS.sub(lambda glyph: normalise(glyph[0]), text)
        )
        if text:
            yield PrintedLine(text, number, left, right, (top + bottom) / 2, top - bottom, size)
