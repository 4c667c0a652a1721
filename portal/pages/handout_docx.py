"""A handout as a Word document, which a teacher can go on editing."""

import re
import unicodedata
from io import BytesIO
from typing import TYPE_CHECKING, Any

from diglot_core.exports.tmx import without_controls
from diglot_core.model.pairs import primary
from portal.pages.handout_layout import Handout
from portal.pages.passages import Column

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_WRITING_LINES = 2
_STOPS = str.maketrans("。、", ".,")


def handout_docx(handout: Handout) -> bytes:
    document = _new_document()
    if handout.title:
        document.add_heading(_one_line(handout.title))
    if handout.instruction:
        document.add_paragraph(handout.instruction)
    for number, exercise in enumerate(handout.exercises.values(), start=1):
        for place, column in enumerate(exercise.shown):
            _add_sentence(document, [column], 0 if place else number)
        for _ in range(_WRITING_LINES * exercise.needs_room):
            document.add_paragraph("\t", "Writing Line")
        source = filter(None, (exercise.source.author, exercise.source.title))
        document.add_paragraph(_one_line(", ".join(source)), "Source")
    if handout.key_heading:
        document.add_heading(handout.key_heading).paragraph_format.page_break_before = True
        for number, exercise in enumerate(handout.exercises.values(), start=1):
            _add_sentence(document, exercise.answer, number, "Answer")
    document.save(file := BytesIO())
    return file.getvalue()


def _new_document() -> "Document":
    import docx  # few requests need it
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
    from docx.oxml.ns import qn
    from docx.shared import Mm, Pt, RGBColor

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    page, normal = document.sections[0], document.styles["Normal"]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    normal.font.name, normal.font.size = "Times New Roman", Pt(12)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    document.styles["Heading 1"].font.color.rgb = RGBColor(0, 0, 0)
    sizes = {"Sentence": 12, "Answer": 12, "Pinyin": 10, "Writing Line": 12, "Source": 8}
    for name, size in sizes.items():
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size, layout = normal, Pt(size), style.paragraph_format
        layout.left_indent, layout.space_after = Mm(9), Pt(12 if name == "Source" else 3)
        # An exercise stays on one page, down to its source.
        layout.keep_with_next = name in ("Sentence", "Writing Line")
        if name == "Writing Line":
            layout.space_before = Pt(8)
            layout.tab_stops.add_tab_stop(Mm(170), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)
    return document


def _add_sentence(
    document: "Document", columns: list[Column], number: int, style: str = "Sentence"
) -> None:
    """Several columns are the words of one answer. Pinyin gets a line of its own."""
    paragraph = document.add_paragraph(f"{number}.\t" if number else "", style)
    if number:
        indent = document.styles[style].paragraph_format.left_indent
        paragraph.paragraph_format.first_line_indent = -indent
    for place, column in enumerate(columns):
        paragraph.add_run(", " if place else "")
        for kind, pieces in column.runs:
            text = "".join(text for text, _, _ in pieces)
            _add_text(paragraph, text, column.lang, is_bold=kind == "core")
    if pinyin := ", ".join(filter(None, map(_pinyin, columns))):
        line = document.add_paragraph(pinyin, "Pinyin")
        line.paragraph_format.keep_with_next = style == "Sentence"


def _pinyin(column: Column) -> str:
    """A sentence in pinyin, with its blanks, numbers and punctuation. Empty if it has none."""
    pieces = [piece for run in column.runs for piece in run.pieces]
    if not any(pinyin for _, _, pinyin in pieces):
        return ""
    line = unicodedata.normalize("NFKC", " ".join(pinyin or text for text, _, pinyin in pieces))
    return re.sub(r" (?=[,.:;!?)”]|r\b)|(?<=[(“]) ", "", _one_line(line.translate(_STOPS))).strip()


def _add_text(paragraph: "Paragraph", text: str, lang: str, *, is_bold: bool) -> None:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    run = paragraph.add_run(_one_line(text))
    run.bold = is_bold or None
    # Word picks fonts and checks spelling by the language.
    tags = {qn("w:eastAsia"): "zh-CN"} if primary(lang) == "zh" else {qn("w:val"): primary(lang)}
    properties: Any = run.element.get_or_add_rPr()
    properties.append(OxmlElement("w:lang", tags))


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", without_controls(text))
