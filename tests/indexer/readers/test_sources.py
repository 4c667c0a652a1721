"""Subtitles, web pages, PDF, and files that hold both languages."""

import pytest

from diglot_core.languages import language
from diglot_core.model.errors import InputError
from indexer.readers import limits, read
from indexer.sentences import split_cues
from indexer.sources import Cue
from tests.indexer.readers.support import (
    CHINESE,
    GERMAN_FRENCH,
    PAIRS,
    RUSSIAN,
    pair_source,
    pairs,
    read_text,
    srt,
    table,
    text_source,
    write,
    write_zip,
)
from tests.support import SAMPLE

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>Да, он</i>
{\\an8}открыл

2
00:00:03,500 --> 00:00:05,500
<font color="red">окно.</font> [стук]

3
01:00:00,000 --> 01:00:01,000
♪♪
"""
VTT = """WEBVTT

NOTE Это заметка

first
00:01.000 --> 00:03.000 align:start
<v Иван>Да, он
<c.red>от</c><00:02.000>крыл

NOTE и ещё
одна

second
00:03.500 --> 00:05.500
окно.
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.50,0:00:05.50,Default,,0,0,0,,окно.
Dialogue: 1,0:00:03.50,0:00:05.50,Shadow,,0,0,0,,окно.
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Заметка
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\\i1}Да, он\\Nоткрыл
"""
ODT = """<document-content xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><body>{}</body>
</document-content>"""
STORY = [line for line in (SAMPLE / "lighthouse.ru.txt").read_text("utf-8").split("\n") if line]


def lines_of(source):
    return [[line for line in text.split("\n") if line] for text in source.texts]


def odt(path, body):
    kind = "application/vnd.oasis.opendocument.text"
    return write_zip(path, {"mimetype": kind, "content.xml": ODT.format(body)})


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("content", [SRT, VTT, ASS], ids=["srt", "vtt", "ass"])
def test_subtitles_give_their_speech_and_its_times(tmp_path, content, encoding, end):
    path = write(tmp_path / "a.txt", content.replace("\n", end), encoding)
    cues, _ = text_source(path, write(tmp_path / "b.txt", CHINESE)).cues
    assert cues == [Cue(1, 3, "Да, он\nоткрыл"), Cue(3.5, 5.5, "окно.")]


@pytest.mark.parametrize(
    ("tag", "cues", "expected"),
    [
        ("ru", ["Да, он\nоткрыл", "окно. Мы тут."], [("Да, он открыл окно.", 0), ("Мы тут.", 5)]),
        ("ru", ["- Кто там?\n- Это я."], [("- Кто там?", 0), ("- Это я.", 1)]),
        ("zh", ["他打开了窗", "户。"], [("他打开了窗户。", 0)]),
        (
            "zh",
            ["他来了", "我们走吧", "好，", "走"],
            [("他来了", 0), ("我们走吧", 4), ("好，走", 8)],
        ),
    ],
)
def test_cues_are_joined_into_sentences(tag, cues, expected):
    found = split_cues([Cue(4 * n, 4 * n + 3, text) for n, text in enumerate(cues)], language(tag))
    assert [(each.text, int(each.layout.time[0])) for each in found] == expected


def test_bilingual_subtitles_alone_or_beside_a_third_language(tmp_path):
    both = write(tmp_path / "a.srt", srt(f"{chinese}\n{russian}" for russian, chinese in PAIRS))
    source = text_source(both, corpus_langs=("ru", "zh"))
    assert lines_of(source) == [RUSSIAN.splitlines(), CHINESE.splitlines()]
    assert [cue.start for cue in source.cues[1]] == [0, 4, 8]
    english = "Where have my keys gone?", "Yes, he opened the window.", "We all love the sea."
    write(both, srt(f"{zh}\n{en}" for (_, zh), en in zip(PAIRS, english, strict=True)))
    source = text_source(write(tmp_path / "b.srt", srt(RUSSIAN.splitlines())), both)
    assert lines_of(source) == [RUSSIAN.splitlines(), CHINESE.splitlines()]


@pytest.mark.parametrize("sample", [PAIRS, GERMAN_FRENCH], ids=["ru-zh", "de-fr"])
@pytest.mark.parametrize(("inside", "between"), [("\n", "\n"), ("\n", "\n\n"), ("\n\n", "\n\n")])
def test_alternating_lines_and_paragraphs(tmp_path, sample, inside, between):
    rows = [*sample, ("1984", "1984."), *sample]
    path = write(tmp_path / "a.txt", between.join(map(inside.join, rows)))
    assert lines_of(text_source(path)) == [list(side) for side in zip(*rows, strict=True)]


def test_wrapped_paragraphs_stay_whole_and_pinyin_is_left_out(tmp_path):
    content = "Да, он открыл\nокно.\n\n他打开了窗\n户。\ntā dǎkāi le chuānghu\n\n" * 3
    russian, chinese = text_source(write(tmp_path / "a.txt", content)).texts
    assert russian.count("Да, он открыл\nокно.\n\n") == chinese.count("他打开了窗\n户。\n\n") == 3
    assert "chuānghu" not in russian + chinese


@pytest.mark.parametrize("paired", [False, True])
def test_one_bilingual_file_given_twice(tmp_path, paired):
    path = write(tmp_path / "a.txt", "\n".join(map("\n".join, PAIRS)))
    source = text_source(path, path, langs=("ru", "zh"), paired=paired)
    assert lines_of(source) == [RUSSIAN.splitlines(), CHINESE.splitlines()]


def test_two_bilingual_files_are_two_documents(tmp_path):
    for name, rows in ("a", PAIRS), ("b", PAIRS[::-1]):
        write(tmp_path / f"{name}.txt", "\n".join(map("\n".join, rows)))
    assert [source.metadata.title for source in read([tmp_path])] == ["a", "b"]


def test_a_quotation_does_not_make_a_text_bilingual(tmp_path):
    with pytest.raises(InputError, match="it is one text"):
        pairs(write(tmp_path / "a.txt", RUSSIAN * 5 + PAIRS[0][1]))


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.html", "a.md"])
def test_two_column_tables(tmp_path, name):
    def rows(row, cell):
        cells = ("".join(map(cell.format, each)) for each in [("Русский", "中文"), *PAIRS])
        return "".join(map(row.format, cells))

    path = tmp_path / name
    if name == "a.docx":
        body = rows("<tr>{}</tr>", "<tc><p><r><t>{}</t></r></p></tc>")
        write_zip(path, {"word/document.xml": f"<document><tbl>{body}</tbl></document>"})
    elif name == "a.odt":
        odt(path, rows("<table-row>{}</table-row>", "<table-cell><t:p>{}</t:p></table-cell>"))
    elif name == "a.html":
        inner = rows("<tr>{}</tr>", "<td>{}</td>")
        write(path, f"<table><tr><td>Меню</td><td><table>{inner}</table></td></tr></table>")
    else:
        write(path, "# Фразы\n\n" + rows("{}|\n", "| {} ").replace("\n", "\n|---|---|\n", 1))
    assert pairs(path) == PAIRS


def test_a_table_of_paragraphs_is_two_texts_unless_it_is_said_to_be_paired(tmp_path):
    row = " ".join(RUSSIAN.splitlines()), "".join(CHINESE.splitlines())
    path = write(tmp_path / "a.tsv", table([row] * 10))
    assert text_source(path).texts == tuple("\n\n".join([cell] * 10) for cell in row)
    assert pairs(path, paired=True) == [row] * 10
    assert pair_source(write(path, table([row, *PAIRS * 9]))).split_from == 8
    chapter = " ".join([row[0]] * 200), row[1] * 200
    assert text_source(write(path, table([chapter]))).texts == chapter


def test_odt(tmp_path):
    body = (
        "<t:tracked-changes><t:p>Стёрто</t:p></t:tracked-changes><t:h>Глава<t:s/>1</t:h>"
        "<t:p>Мы <t:span>любим</t:span><t:note><t:p>Сноска</t:p></t:note> море.</t:p>"
    )
    assert read_text(odt(tmp_path / "a.odt", body)) == "Глава 1\n\nМы любим море."


@pytest.mark.parametrize("name", ["a.html", "a.mhtml"])
def test_a_saved_web_page_is_read_without_its_menus(tmp_path, name):
    links = "".join(f'<li><a href="/{n}">Раздел {n}</a></li>' for n in range(5))
    page = (
        '<!doctype html><HTML><head><meta charset="windows-1251"><script>var a;</script></head>'
        f'<body><div id="menu"><ul>{links}</ul></div><div class="text">'
        + "".join(f"<p>{line}</p>" for line in STORY)
        + '</div><div class="footer"><p>Все права защищены.</p></div></body></HTML>'
    )
    if name == "a.mhtml":
        page = (
            'From: <Saved by Blink>\nContent-Type: multipart/related; boundary="B"'
            f"\n\n--B\nContent-Type: text/html\nContent-Transfer-Encoding: 8bit\n\n{page}\n--B--\n"
        )
    assert read_text(write(tmp_path / name, page, "cp1251")).split("\n\n") == STORY


def test_markdown(tmp_path):
    content = (
        "---\ntitle: Море\n---\n- [Главная](/)\n\n# Глава 1\n\nМы **любим**[^1] [море](/sea)\n"
        "и &laquo;шторм&raquo;. ![вид](a.png)\n\n```\ncode\n```\n\n[^1]: Сноска\n"
    )
    assert read_text(write(tmp_path / "a.md", content)) == "Глава 1\n\nМы любим море и «шторм»."


def pdf(path, pages):
    """Writes pages of (x, y, size, text), or a picture for None. PDFium rebuilds the index."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    for lines in pages:
        drawn = (f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in lines or ())
        stream = "\n".join(drawn) or "BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Resources{font}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    kids = " ".join(f"{n} 0 R" for n in range(3, len(objects), 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return write(path, f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")


def test_a_pdf_loses_its_running_heads_page_numbers_and_line_breaks(tmp_path):
    pages = [
        ["  The keeper lit the lamp at", "dusk, as he had done for years.", "Then he sat down.",
         "  Nobody came to the island in"],
        ["winter, and the only letters of", "Anna arrived by boat in spring.",
         "  He read them all.", "  The sea was calm that night."],
    ]  # fmt: skip
    printed = [
        [
            (150, 380, 10, f"The Lighthouse, chapter {number}"),
            *(
                (50 + 6 * (len(t) - len(t.lstrip())), 340 - 12 * n, 10, t.strip())
                for n, t in enumerate(lines)
            ),
            (50, 60, 7, f"{number} A note about {lines[1]}"),
            (190, 20, 10, f"- {number} -"),
        ]
        for number, lines in enumerate(pages, 1)
    ]
    assert read_text(pdf(tmp_path / "a.pdf", printed)).split("\n\n") == [
        "The keeper lit the lamp at dusk, as he had done for years. Then he sat down.",
        "Nobody came to the island in winter, and the only letters of Anna arrived by boat in "
        "spring.",
        "He read them all.",
        "The sea was calm that night.",
    ]


def test_a_scan_is_said_to_be_one(tmp_path):
    with pytest.raises(InputError, match=r"a\.pdf: it is a scan, with no text layer"):
        read_text(pdf(tmp_path / "a.pdf", [None, None, [(50, 50, 10, "Scanned in 2009")]]))


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PDF_PAGES", 1)
    monkeypatch.setattr(limits, "MARKUP_BYTES", 100)
    named = ("a.srt", SRT), ("a.html", f"<html>{RUSSIAN * 2}"), ("a.md", RUSSIAN * 2)
    for path in pdf(tmp_path / "a.pdf", [None] * 2), *(write(tmp_path / n, t) for n, t in named):
        with pytest.raises(InputError, match="more than the limit"):
            read_text(path)
