import csv
import io
import tempfile
from contextvars import copy_context
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from lxml import etree
from python_calamine import CalamineWorkbook

from diglot.cli import main
from diglot_core.corpus import Corpus
from diglot_core.exports.hits import HitsExportRequest, export_hits
from diglot_core.exports.rows import TableRow
from diglot_core.exports.xlsx import write_xlsx
from diglot_core.model.pairs import Link
from diglot_core.model.settings import Settings
from diglot_core.system.pacing import pacer
from tests.support import all_hits, search
from tests.synthetic import pair_of, publish


def exported(corpus, q, kind, **parameters):
    return b"".join(export_hits(corpus, HitsExportRequest(q, format=kind, **parameters)))


def table(content, kind):
    if kind == "csv":
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    if kind == "xlsx":
        return (
            CalamineWorkbook.from_filelike(io.BytesIO(content))
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
    units = etree.fromstring(content).iter("tu")
    return [[], *(["".join(seg.itertext()) for seg in unit.iter("seg")] for unit in units)]


def corpus_with(folder, pairs, title="pairs"):
    corpus = Corpus(Settings(folder))
    publish(corpus, pairs, title)
    corpus.index.catch_up()
    return corpus


def run(corpus, *arguments):
    result = CliRunner().invoke(main, ["--corpus", str(corpus.settings.folder), *arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_ten_thousand_hits_give_as_many_rows(tmp_path):
    link = Link(0, 0, 0.99, 0.95)
    corpus = corpus_with(tmp_path, [pair_of(f"Дом {n}", f"房子{n}", link) for n in range(10_050)])
    for q, kind in ("дом", "csv"), ("дом", "xlsx"), ("до*", "tmx"):
        _, *rows = table(exported(corpus, q, kind), kind)
        assert sorted(row[0] for row in rows) == sorted(f"Дом {n}" for n in range(10_050))


@pytest.mark.parametrize("q", ["дом", "к* !-> 茶", "дом ~2 и"])
def test_an_export_has_the_hits_in_their_order(seeded, q):
    expected = [hit.id for hit in all_hits(seeded, q, author="Чехов")]
    ids = [row[-1] for row in table(exported(seeded, q, "csv", author="Чехов"), "csv")]
    assert ids == ["id", *expected]
    for sort in "left", "random":
        _, *rows = table(exported(seeded, q, "csv", sort=sort), "csv")
        assert [row[-1] for row in rows] == [hit.id for hit in all_hits(seeded, q, 7, sort=sort)]


def test_text_stays_text_and_only_the_word_is_highlighted(tmp_path):
    texts = [("=1+1", "𠮷田爱喝茶。"), ("Глава\x0c 2 & <конец>", "茶"), ("<r>&</r>", "<r>茶</r>")]
    corpus = corpus_with(tmp_path, [pair_of(*pair) for pair in texts], title="@title")
    rows = table(exported(corpus, "茶", "csv"), "csv")[1:]
    assert {(row[1], row[5]) for row in rows} == {
        (text, "'@title") for text in ("'=1+1", texts[1][0], texts[2][0])
    }
    assert len(table(exported(corpus, "茶", "tmx"), "tmx")) == 4
    workbook = exported(corpus, "茶", "xlsx")
    assert {(row[1], row[0]) for row in table(workbook, "xlsx")[1:]} == set(texts)
    sheet = etree.fromstring(ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml"))
    assert not sheet.findall(".//{*}f")
    bold = [run.findtext("{*}t") for run in sheet.iter("{*}r") if run.find(".//{*}b") is not None]
    assert bold == ["茶", "茶"]


@pytest.mark.parametrize(("side", "headword"), [("ru", "сталь"), ("zh", "茶")])
def test_the_dictionary_lists_what_a_lookup_does(embedded, side, headword):
    listed = search(embedded, headword, headword=headword).translations
    lines = run(embedded, "export", "--dictionary", "--side", side).splitlines()
    rows = [line.split("\t") for line in lines if line.startswith(f"{headword}\t")]
    assert [(r[1], r[3], int(r[4])) for r in rows] == [(t.text, t.tier, t.count) for t in listed]
    tbx = etree.fromstring(run(embedded, "export", "--format", "tbx", "--side", side).encode())
    terms = [[term.text for term in entry.iter("term")] for entry in tbx.iter("termEntry")]
    assert terms == [line.split("\t")[:2] for line in lines[1:]]


def test_the_command_line_has_every_view(embedded, tmp_path):
    total = search(embedded, "дом & 茶", genre="fiction").total
    asked = "search", "дом & 茶", "--genre", "fiction"
    run(embedded, *asked, "--export", str(tmp_path / "hits.csv"))
    assert len(table((tmp_path / "hits.csv").read_bytes(), "csv")) == total + 1
    assert f"all\t\t{total}\t" in run(embedded, *asked, "--view", "frequencies")
    assert "ключ\t" in run(embedded, "search", "дом", "--view", "collocations")
    assert "\tЛи\t汝龙\n" in run(embedded, "search", "дом", "--view", "comparison")
    lines = run(embedded, *asked, "--view", "lines", "--sort", "left").splitlines()
    assert len({line.index("[дом") for line in lines if "[дом" in line}) == 1


@pytest.mark.filterwarnings("error")
def test_a_workbook_can_be_stopped_at_any_checkpoint_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    class Stopper:
        def __init__(self, after):
            self.left = after

        def checkpoint(self):
            self.left -= 1
            if self.left == -1:
                raise KeyError("stopped")

    def write(stopper):
        pacer.set(stopper)
        return b"".join(write_xlsx(iter([TableRow(["a"]), TableRow(["b"])])))

    counter = Stopper(1000)
    assert table(copy_context().run(write, counter), "xlsx") == [["a"], ["b"]]
    assert counter.left < 990  # most are reached while it is packed
    for after in range(1000 - counter.left):
        with pytest.raises(KeyError, match="stopped"):
            copy_context().run(write, Stopper(after))
        assert list(tmp_path.iterdir()) == []
