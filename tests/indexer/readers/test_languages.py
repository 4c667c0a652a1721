from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from diglot_core.model.pairs import Langs
from indexer.readers import parse_langs
from tests.indexer.readers.support import (
    CHINESE,
    GERMAN_FRENCH,
    PAIRS,
    ROWS,
    RUSSIAN,
    TSV,
    pair_source,
    pairs,
    text_source,
    write,
)

REVERSED = "".join(f"{chinese}\t{russian}\n" for russian, chinese in PAIRS)
SIMPLE = "ru", "ru-x-simple"


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("RU,zh-CN", ("ru", "zh")),
        (" rus , cmn_Hant ", ("ru", "zh")),
        ("Russian,中文", ("ru", "zh")),
        ("ru,RU-x-Simple", SIMPLE),
        ("zh-Hans,zh-Hant", ("zh-hans", "zh-hant")),
        ("en-Latn,bo-Latn", ("en", "bo-latn")),
    ],
)
def test_langs_option(option: str, expected: Langs) -> None:
    assert parse_langs(option) == expected


@pytest.mark.parametrize(
    "option", ["", "ru", "ru,", "ru,zh,en", "ru-x-a,RU-X-A", "ru,../zh", "ru-zh"]
)
def test_bad_langs_option(option: str) -> None:
    with pytest.raises(InputError, match="--langs"):
        parse_langs(option)


def test_one_language_twice_is_a_text_and_its_simplification() -> None:
    assert parse_langs("ru,RU") == ("ru", "ru-x-simple")


@pytest.mark.parametrize(
    "header",
    [
        "EN\tru-RU", "eng\trus", "Английский язык\tРусский текст", "英语\t俄文", "text_en\ttext_ru",
        "English (UK)\tRussian translation", "angielski\trosyjski", "영어\t러시아어",
    ],
)  # fmt: skip
def test_headings_name_languages(tmp_path: Path, header: str) -> None:
    path = write(tmp_path / "a.tsv", f"{header}\nThe sea.\tМоре.\n")
    assert pair_source(path).langs == ("en", "ru")
    assert pairs(path) == [("The sea.", "Море.")]


@pytest.mark.parametrize("options", [{"langs": ("ru", "zh")}, {"corpus_langs": ("ru", "zh")}])
@pytest.mark.parametrize("header", ["", "zh\tru\n", "ru\tzh\n", "source\ttarget\n"])
def test_swapped_columns_are_put_right(
    tmp_path: Path, header: str, options: dict[str, Langs]
) -> None:
    assert pairs(write(tmp_path / "a.ru-zh.tsv", header + REVERSED), **options) == PAIRS


def test_one_swapped_row_is_put_right(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tsv", TSV + "不。\tНет.\niPhone\tiPhone\n")
    assert pairs(path) == [*PAIRS, ("Нет.", "不。"), ("iPhone", "iPhone")]


def test_the_order_is_the_corpus_s_then_the_option_s_then_the_file_s(tmp_path: Path) -> None:
    path = write(tmp_path / "a.tsv", REVERSED)
    assert pair_source(path).langs == ("zh", "ru")
    assert pair_source(path, langs=("ru", "zh")).langs == ("ru", "zh")
    assert pairs(path, langs=("zh", "ru"), corpus_langs=("ru", "zh")) == PAIRS


@pytest.mark.parametrize(
    ("russian", "chinese", "title"),
    [
        ("a.txt", "b.txt", "a"),
        ("sea.ru.txt", "sea.zh-CN.txt", "sea"),
        ("sea.zh.txt", "sea.ru.txt", "sea"),
        ("Sea (Russian).txt", "Sea (Chinese).txt", "Sea"),
        ("sea_ru.txt", "sea_ch.txt", "sea"),
        ("sea/ru.txt", "sea/cn.txt", "sea"),
        ("cr/Vol. 2.txt", "b.txt", "Vol. 2"),
        ("let-it-be.txt", "b.txt", "let-it-be"),
    ],
)
def test_two_texts_in_either_order(tmp_path: Path, russian: str, chinese: str, title: str) -> None:
    paths = write(tmp_path / russian, RUSSIAN), write(tmp_path / chinese, CHINESE)
    for order in paths, paths[::-1]:
        source = text_source(*order, corpus_langs=("ru", "zh"))
        assert (source.texts, source.metadata.title) == ((RUSSIAN, CHINESE), title)
    assert text_source(*paths).langs == ("ru", "zh")


def test_names_tell_languages_of_one_script_apart(tmp_path: Path) -> None:
    paths = write(tmp_path / "a.fr.txt", "La mer."), write(tmp_path / "a.de.txt", "Das Meer.")
    assert text_source(*paths).langs == ("fr", "de")
    assert text_source(*paths, langs=("de", "fr")).texts == ("Das Meer.", "La mer.")
    table = write(tmp_path / "sea.fr-de.tsv", "La mer.\tDas Meer.\n")
    assert pair_source(table).metadata.title == "sea"
    assert pairs(table, corpus_langs=("de", "fr")) == [("Das Meer.", "La mer.")]


@pytest.mark.parametrize("header", ["", "ru\tru\n", "source\ttarget\n", "ru\tru-x-simple\n"])
def test_both_sides_in_one_language(tmp_path: Path, header: str) -> None:
    path = write(tmp_path / "a.tsv", header + "Отворил он окно.\tОн открыл окно.\n")
    assert pairs(path, langs=SIMPLE) == [("Отворил он окно.", "Он открыл окно.")]
    assert pairs(path, langs=SIMPLE, corpus_langs=SIMPLE[::-1]) == [
        ("Он открыл окно.", "Отворил он окно.")
    ]


@pytest.mark.parametrize("options", [{"corpus_langs": SIMPLE}, {"langs": SIMPLE}])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("header", [("source", "target"), ("Оригинал", "Адаптация")])
def test_headings_tell_the_original_from_the_simple_text(tmp_path, header, step, options):
    row = "Отворил он окно.", "Он открыл окно."
    content = "\n".join("\t".join(cells[::step]) for cells in (header, row))
    assert pairs(write(tmp_path / "a.tsv", content), **options) == [row]


def test_notes_and_pinyin_are_not_translations(tmp_path: Path) -> None:
    content = "Russian\tChinese\tChinese (notes)\tzh-Latn\nМоре\t海\t名词\thǎi\n"
    assert pairs(write(tmp_path / "a.tsv", content), langs=("ru", "zh")) == [("Море", "海")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (TSV, {"corpus_langs": ("en", "ru")}, "holds ru and zh, but the corpus is en and ru"),
        (TSV, {"langs": ("en", "ru")}, "holds ru and zh, but --langs names en and ru"),
        (TSV, {"langs": ("ru", "zh"), "corpus_langs": ("en", "ru")}, "the corpus is en and ru"),
        (ROWS, {"langs": ("en", "ru")}, "not written in the scripts of en and ru"),
        ("ru\tzh\nМоре.\tThe sea.\n", {}, "not written in the scripts of ru and zh"),
        ("ru\tzh\nМоре.\tこれは海です。\n", {}, "not written in the scripts of ru and zh"),
        ("Море.\tThe sea.\n", {}, "not clear what languages"),
        ("Її ім'я є тут.\t她的名字。\n", {"corpus_langs": ("ru", "zh")}, "not clear what lang"),
        ("Отворил.\tОткрыл.\n", {}, "both sides are in ru"),
        ("Отворил.\tОткрыл.\n", {"corpus_langs": SIMPLE}, "such as --langs ru,ru-x-simple"),
        ("ru\tzh\ten\nМоре\t海\tsea\n", {}, "holds ru, zh and en. Choose two"),
        ("Море.\t海。\tОкеан.\n", {}, "which two columns"),
    ],
)
def test_refusals(tmp_path: Path, content: str, options: dict[str, Langs], message: str) -> None:
    with pytest.raises(InputError, match=message):
        pairs(write(tmp_path / "a.tsv", content), **options)


def test_sides_that_share_a_script_are_told_apart_by_their_words(tmp_path):
    rows = GERMAN_FRENCH
    table = tmp_path / "pairs.tsv"
    for header in "", "de\tfr\n":
        table.write_text(header + "".join(f"{fr}\t{de}\n" for de, fr in rows), "utf-8")
        assert pairs(table, langs=("de", "fr")) == pairs(table, corpus_langs=("de", "fr")) == rows
