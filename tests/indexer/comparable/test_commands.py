import json

import pytest

from diglot import Diglot
from diglot_core.store.imports import ImportDraft
from indexer.comparable.vectors import SentenceEncoder
from indexer.readers import read
from tests.indexer.comparable.support import ROWS, lines
from tests.indexer.readers.support import write as save
from tests.indexer.readers.support import write_zip

FIRST, SECOND = range(8), range(8, 16)
RUSSIAN = lines(0, FIRST), lines(0, range(40, 44), SECOND)
CHINESE = lines(1, SECOND, range(60, 66)), lines(1, FIRST)


@pytest.fixture(autouse=True)
def one_sentence_encoder(monkeypatch, encoders):
    loaded = encoders.sentence_encoder
    monkeypatch.setattr(type(encoders), "sentence_encoder", loaded)


@pytest.fixture
def folders(tmp_path):
    for name, texts in ("news/ru", RUSSIAN), ("news/zh", CHINESE):
        for number, text in enumerate(texts):
            save(tmp_path / name / f"{name[-1]}{number}.txt", text.replace("\n", "\n\n"))
    return tmp_path / "news/ru", tmp_path / "news/zh"


def stored(folder):
    store = Diglot(folder).corpus.store
    (document,) = store.documents()
    return [[side.text for side in each.pair.sides] for each in store.pairs_of(document)]


@pytest.mark.parametrize("order", [1, -1])
def test_beads_count_the_sentences_of_each_file(run, write, order):
    names = write("a.txt", "".join(RUSSIAN)), write("b.txt", "".join(CHINESE))
    options = "--langs", "ru,zh", "--presplit", "--comparable", "--format", "beads"
    result = run("align-sentences", *names[::order], *options)
    beads = [bead.split(":")[::order] for bead in result.stdout.splitlines()]
    assert ["[0]", "[14]"] in beads
    assert ["[12]", "[0]"] in beads
    assert ["[8]", "[]"] in beads
    assert "Found 16 pairs" in result.stderr


def test_two_folders_become_one_document_that_keeps_every_sentence(run, folders, tmp_path):
    save(folders[0] / "empty.txt", " \n")
    save(folders[0] / "photo.png", b"\x89PNG")
    output = run("add", *folders, "--comparable").stdout
    assert "“news”" in output
    assert "16 pairs added" in output
    assert "empty.txt: it is empty" in output
    assert "photo.png: it is an image" in output
    pairs = stored(tmp_path / "corpus")
    assert [pair for pair in pairs if all(pair)] == ROWS[:16]
    assert "".join(left for left, _ in pairs) == "".join(RUSSIAN).replace("\n", "")
    assert sorted("".join(right for _, right in pairs)) == sorted(
        "".join(CHINESE).replace("\n", "")
    )
    assert json.loads(run("search", ROWS[0][1][:2], "--json").stdout)["total"]


def test_an_interrupted_add_goes_on_without_encoding_again(
    run, folders, tmp_path, monkeypatch, aligner
):
    run("add", *folders, "--comparable", "--corpus", "unbroken")
    stage = ImportDraft.stage_rows

    def stage_and_die(*arguments):
        stage(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(aligner, "tokens_at_once", 100)
        patch.setattr(ImportDraft, "stage_rows", stage_and_die)
        run("add", *folders, "--comparable", fails=True)
    monkeypatch.delattr(SentenceEncoder, "vectors")
    assert "interrupted" in run("add", *folders, "--comparable").stderr
    assert stored(tmp_path / "corpus") == stored(tmp_path / "unbroken")
    assert not list((tmp_path / "corpus").glob("pairing-*"))


def test_a_text_is_there_once_however_it_was_paired(run, write):
    names = write("a.ru.txt", lines(0, FIRST)), write("a.zh.txt", lines(1, FIRST))
    run("add", *names)
    assert "add --replace" in run("add", *names, "--comparable").stdout
    assert "Replaced" in run("add", *names, "--comparable", "--replace").stdout
    assert "already in the corpus" in run("add", *names, "--comparable").stdout
    assert len(json.loads(run("list", "--json").stdout)) == 1


def test_unrelated_texts_are_not_added(run, write, tmp_path):
    names = write("a.txt", lines(0, range(20))), write("b.txt", lines(1, range(60, 80)))
    assert "--comparable" in run("add", *names, fails=True).stderr
    assert "nothing was added" in run("add", *names, "--comparable", fails=True).stderr
    assert json.loads(run("list", "--json").stdout) == []
    assert not list((tmp_path / "corpus").glob("pairing-*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("add a.txt --comparable", "two texts or two folders"),
        ("add a.txt b.txt --comparable --paired", "Leave out --paired"),
        ("add a.txt b.txt --dictionary a.txt", "Add --comparable"),
        ("align-sentences a.txt b.txt --dictionary a.txt", "Add --comparable"),
        ("add a.txt b.txt --comparable --dictionary a.txt", "needs two columns"),
        ("add a.txt b.txt --comparable --dictionary no.tsv", "no such file"),
        ("add a.txt b.txt --comparable --dictionary de.tsv", "de.tsv: it holds de and fr"),
        ("add a.txt b.txt --comparable --model statistical", "only with LaBSE"),
        ("add a.txt bare --comparable", "bare: it holds no raw text"),
    ],
)
def test_what_cannot_be_used_is_named(run, write, tmp_path, arguments, message):
    write("a.txt", RUSSIAN[0])
    write("b.txt", CHINESE[1])
    write("de.tsv", "de\tfr\nHund\tchien\n")
    (tmp_path / "bare").mkdir()
    assert message in run(*arguments.split(), fails=True).stderr


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("d.tsv", "ключ\t钥匙\nокно\t窗户\n", "utf-8"),
        ("d.txt", "钥匙\tключ\r\n\r\n窗户\tокно\r\n", "utf-16"),
        ("d.csv", "Мой словарь\nChinese;Russian\n钥匙;ключ\n;\n窗户;окно\n", "utf-8-sig"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_dictionary_is_read_as_it_was_saved(folders, tmp_path, name, content, encoding, order):
    options = {"dictionary": save(tmp_path / name, content, encoding), "comparable": True}
    *_, source = read(folders[::order], corpus_langs=("ru", "zh"), **options)
    assert source.entries == [("ключ", "钥匙"), ("окно", "窗户")]


def test_an_archive_counts_as_a_folder(folders, tmp_path):
    archive = write_zip(tmp_path / "a.zip", {"2.txt": RUSSIAN[1], "1.txt": RUSSIAN[0]})
    (source,) = read([archive, folders[1]], comparable=True)
    assert source.files[0] == list(RUSSIAN)
