from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Metadata
from tests.indexer.readers.support import CHINESE, read_text, text_source, write, write_zip

TEXT = "Глава 1\n\nМы любим море.\nДа.\n\n他打开了窗户。"

DOCUMENT = """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Глава</w:t><w:tab/><w:t>1</w:t></w:r>
</w:p><w:p/><w:p><w:r><w:t xml:space="preserve">Мы </w:t></w:r>
<w:del><w:r><w:delText>не </w:delText></w:r></w:del><w:ins><w:r><w:t>любим</w:t></w:r></w:ins>
<w:r><w:footnoteReference w:customMarkFollows="1" w:id="1"/><w:t>а</w:t></w:r>
<w:hyperlink><w:r><w:t xml:space="preserve"> море.</w:t></w:r></w:hyperlink>
<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>[2]</w:t></w:r>
<w:r><w:rPr><w:vanish/></w:rPr><w:t>тайна</w:t></w:r><w:r><w:br/><w:t>Да.</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>他打开了窗户。</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>"""

EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
    "OPS/book.opf": """<package xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>Море</dc:title><dc:creator>Иван Иванов</dc:creator></metadata>
        <manifest><item id="a" href="a.xhtml"/><item id="b" href="../b%201.xhtml"/>
        <item id="n" href="notes.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="n" linear="no"/><itemref idref="a"/></spine>
        </package>""",
    "b 1.xhtml": """<?xml version="1.0" encoding="utf-8"?><html><head><title/><style>p {}</style>
        </head><body><h1><a id="top"/>Глава &#49;</h1><p>Мы <i>лю</i>бим
        море<a href="notes.xhtml#1"><sup>1</sup></a>.<br/>Да.<a epub:type="noteref">a</a></p>
        <aside epub:type="footnote"><p>Сноска</p></aside></body></html>""",
    "OPS/a.xhtml": "<p>他打开了窗\n  <ruby>户<rt>hù</rt></ruby>。<sup>〔1〕</sup>",
    "OPS/notes.xhtml": "<p>Сноска</p>",
}

FB2 = """<?xml version="1.0" encoding="windows-1251"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><title-info>
<author><first-name>Иван</first-name><last-name>Иванов</last-name></author>
<book-title>Море</book-title><lang>en</lang></title-info></description>
<body><section><title><p>Глава 1</p></title><empty-line/>
<p>Мы <emphasis>любим</emphasis> море<a type="note">[1]</a>.</p>
<poem><stanza><v>Да.</v></stanza></poem></section></body>
<body name="notes"><section><p>Сноска</p></section></body><binary>AAAA</binary></FictionBook>"""


def test_docx(tmp_path: Path) -> None:
    assert read_text(write_zip(tmp_path / "a.docx", {"word/document.xml": DOCUMENT})) == TEXT


def test_docx_from_word_online(tmp_path: Path) -> None:
    link = '<Relationship Type="http://x/officeDocument" Target="/word/document2.xml"/>'
    runs = [
        ("", "Пункт "),
        ('<vertAlign val="baseline"/>', "(1)"),
        ('<vanish val="off"/>', " наш."),
    ]
    body = "".join(f"<r><rPr>{style}</rPr><t>{text}</t></r>" for style, text in runs)
    members = {
        "_rels/.rels": f"<Relationships>{link}</Relationships>",
        "word/document2.xml": f"<document><p>{body}</p></document>",
    }
    assert read_text(write_zip(tmp_path / "a.docx", members)) == "Пункт (1) наш."


def test_epub_with_cdata_and_html5_blocks(tmp_path: Path) -> None:
    chapter = (
        '<html><head><script src="a.js"/></head><body><header>Море</header>Шторм'
        "<p><![CDATA[Да & <нет>.]]></p><footer>Конец</footer><aside>Всё</aside></body></html>"
    )
    path = write_zip(tmp_path / "a.epub", {**EPUB, "b 1.xhtml": chapter, "OPS/a.xhtml": "<!---->"})
    assert read_text(path).split("\n\n") == ["Море", "Шторм", "Да & <нет>.", "Конец", "Всё"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_fb2_with_html_entities(tmp_path: Path, encoding: str) -> None:
    book = FB2.replace("<v>Да.", "<v>Да&nbsp;&mdash; А & Б<![CDATA[ & В]]>.")
    assert read_text(write(tmp_path / "a.fb2", book, encoding)).endswith("Да\xa0— А & Б & В.")


def test_epub(tmp_path: Path) -> None:
    assert read_text(write_zip(tmp_path / "a.epub", EPUB), "cp1251") == TEXT


def test_fb2_gives_its_text_and_its_title(tmp_path: Path) -> None:
    book = write_zip(tmp_path / "a.fb2.zip", {"a.fb2": FB2.encode("cp1251")})
    source = text_source(book, write(tmp_path / "b.txt", CHINESE))
    assert source.langs == ("ru", "zh")
    assert source.texts[0] == "Глава 1\n\nМы любим море.\n\nДа."
    assert source.metadata == Metadata("Море", "Иван Иванов")


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"word/document.xml": "<document><p/></document>"}, "it has no text"),
        ({"word/document.xml": DOCUMENT[:200]}, "line 3: the XML is cut off"),
        ({**EPUB, "META-INF/encryption.xml": '<ref URI="OPS/a.xhtml"/>'}, "DRM"),
        ({name: EPUB[name] for name in list(EPUB)[:3]}, r"a\.xhtml: there is no such file"),
    ],
)
def test_refusals(tmp_path: Path, members: dict[str, str], message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_text(write_zip(tmp_path / "book", members))


def test_a_cut_off_book(tmp_path: Path) -> None:
    path = write_zip(tmp_path / "a.epub", EPUB)
    with pytest.raises(InputError, match=r"a\.epub: the archive is cut off"):
        read_text(write(path, path.read_bytes()[:500]))
