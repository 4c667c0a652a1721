import json
import re
from ast import literal_eval
from pathlib import Path

import pytest

from indexer.training import word_links
from indexer.words.aligner import WordAligner
from indexer.words.weights import SHIPPED, Weights
from tests.support import SAMPLE

WORDS = {
    "кошка": "猫", "собака": "狗", "чай": "茶", "хлеб": "面包", "море": "大海",
    "книга": "书", "город": "城市", "окно": "窗户", "ключ": "钥匙", "мост": "桥",
}  # fmt: skip


def house_style():
    """Gold with a habit that no shipped model has: the conjunction is left unlinked."""
    return "".join(
        f"{a} и {b} ||| {WORDS[a]} 和 {WORDS[b]} ||| 0-0 2-2\n"
        for a in WORDS
        for b in WORDS
        if a != b
    )


def test_align_words_prints_a_line_for_each_line(run, write):
    name = write("in.txt", "Да . ||| 是 。\n ||| 嗯 。\n\nНет . ||| 不 。\n")
    lines = run("align-words", name, "--langs", "ru,zh").stdout.replace("p", "-").split("\n")
    assert lines == ["0-0 1-1", "", "", "0-0 1-1", ""]


def test_align_words_names_a_bad_line(run, write):
    name = write("in.txt", "Да ||| 是\nНет\n")
    assert "in.txt, line 2" in run("align-words", name, fails=True).stderr


@pytest.mark.parametrize("order", [1, -1])
def test_beads_follow_the_order_of_the_files(run, write, order):
    russian = write("a.txt", "Я купил хлеб и пошёл домой.\nНа улице шёл сильный дождь.\n")
    chinese = write("b.txt", "我买了面包。\n然后我回家了。\n外面下着大雨。\n")
    options = "--langs", "ru,zh", "--presplit", "--format", "beads"
    beads = run("align-sentences", *[russian, chinese][::order], *options).stdout.splitlines()
    parsed = [[literal_eval(side) for side in bead.split(":")][::order] for bead in beads]
    assert parsed == [[[0], [0, 1]], [[1], [2]]]


def test_sentences_with_no_partner_are_in_the_beads_and_not_in_the_table(run):
    story = SAMPLE / "lighthouse.ru.txt", SAMPLE / "lighthouse.zh.txt"
    beads = run("align-sentences", *story, "--format", "beads").stdout.splitlines()
    _, *rows = run("align-sentences", *story).stdout.splitlines()
    assert len(rows) == sum("[]" not in bead for bead in beads) < len(beads)


def test_evaluate_gives_och_and_neys_figures(run, write):
    gold = write("gold.tsv", "кошка и собака\t猫 和 狗\t0-0 1p1 2-0\n")
    figures = json.loads(run("evaluate", gold, "--json").stdout)
    assert (figures["precision"], figures["recall"], figures["aer"]) == (66.7, 50.0, 40.0)


def test_training_resumes_keeps_a_better_model_and_realign_applies_it(run, write, monkeypatch):
    run("add", write("pairs.tsv", "Кошка и собака\t猫和狗\nЯ пью чай.\t我喝茶。\n"))
    before = json.loads(run("search", "и", "--json").stdout)["hits"][0]
    gold = write("gold.txt", house_style())
    save = word_links._save

    def save_and_die(path, weights, place):
        save(path, weights, place)
        if place["place"] == (1, 5):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(word_links, "SAVE_SECONDS", 0)
        patch.setattr(word_links, "_save", save_and_die)
        run("train", gold, fails=True)
    trained = run("train", gold)
    assert "interrupted" in trained.stderr
    assert "Self-training" not in trained.stderr
    first, last = map(float, re.findall(r"([\d.]+)%", trained.stdout))
    assert last < first

    assert "Realigned" in run("realign").stdout
    after = json.loads(run("search", "и", "--json").stdout)["hits"][0]
    assert (after["id"], before["tier"], after["tier"]) == (before["id"], "sure", "unlinked")
    (document,) = json.loads(run("list", "--json").stdout)
    assert document["model"] == WordAligner.load("corpus/model.safetensors").signature
    assert "already" in run("realign").stdout


def test_a_model_that_is_no_better_is_not_kept(run, write, tmp_path):
    lessons = write("gold.txt", "".join(house_style().splitlines(keepends=True)[:8]))
    perfect = write("held.txt", "чай ||| 茶 ||| 0-0\n")
    assert "not kept" in run("train", lessons, "--held-out", perfect).stdout
    assert list((tmp_path / "corpus").iterdir()) == []


@pytest.mark.parametrize("model", ["statistical", "statistical-lemmas", "statistical-core"])
def test_the_statistical_baseline_links_a_corpus(run, model):
    run("add", SAMPLE / "everyday.tsv", "--model", model)
    assert json.loads(run("search", "钥匙", "--json").stdout)["translations"][0]["text"] == "ключ"


def test_the_classifier_can_learn_alone(run, write):
    gold = write("gold.txt", house_style())
    assert "--force" in run("train", gold, "--output", gold, fails=True).stderr
    run("train", gold, "--keep-encoder", "--fresh", "--output", "own.safetensors")
    old, new = Weights.read(SHIPPED), Weights.read(Path("own.safetensors"))
    assert all(new.adapter[name].equal(weights) for name, weights in old.adapter.items())
    assert new.digest != old.digest
    # The file is the command's own, so the next run gets as far as its gold.
    few = write("few.txt", "чай ||| 茶 ||| 0-0\n")
    assert "too few" in run("train", few, "--output", "own.safetensors", fails=True).stderr
