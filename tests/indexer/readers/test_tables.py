import csv
import io
from pathlib import Path

import pytest
import xlsxwriter

from diglot_core.model.errors import InputError
from tests.indexer.readers.support import PAIRS, ROWS, TSV, pair_source, pairs, skipped, write

EXCEL_CSV = (
    "Мои фразы;;\r\n;;\r\nNo;Russian;中文\r\n1;Где мои ключи?;我的钥匙在哪儿？\r\n;;\r\n"
    "2;Да, он открыл окно.;是的，他打开了窗户。\r\n3;Мы любим море.;我们爱大海。\r\n;;\r\n"
)


def prefixed(prefix: str) -> str:
    return "".join(prefix + line for line in ROWS.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", TSV),
        ("a.tsv", ROWS),
        ("a.TSV", ROWS.rstrip()),
        ("a.txt", ROWS),
        ("a.csv", ROWS),
        ("a.tsv", TSV.replace("\n", "\r\n")),
        ("a.tsv", TSV.replace("\n", "\r")),
        ("a.tsv", TSV.replace("\n", "\t\n\n \n")),
        ("a.tsv", TSV.replace("?", "?\0")),
        ("a.tsv", "doc\tru\tzh\n" + prefixed("one\t")),
        ("a.tsv", "id\tru\tzh\n" + prefixed("ab-1\t")),
        ("a.tsv", prefixed("chapter-1\t")),
        ("a.tsv", "Source\tTarget\n" + TSV),
        ("a.tsv", "foo\tbar\n" + ROWS),
        ("a.csv", ROWS.replace("\t", ";")),
        ("a.csv", "sep=;\n" + TSV.replace("\t", ";")),
        ("a.csv", EXCEL_CSV),
        ("a.csv", "\ufeff" + EXCEL_CSV),
        ("a.tsv", TSV.replace("Да, он открыл окно.", '"Да, он открыл окно."')),
    ],
)
def test_each_way_of_saving_gives_the_same_pairs(tmp_path: Path, name: str, content: str) -> None:
    path = write(tmp_path / name, content)
    assert pair_source(path).langs == ("ru", "zh")
    assert pairs(path) == PAIRS


@pytest.mark.parametrize(
    "expected",
    [
        [('"Привет, сказал он.', "你好，他说。"), *PAIRS],
        [('"Привет', "你好"), ("Да", "是"), ('Пока"', "再见")],
        [("Привет", '"你好'), ('Пока"', "再见")],
        [('"Привет"', "你好"), *PAIRS],
        [('"Да" - сказал он', '"是"他说'), *PAIRS],
    ],
)
def test_quotes_in_plain_tsv_are_text(tmp_path: Path, expected: list[tuple[str, str]]) -> None:
    content = "ru\tzh\n" + "".join(f"{left}\t{right}\n" for left, right in expected)
    assert pairs(write(tmp_path / "a.tsv", content)) == expected


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_quoted_cells_keep_their_line_breaks_and_quotes(
    tmp_path: Path, name: str, separator: str, quoting: int
) -> None:
    expected = [("Он открыл\r\nокно.", "他打开了窗\r\n户。"), ('"Да", он; нет', "是"), *PAIRS]
    content = io.StringIO(newline="")
    csv.writer(content, delimiter=separator, quoting=quoting).writerows([("ru", "zh"), *expected])
    assert pairs(write(tmp_path / name, content.getvalue())) == expected


def test_text_is_kept_as_given(tmp_path: Path) -> None:
    pair = "Я \u200b люблю\u00a0мо\u00adре\u2028<b>\x0c!", "他写了𪚥和𠔻"
    assert pairs(write(tmp_path / "a.tsv", f" {pair[0]} \t{pair[1]}\n")) == [pair]


def test_bad_rows_are_reported_by_line(tmp_path: Path) -> None:
    content = "ru\tzh\nДа.\t是。\n\t嗯。\nНет.\t不。\n\nА\tБ\t乙\nru\tzh\nТак.\tТак.\nМожет.\n"
    path = write(tmp_path / "a.tsv", content + "я" * 100_001 + "\t长\n")
    assert pairs(path) == [("Да.", "是。"), ("Нет.", "不。")]
    assert skipped(path) == [
        ("line 3", "it has no ru text"),
        ("line 6", "it has more cells than the table has columns"),
        ("line 7", "it repeats the header"),
        ("line 8", "its zh side is in ru"),
        ("line 9", "it has no zh text"),
        ("line 10", "a side is longer than 100000 characters"),
    ]


def test_a_title_above_the_header_is_reported(tmp_path: Path) -> None:
    assert skipped(write(tmp_path / "a.csv", EXCEL_CSV)) == [
        ("line 1", "it stands above the header")
    ]


def test_words_that_name_languages_are_not_a_header(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tsv", "английский\t英语\nперевод\t翻译\nморе\t海\n")
    assert pairs(path) == [("английский", "英语"), ("перевод", "翻译"), ("море", "海")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('ru,zh\nДа,是\n"Нет,不\nТак,对\n', r"a\.csv, line 3: a quote is not closed"),
        ("ru,zh\n", "no rows of text"),
        ("ru,zh\nДа,\n", "only ru has text"),
        ("ru,zh\nДа,\n,不\n", "no other row makes a pair"),
        ("Да\nНет\n", "one column"),
    ],
)
def test_refusals(tmp_path: Path, content: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        pairs(write(tmp_path / "a.csv", content))


def test_the_sheets_of_a_workbook_are_one_document(tmp_path: Path) -> None:
    path = tmp_path / "phrases.xlsx"
    sheets = {
        "Notes": [["Checked in May"]],
        "One": [[], ["Русский", "Chinese"], *PAIRS, [1984, 1984], ["Да", None]],
        "Empty": [],
        "Two": [["zh", "ru"], ["不", "Нет"]],
    }
    with xlsxwriter.Workbook(path) as workbook:
        for name, cells in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 1, row)
    assert pair_source(path).metadata.title == "phrases"
    assert pairs(path) == [*PAIRS, ("1984", "1984"), ("Нет", "不")]
    assert [place for place, _ in skipped(path)] == ["sheet Notes", "row 7"]


def test_a_sheet_with_a_stray_far_cell_is_refused(tmp_path: Path) -> None:
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write_row(0, 0, PAIRS[0])
        workbook.worksheets()[0].write("XFD1048576", "x")
    with pytest.raises(InputError, match="reaches cell XFD1048576"):
        pairs(tmp_path / "a.xlsx")
