import json

import pytest

from diglot import Diglot
from tests.support import SAMPLE

STORY = SAMPLE / "lighthouse.ru.txt", SAMPLE / "lighthouse.zh.txt"
PAIRS = "Да.\t是。\n\t嗯。\nНет.\t不。\nГде мои ключи?\t我的钥匙在哪儿？\n"


def found(run, *arguments):
    return json.loads(run("search", *arguments, "--json").stdout)


def test_ready_pairs_are_added_with_progress_and_a_summary(run, write):
    added = run("add", write("pairs.tsv", PAIRS))
    assert "3 pairs added, 1 skipped" in added.stdout
    assert "pairs.tsv, line 2" in added.stdout
    assert "pairs/s" in added.stderr
    assert "left" in added.stderr
    (hit,) = found(run, "ключ")["hits"]
    assert (hit["tier"], hit["document"]["title"]) == ("sure", "pairs")
    assert (hit["match"]["spans"], hit["translation"]["spans"]) == ([[8, 13]], [[2, 4]])
    assert found(run, "нет")["hits"][0]["translation"]["text"] == "不。"
    assert "Где мои [ключи]?" in run("search", "ключ").stdout


def test_a_story_is_split_paired_and_linked(run):
    summary = run("add", *STORY).stdout
    assert "with no partner" in summary
    (document,) = json.loads(run("list", "--json").stdout)
    assert document["pairs"] > 50
    assert document["model"].startswith("sentence-transformers/LaBSE+")
    assert found(run, "маяк")["translations"][0]["text"] == "灯塔"
    assert found(run, "译者注")["total"] == 0
    assert len(run("export", "--format", "jsonl").stdout.splitlines()) == document["pairs"]
    assert "already in the corpus" in run("add", *reversed(STORY)).stdout


def test_the_same_text_in_another_file_changes_nothing(run, write):
    run("add", write("pairs.tsv", PAIRS))
    before = found(run, "ключ")
    swapped = "".join(";".join(row.split("\t")[::-1]) + "\n" for row in PAIRS.splitlines())
    assert "0 pairs added" in run("add", write("other.csv", swapped, "utf-16")).stdout
    assert found(run, "ключ") == before


def test_documents_are_listed_replaced_and_removed(run, write):
    run("add", write("pairs.tsv", PAIRS), "--author", "Иванов", "--year", "1999")
    run("add", write("tea.tsv", "Я пью чай.\t我喝茶。\n"))
    before = found(run, "ключ")["hits"][0]["id"]
    write("pairs.tsv", PAIRS + "Это мой дом.\t这是我的家。\n")
    assert "Replaced" in run("add", "pairs.tsv", "--replace").stdout
    assert [hit["id"] for hit in found(run, "ключ")["hits"]] == [before]
    _, pairs, _ = (line.split("\t") for line in run("list").stdout.splitlines())
    assert pairs[1:7] == ["4", "0", "pairs", "Иванов", "", "1999"]
    run("remove", "pairs")
    assert (found(run, "ключ")["total"], found(run, "чай")["total"]) == (0, 1)
    assert "diglot list" in run("remove", "pairs", fails=True).stderr


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv", "out.jsonl"])
def test_an_export_can_be_added_elsewhere(run, write, name):
    run("add", write("pairs.tsv", PAIRS))
    run("export", name)
    run("add", name, "--corpus", "second")
    assert run("--corpus", "second", "export", "--format", "pharaoh").stdout == (
        run("export", "--format", "pharaoh").stdout
    )


@pytest.mark.parametrize("command", [["export"], ["search", "ключ", "--export"]])
def test_a_stopped_export_leaves_the_last_one(run, write, tmp_path, monkeypatch, command):
    def stop(_):
        raise KeyboardInterrupt

    run("add", write("pairs.tsv", PAIRS))
    output, command = (
        tmp_path / write("out.tmx", "the last one"),
        [command[0], "--force", *command[1:]],
    )
    output.chmod(0o600)
    with monkeypatch.context() as patched:
        patched.setattr("diglot_core.exports.tmx._segment", stop)
        run(*command, "out.tmx", fails=True)
    assert output.read_text() == "the last one"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus", "out.tmx", "pairs.tsv"]
    run(*command, "out.tmx")
    assert "Где мои ключи?" in output.read_text()
    assert output.stat().st_mode & 0o777 == 0o600
    assert "There is no folder" in run(*command, "missing/out.tmx", fails=True).stderr


def test_a_search_that_finds_nothing_gets_advice(run, write):
    run("add", write("pairs.tsv", PAIRS))
    assert "Did you mean: ключ?" in run("search", "клбч").stderr
    assert run("search", "ключ", "--author", "Ли").stderr.startswith("No document passes")
    assert "not two to compare" in run("search", "ключ", "--view", "comparison").stderr


def test_links_that_come_with_pairs_are_kept_as_gold(run, write):
    line = "Я пью чай ||| 我 喝 茶 ||| 0-0 2p1\n"
    run("add", write("gold.txt", line))
    assert run("export", "--format", "pharaoh").stdout == line


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["add", "missing.tsv"], "no such file"),
        (["add", "empty.tsv"], "empty"),
        (["add", "cut.tmx"], "cut.tmx, line 2"),
        (["add", "pairs.tsv", "--langs", "ru"], "--langs"),
        (["add", "pairs.tsv", "--model", "./no/such/folder"], "Cannot fetch the model"),
        (["add", "a.ru.txt", "a.zh.txt", "--model", "statistical"], "needs ready pairs"),
        (["add", "a.ru.txt", "a.zh.txt", "--comparable"], "No "),
        (["search", "дом"], "diglot add"),
        (["reindex"], "diglot add"),
        (["export"], "diglot add"),
        (["realign"], "diglot add"),
    ],
)
def test_a_fault_gets_advice_and_leaves_no_corpus(run, write, tmp_path, arguments, advice):
    write("pairs.tsv", PAIRS)
    write("empty.tsv", "")
    write("a.ru.txt", "Вчера весь день шёл дождь.")
    write("a.zh.txt", "这台电脑太贵了。")
    write("cut.tmx", '<tmx version="1.4"><body>\n<tu><tuv xml:lang="ru"><seg>Да')
    assert advice in run(*arguments, fails=True).stderr
    assert not (tmp_path / "corpus").exists()


def test_an_overlong_row_is_reported(run, write):
    added = run("add", write("pairs.tsv", PAIRS + "дом " * 2001 + "\t家\n"))
    assert "more than 2,000 words" in added.stdout
    assert "line 5" in added.stdout


def test_reindex_fills_the_server_that_the_environment_names(run, write, server_url, monkeypatch):
    run("add", write("pairs.tsv", PAIRS))
    embedded = found(run, "ключ")
    monkeypatch.setenv("DIGLOT_SEARCH_URL", server_url)
    assert run("reindex").stdout == "Indexed 3 pairs.\n"
    assert found(run, "ключ") == embedded
    assert type(Diglot().corpus.engine).__name__ == "ElasticEngine"


def test_text_cannot_command_the_terminal(run, write):
    run("add", write("pairs.tsv", PAIRS + "Мой \x1b]0;x\x07 дом.\t我的家。\n"))
    assert "\x1b" not in run("search", "дом").stdout
