"""What programs leave in cells, the language of each side, and several translators' columns."""

import pytest

from diglot_core.model.errors import InputError
from indexer.readers import read
from indexer.sources import InputRow
from tests.indexer.readers.support import (
    CHINESE,
    GERMAN_FRENCH,
    PAIRS,
    ROWS,
    RUSSIAN,
    TSV,
    pair_source,
    pairs,
    rows,
    skipped,
    table,
    text_source,
    write,
)

OTHER = "钥匙哪儿去了？", "对，他开了窗。", "我们喜欢海。"
THREE = [(*pair, other) for pair, other in zip(PAIRS, OTHER, strict=True)]


@pytest.mark.parametrize("header", ["", "ru\tzh\n", "Русский\t中文\n"])
def test_chinese_that_excel_saved_as_question_marks_is_refused(tmp_path, header):
    saved = (header + ROWS).replace("\t", ";").encode("cp1251", "replace")
    with pytest.raises(InputError, match=r"all question marks.*CSV UTF-8"):
        pairs(write(tmp_path / "a.csv", saved))


def test_error_values_and_other_languages_are_skipped(tmp_path):
    errors = "#N/A", "#ИМЯ?", "#DIV/0!", "NULL", "nan", "???"
    wrong = [("Да.", text) for text in (*errors, "Yes, it is.")] + [("Not yet done",) * 2]
    kept = [("ДНК", "DNA"), ("Купи Windows", "Windows"), ("Au revoir!", "再见（Au revoir）")]
    path = write(tmp_path / "a.tsv", TSV + table([*PAIRS * 3, *wrong, *kept]))
    assert pairs(path) == PAIRS * 4 + kept
    assert [reason for _, reason in skipped(path)] == [
        *["its zh side is an error value, not text"] * len(errors),
        "its zh side is in another language",
        "its ru side is in another language",
    ]


def test_escapes_become_the_characters_that_they_stand_for(tmp_path):
    escaped = [
        ("&quot; Кто @-@ то &amp;quot; д &apos; Арк &#91;1&#93;", "&quot;谁&quot;"),
        ("Он открыл<br>окно &notes; AT&T", "他打开了窗<BR />户。"),
    ]
    assert pairs(write(tmp_path / "a.tsv", table(escaped))) == [
        ('" Кто-то " д \' Арк [1]', '"谁"'),
        ("Он открыл окно &notes; AT&T", "他打开了窗户。"),
    ]
    texts = write(tmp_path / "a.txt", "Кто @-@ то &quot;"), write(tmp_path / "b.txt", CHINESE)
    assert text_source(*texts).texts[0] == 'Кто-то "'


def test_escapes_never_change_the_tokens_that_links_count(tmp_path):
    (row,) = rows(write(tmp_path / "a.txt", "кто @-@ то &quot; да ||| 有人 是 ||| 4-1\n"))
    assert (row.texts[0], row.gold.sure) == ('кто - то " да', {(4, 1)})


@pytest.mark.parametrize("paired", [False, True])
def test_german_and_french_files_are_put_right(tmp_path, paired):
    german, french = ("\n".join(side) for side in zip(*GERMAN_FRENCH[:2], strict=True))
    paths = write(tmp_path / "a.txt", french), write(tmp_path / "b.txt", german)
    (source,) = read(paths, langs=("de", "fr"), paired=paired)
    assert source.langs == ("de", "fr")
    first = next(source.rows()).texts if paired else source.texts
    assert first[0].startswith("Das Haus")


def test_languages_of_one_script_are_identified_and_checked(tmp_path):
    english = "Der Zug kommt heute viel später an.", "The train is arriving much later today."
    swapped = GERMAN_FRENCH[0][::-1]
    path = write(tmp_path / "a.tsv", table([*GERMAN_FRENCH * 4, english, swapped]))
    assert pair_source(path).langs == ("de", "fr")
    assert pairs(path) == [*GERMAN_FRENCH * 4, GERMAN_FRENCH[0]]
    assert skipped(path) == [("line 17", "its fr side is in another language")]
    with pytest.raises(InputError, match="is in fr, and not in es"):
        pairs(path, langs=("de", "es"))


def test_ukrainian_is_not_stored_as_russian(tmp_path):
    text = "Її ім'я є в цьому списку, і ми чекаємо на неї щодня біля старої бібліотеки."
    path = write(tmp_path / "a.tsv", f"ru\tzh\n{text}\t她的名字在名单上。\n")
    with pytest.raises(InputError, match="is in uk, and not in ru"):
        pairs(path)


def translations(path, **options):
    return {
        source.metadata.translator: [
            row.texts for row in source.rows() if isinstance(row, InputRow)
        ]
        for source in read([path], corpus_langs=("ru", "zh"), **options)
    }


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Оригинал\tПеревод 1\tПеревод 2", ["Перевод 1", "Перевод 2"]),
        ("Оригинал\tПеревод Ли Мина\tПер. Ван Фан", ["Ли Мина", "Ван Фан"]),
        ("ru\tzh (李明)\tChinese - Wang Fang", ["李明", "Wang Fang"]),
        ("原文\t李明译\t王芳译文", ["李明", "王芳"]),
        ("Мои фразы\nРусский\t李明\t王芳", ["李明", "王芳"]),
    ],
)
def test_each_translator_s_column_is_a_document(tmp_path, header, names):
    path = write(tmp_path / "a.tsv", f"{header}\n{table(THREE)}")
    others = list(zip(RUSSIAN.splitlines(), OTHER, strict=True))
    assert translations(path) == dict(zip(names, (PAIRS, others), strict=True))
    assert len({source.origin for source in read([path])}) == 2


def test_columns_chooses_among_translators(tmp_path):
    cells = [("Оригинал", "李明", "王芳", "备注"), *((*row, "常用") for row in THREE)]
    path = write(tmp_path / "a.tsv", table(cells))
    assert list(translations(path)) == ["李明", "王芳"]
    for columns in ["李明"], ["оригинал", "B"], ["2", "1"]:
        assert translations(path, columns=columns) == {"李明": PAIRS}
    with pytest.raises(InputError, match=r"names 'x', but its columns are 1 \(Оригинал\), 2"):
        translations(path, columns=["x"])
    assert translations(write(path, table(THREE)), columns=["1", "2"]) == {"": PAIRS}


@pytest.mark.parametrize("heading", ["Source", "Дословный перевод", "doc"])
def test_other_columns_beside_both_languages_are_no_translators(tmp_path, heading):
    cells = [("Русский", "Китайский", heading), *((*pair, "Чехов") for pair in PAIRS)]
    assert translations(write(tmp_path / "a.tsv", table(cells))) == {"": PAIRS}
