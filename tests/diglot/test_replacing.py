"""Which document `add --replace` takes the place of."""

import json
import shutil

import pytest

CHAPTERS = {
    "a": ["Кот спит.\t猫在睡觉。", "Кот ест рыбу.\t猫吃鱼。"],
    "b": ["Птица поёт.\t鸟在唱歌。", "Птица летит.\t鸟在飞。"],
    "c": ["Идёт дождь.\t下雨了。", "Дует ветер.\t刮风了。"],
}


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(f"{row}\n" for row in ["ru\tzh", *rows]))

    return write


def documents(run):
    """By id: the first Russian word, and the number of pairs."""
    found = {}
    for line in run("export", "--format", "jsonl").stdout.splitlines():
        row = json.loads(line)
        word, pairs = found.get(row["document"]["id"], (row["ru"].split()[0], 0))
        found[row["document"]["id"]] = word, pairs + 1
    return found


@pytest.mark.parametrize(
    ("name", "options"), [("lib/{}/chapter1.tsv", []), ("lib/{}.tsv", ["--title", "Роман"])]
)
def test_files_of_one_title_keep_to_their_own_documents(run, save, tmp_path, name, options):
    for key in "b", "c":
        save(name.format(key), CHAPTERS[key])
    run("add", "lib", "--replace", *options)
    ids = {word: key for key, (word, _) in documents(run).items()}
    assert set(ids) == {"Птица", "Идёт"}

    save(name.format("a"), CHAPTERS["a"])
    save(name.format("c"), ["Светит солнце.\t太阳照耀。"])
    run("add", "lib", "--replace", *options)
    now = documents(run)
    assert (len(now), now[ids["Птица"]], now[ids["Идёт"]]) == (3, ("Птица", 2), ("Светит", 1))

    shutil.move(tmp_path / "lib", tmp_path / "moved")
    save(name.format("b").replace("lib", "moved"), [*CHAPTERS["b"], "Птица села.\t鸟落下了。"])
    run("add", "moved", "--replace", *options)
    assert documents(run) == now | {ids["Птица"]: ("Птица", 3)}

    save("other/chapter1.tsv", ["Новый день.\t新的一天。"])
    refused = run("add", "other/chapter1.tsv", "--replace", *options, fails=True)
    assert "Several documents" in refused.output


def test_details_are_applied_to_known_text(run, save):
    save("a.tsv", CHAPTERS["a"])
    run("add", "a.tsv", "--title", "Кот")
    assert "add --replace" in run("add", "a.tsv", "--author", "Гоголь").output
    assert json.loads(run("search", "кот", "--json").stdout)["hits"][0]["document"]["author"] == ""
    assert "Changed the details" in run("add", "a.tsv", "--replace", "--author", "Гоголь").output
    (document,) = json.loads(run("list", "--json").stdout)
    assert document["metadata"] == {"title": "Кот", "author": "Гоголь"}
    assert json.loads(run("search", "кот", "--author", "Гоголь", "--json").stdout)["total"] == 2


def test_links_that_come_with_known_text_are_applied(run, save, write):
    save("a.tsv", ["Кот спит .\t猫 睡觉 。"])
    run("add", "a.tsv")
    write("a.links", "0-1\n")
    assert "add --replace" in run("add", "a.tsv", "--links", "a.links").output
    for options in ["--links", "a.links"], ["--author", "Гоголь"]:
        run("add", "a.tsv", "--replace", *options)
        assert run("export", "--format", "pharaoh").stdout == "Кот спит . ||| 猫 睡觉 。 ||| 0-1\n"


def test_a_document_that_is_added_again_has_its_old_id(run, save):
    save("a.tsv", CHAPTERS["a"])
    run("add", "a.tsv")
    (first,) = documents(run)
    save("a.tsv", CHAPTERS["a"] + CHAPTERS["b"])
    run("add", "a.tsv", "--replace")
    run("remove", "a")
    run("add", "a.tsv", "--title", "Кот")
    assert list(documents(run)) == [first]
