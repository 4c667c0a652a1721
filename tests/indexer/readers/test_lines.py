"""JSON Lines, line-aligned files and Pharaoh links."""

import json
from pathlib import Path

import pytest

from diglot_core.model.errors import InputError
from indexer.sources import GoldLinks
from tests.indexer.readers.support import (
    CHINESE,
    PAIRS,
    RUSSIAN,
    pair_source,
    pairs,
    rows,
    skipped,
    write,
)

GOLD = GoldLinks(frozenset({(0, 0), (1, 2)}), frozenset({(1, 1)}))


@pytest.mark.parametrize(
    "template",
    [
        '{"id": "a1", "ru": %s, "zh": %s}',
        '{"translation": {"ru": %s, "zh-CN": %s}}',
        '{"source": %s, "target": %s, "note": "Мимо"},',
        '{"src": %s, "src_lang": "ru", "tgt": %s, "tgt_lang": "zh"}',
        "[%s, %s]",
    ],
)
def test_json_lines(tmp_path: Path, template: str) -> None:
    content = "\n".join(template % tuple(map(json.dumps, pair)) for pair in PAIRS)
    assert pairs(write(tmp_path / "a.jsonl", content)) == PAIRS


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_json_list(tmp_path: Path, name: str) -> None:
    content = json.dumps([{"ru": russian, "zh": chinese} for russian, chinese in PAIRS], indent=1)
    assert pairs(write(tmp_path / name, content)) == PAIRS


def test_bad_json_lines(tmp_path: Path) -> None:
    content = '{"ru": "Д\\u0000а\\ud800", "zh": "是"}\n{"ru": \n7\n{"ru": null, "zh": "不"}\n'
    path = write(tmp_path / "a.jsonl", content)
    assert pairs(path) == [("Да", "是")]
    assert [place for place, _ in skipped(path)] == ["line 2", "line 3", "line 4"]
    with pytest.raises(InputError, match="line 5: the file is cut off"):
        pairs(write(path, content + '{"ru": "Не'))


def test_an_empty_line_or_a_stray_line_break_shifts_nothing(tmp_path: Path) -> None:
    russian = write(tmp_path / "a.txt", "Да.\n\nНет,\rнет.\u2028\n\nТак.\n\n\n")
    chinese = write(tmp_path / "b.txt", "是。\n嗯。\n不。\n\n对。")
    assert pairs(russian, chinese, paired=True) == [
        ("Да.", "是。"),
        ("Нет,\rнет.", "不。"),
        ("Так.", "对。"),
    ]
    assert skipped(russian, chinese, paired=True) == [("line 2", "it has no ru text")]


def test_files_of_unequal_length_are_refused(tmp_path: Path) -> None:
    paths = write(tmp_path / "a.txt", RUSSIAN + "Ещё.\n"), write(tmp_path / "b.txt", CHINESE)
    with pytest.raises(InputError, match=r"a\.txt, line 4: .*b\.txt has no such line"):
        pair_source(*paths, paired=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "我 的 书 ||| моя книга ||| 0-0 2-1 1p1\n"),
        ("a.tsv", "我 的 书\tмоя книга\t0-0 2-1 1?1\n"),
        ("a.csv", "links,ru,zh\n0-0 1-2 1p1,моя книга,我 的 书\n"),
        ("a.jsonl", '{"zh": "我 的 书", "ru": "моя книга", "links": [[0, 0], [2, 1], "1p1"]}\n'),
    ],
)
def test_links_follow_their_sides(tmp_path: Path, name: str, content: str) -> None:
    (row,) = rows(write(tmp_path / name, content), corpus_langs=("ru", "zh"))
    assert (row.texts, row.gold) == (("моя книга", "我 的 书"), GOLD)


def test_a_links_file(tmp_path: Path) -> None:
    table = write(tmp_path / "a.tsv", "ru\tzh\n\t嗯\nмоя книга\t我 的 书\nда\t是\nнет\t不\nа\t啊\n")
    links = write(tmp_path / "a.links", "\n0-0 1-2 1p1\n\n1-1\nzero\n")
    assert [row.gold for row in rows(table, links=links)] == [GOLD, None]
    assert [place for place, _ in skipped(table, links=links)] == ["line 2", "line 5", "line 6"]


@pytest.mark.parametrize(("count", "message"), [(2, "line 3: the links end"), (4, "line 4: the")])
def test_a_links_file_of_the_wrong_length(tmp_path: Path, count: int, message: str) -> None:
    paths = write(tmp_path / "a.txt", RUSSIAN), write(tmp_path / "b.txt", CHINESE)
    with pytest.raises(InputError, match=message):
        pair_source(*paths, links=write(tmp_path / "a.links", "0-0\n" * count))
