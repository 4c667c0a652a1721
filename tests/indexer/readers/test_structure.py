"""Headings, verse and notes, from a book's markup or from plain text to its sentences."""

import pytest

from diglot_core.languages import language
from diglot_core.readers.files import on_disk
from indexer.readers.texts import read_book
from indexer.sentences import split_text
from tests.indexer.readers.support import write, write_zip

DOCX = {
    "word/document.xml": """<document><p><pPr><pStyle val="my"/></pPr><r><t>Шторм.</t></r></p>
        <p><pPr><pStyle val="s"/></pPr><r><t>Море шумит,</t><br/><t>лодка спит.</t></r></p>
        <p><r><t>Мы ели щи</t></r><r><footnoteReference id="2"/></r><r><t> дома.</t></r></p>
        </document>""",
    "word/styles.xml": """<styles><style styleId="1"><name val="heading 1"/></style>
        <style styleId="my"><name val="Моя глава"/><basedOn val="1"/></style>
        <style styleId="s"><name val="Стихи"/></style></styles>""",
    "word/footnotes.xml": """<footnotes><footnote id="0"><p><r><t>-</t></r></p></footnote>
        <footnote id="2"><p><r><footnoteRef/></r><r><t>Суп.</t></r></p></footnote></footnotes>""",
}
FB2 = """<FictionBook xmlns:l="http://www.w3.org/1999/xlink"><body><title><p>Шторм.</p></title>
<poem><stanza><v>Море шумит,</v><v>лодка спит.</v></stanza></poem>
<p>Мы ели щи<a l:href="#n" type="note">[1]</a> дома.</p></body><body name="notes">
<section id="n"><title><p>1</p></title><p>Суп.</p></section></body></FictionBook>"""


def epub(note, mark='<a href="../n.xhtml#n"><sup>1</sup></a>'):
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": """<package><item id="a" href="t/a.xhtml"/><item id="n" href="n.xhtml"/>
            <spine><itemref idref="a"/><itemref idref="n"/></spine></package>""",
        "t/a.xhtml": f"""<h1>Шторм.</h1><p class="stanza">Море шумит,<br/>лодка спит.</p>
            <p id="back">Мы ели щи{mark} дома.</p>""",
        "n.xhtml": note,
    }


def sentences_of(path):
    book = read_book(on_disk(path))
    return [(s.text, *s.layout[:4]) for s in split_text(book.text, language("ru"), book.structure)]


@pytest.mark.parametrize(
    "content",
    [
        DOCX,
        FB2,
        epub('<aside id="n" epub:type="footnote"><p>Суп.</p></aside>'),
        epub('<p><a id="n" href="t/a.xhtml#back">1</a>. Суп.</p>'),
    ],
    ids=["docx", "fb2", "epub3", "epub2"],
)
def test_every_format_gives_the_same_structure(tmp_path, content):
    save = write if isinstance(content, str) else write_zip
    assert sentences_of(save(tmp_path / "book", content)) == [
        ("Шторм.", "heading", 1, (0,), ""),
        ("Море шумит, лодка спит.", "verse", 0, (0, 12), ""),
        ("Мы ели щи дома.", "text", 0, (0,), ""),
        ("Суп.", "note", 0, (0,), "Мыелищи"),
    ]


def test_a_link_to_a_chapter_is_no_footnote(tmp_path):
    book = epub('<h1 id="n">2</h1><p>Утро.</p>', '<a href="../n.xhtml#n">2</a>')
    found = sentences_of(write_zip(tmp_path / "book", book))
    assert [each[:2] for each in found[-2:]] == [("2", "heading"), ("Утро.", "text")]


def test_verse_in_plain_text_is_told_from_short_speeches():
    verse = "Ветер воет за окном,\nСпит рыбак глубоким сном,\nА на башне у воды\nСвет горит один."
    speeches = "— Ты спишь?\n— Нет ещё.\nОн встал.\nОна молчала.\nБыло тихо.\nШёл дождь."
    sentences = split_text(f"{speeches}\n— Слушай:\n{verse}", language("ru"))
    assert [s.text for s in sentences if s.layout.kind == "verse"] == verse.split("\n")
