"""`add` checks ready pairs, splits long cells, keeps subtitles' times, and can store nothing."""

import re
from itertools import chain

import pytest

from diglot import Diglot
from diglot_core.editing.queue import doubtful_pairs
from diglot_core.languages import languages
from indexer.checking import AnalysedRow, Findings, check_rows, rows
from indexer.pipeline.analysis import analyse
from indexer.sources import InputRow
from tests.editors import reword
from tests.indexer.readers.support import srt, table
from tests.support import SAMPLE

LINES = (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()[1:]
ROWS = [tuple(line.split("\t")) for line in LINES[::9]][:40]
RUSSIAN, CHINESE = map(list, zip(*ROWS, strict=True))
STRAY = "Верблюд пересёк пустыню за неделю.", "会计把发票放进了抽屉。"


def stored(diglot=None):
    diglot = diglot or Diglot()
    store = diglot.corpus.store
    return [each.pair for document in store.documents() for each in store.pairs_of(document)]


def texts(pairs):
    return [tuple(side.text for side in pair.sides) for pair in pairs]


@pytest.mark.parametrize("kind", ["files", "table"])
def test_a_slip_is_paired_again_and_its_line_is_named(run, write, kind):
    if kind == "files":
        russian = write("a.txt", "\n".join(RUSSIAN))
        output = run(
            "add", russian, write("b.txt", "\n".join(CHINESE[:10] + CHINESE[11:])), "--paired"
        )
        expected = [*ROWS[:10], (RUSSIAN[10], ""), *ROWS[11:]]
    else:
        cells = zip([*RUSSIAN, ""], [*CHINESE[:10], "", *CHINESE[10:]], strict=True)
        output, expected = run("add", write("a.tsv", table(cells))), ROWS
    assert re.search(r"line 1[12]: from here one side has slipped by 1 row", output.stdout)
    assert ", 0 skipped." in output.stdout
    assert texts(stored()) == expected
    assert all(pair.confidence > 0.5 for pair in stored())


def test_a_mismatched_pair_feeds_no_entry_until_an_editor_confirms_it(run, write):
    crossed = (RUSSIAN[20], CHINESE[21]), (RUSSIAN[21], CHINESE[20])
    output = run("add", write("a.tsv", table([*ROWS[:5], STRAY, *ROWS[5:20], *crossed]))).stdout
    assert "1 pair mismatched: kept out of the dictionary" in output
    assert "a.tsv, line 6\n" in output
    assert "a.tsv, line 22, 23\n" in output
    diglot = Diglot()
    assert texts(stored(diglot)) == [*ROWS[:5], STRAY, *ROWS[5:22]]
    (listed,) = doubtful_pairs(diglot.corpus, 10)
    assert texts([listed.pair]) == [STRAY]
    assert listed.pair.links
    (hit,) = diglot.search("верблюд").hits
    assert (hit.tier, hit.links) == ("unlinked", [])
    assert not any(diglot.search(word).translations for word in ("пустыня", "发票", "неделя"))
    reword(diglot.corpus, [listed.id], STRAY)
    assert diglot.search("верблюд").hits[0].links
    assert not doubtful_pairs(diglot.corpus, 10)


def test_pairs_that_people_linked_stay_trusted(run, write):
    run("add", write("a.txt", "Верблюд пересёк пустыню ||| 会计 放 发票 ||| 0-0\n"))
    assert [pair.confidence for pair in stored()] == [1]


def test_unrelated_sides_and_unexplained_lines_are_refused(run, write):
    unrelated = write(
        "a.tsv",
        table(zip(RUSSIAN[:25], [line.split("\t")[1] for line in LINES[-3::-9]], strict=False)),
    )
    assert "do not look like translations" in run("add", unrelated, fails=True).stderr
    paths = write("a.txt", "\n".join(RUSSIAN[:13])), write("b.txt", "\n".join(CHINESE[:12]))
    assert "a.txt, line 13: " in run("add", *paths, "--paired", fails=True).stderr
    assert Diglot().documents() == []


def test_a_repetitive_file_is_not_doubted(run, write):
    run("add", write("a.tsv", table([("Это мой дом.", "这是我的房子。")] * 30)))
    assert [pair.confidence > 0.9 for pair in stored()] == [True] * 30


def test_a_language_that_the_encoder_does_not_know_is_not_doubted(run, write):
    cipher = str.maketrans("абвгдеиклмнопрстуя", "ოპრსტუაბგდევზთიკლმ")
    run(
        "add",
        write("a.tsv", table((ru.lower().translate(cipher), zh) for ru, zh in ROWS)),
        "--langs",
        "xmf,zh",
    )
    assert sum(pair.confidence > 0.5 for pair in stored()) >= 38


def test_slips_are_followed_across_windows_and_a_resumed_run_gives_the_same(aligner, monkeypatch):
    monkeypatch.setattr(rows, "_ROWS", 16)
    both, chinese = (
        languages(("ru", "zh")),
        [*CHINESE[:5], *CHINESE[7:25], STRAY[1], *CHINESE[25:], ""],
    )
    given = [
        InputRow(row, f"row {n}") for n, row in enumerate(zip(RUSSIAN, chinese, strict=True), 1)
    ]

    def windows(start):
        analysed = (AnalysedRow(analyse(row, both), row.place) for row in given[min(start) :])
        found = check_rows(analysed, start, both, aligner, Findings(), may_move=True)
        return [(texts(item.pair for item in items), end) for items, end in found]

    whole = windows((0, 0))
    assert len(whole) > 2
    assert (
        list(filter(all, chain.from_iterable(pairs for pairs, _ in whole))) == ROWS[:5] + ROWS[7:]
    )
    assert windows(whole[0][1]) == whole[1:]


@pytest.mark.parametrize("singles", [0, 10])
def test_a_cell_of_many_sentences_is_paired_sentence_by_sentence(run, write, singles):
    cell = " ".join(RUSSIAN[10:14]), "".join(CHINESE[10:14])
    run("add", write("a.tsv", table([*ROWS[:singles], cell])))
    assert texts(stored()) == ROWS[:singles] + ROWS[10:14]


def test_a_long_row_whose_sentences_cannot_be_paired_stays_whole(run, write):
    row = "Он шёл к морю. " * 60 + "Горел маяк.", "他走向大海。" * 60 + "灯塔亮着。"
    run("add", write("a.tsv", table([row])))
    assert [each.text for each in Diglot().search("маяк").translations] == ["灯塔"]


def test_subtitles_cut_and_timed_differently_are_paired_with_their_times(run, write):
    halves = [half for text in RUSSIAN[:14] for half in text.split(" ", 1)]
    russian = srt(
        (f"<i>{half}</i>" for half in halves), [(60 + 2 * n, 61.9 + 2 * n) for n in range(28)]
    )
    times = [(7 + 0.96 * 4 * n, 7 + 0.96 * (4 * n + 3.9)) for n in range(14)]
    chinese = [text.rstrip("。") for text in CHINESE[:14]]
    run("add", write("a.ru.srt", russian), write("a.zh.srt", srt(chinese, times)))
    diglot = Diglot()
    assert texts(stored(diglot)) == list(zip(RUSSIAN, chinese, strict=False))
    phrase = RUSSIAN[3].rstrip(".?!").replace(",", "")
    assert diglot.search(phrase.split()[-1]).hits[0].time == 72


def test_a_dry_run_shows_what_was_understood_and_stores_nothing(run, write, tmp_path):
    cells = [
        ("Оригинал", "李明", "王芳"),
        *((*row, row[1]) for row in ROWS),
        ("Да.", "#N/A", "是。"),
    ]
    output = run("add", write("a.tsv", table(cells)), "--dry-run", "--columns", "李明").stdout
    assert output.startswith(
        "“a”, tr. 李明\n  Format: TSV or CSV\n  Languages: ru, zh\n"
        "  Columns or files: ru from оригинал; zh from 李明\n  Size: 40 pairs\n"
        f"  1. {RUSSIAN[0]}\n     {CHINESE[0]}\n"
    )
    assert "a.tsv, line 42\n" in output
    turns = write("b.txt", "\n".join(map("\n".join, ROWS[:6])))
    assert f"  2. {RUSSIAN[1]}\n     {CHINESE[1]}\n" in run("add", turns, "--dry-run").stdout
    assert not (tmp_path / "corpus").exists()


def test_a_table_of_paragraphs_that_was_added_whole_stays_whole(run, write):
    rows = [line.split("\t") for line in (SAMPLE / "everyday.tsv").read_text("utf-8").splitlines()]
    twos = zip(rows[1:25:2], rows[2:26:2], strict=True)
    name = write("long.tsv", "\n".join(f"{a[0]} {b[0]}\t{a[1]}{b[1]}" for a, b in twos))
    assert "12 pairs" in run("add", name, "--paired").output
    assert "lready" in run("add", name).output
    assert len(run("list").stdout.splitlines()) == 2
