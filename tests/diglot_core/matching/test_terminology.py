"""A document's terms and its consistency report, on each engine."""

import io
from zipfile import ZipFile

import pytest
from lxml import etree
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.exports.terms import TermsExportRequest, export_terms
from diglot_core.model.settings import Settings
from diglot_core.terminology.consistency import ConsistencyRequest, check_consistency
from diglot_core.terminology.terms import TermsRequest, list_terms
from tests.editors import PAIRS, linked
from tests.support import on_engine, search
from tests.synthetic import publish

VERBS = "работает", "шумит", "сломался", "остыл"
MANUAL = [
    *(linked(f"Газовый котёл {verb}.", "燃气 锅炉 在。", (0, 0), (1, 1)) for verb in VERBS),
    *(linked(f"Насос {verb}, и дом тоже.", "水泵 和 房子。", (0, 0), (4, 2)) for verb in VERBS[:3]),
    linked("Вот насос.", "有 抽水机。", (1, 1)),
    linked("Насос в ящике.", "箱子 里 有 水泵。", (0, 0)),  # a wrong link, and no slip
    replace(linked("Где насос?", "唧筒 呢？", (1, 0)), is_hidden=True),
]


@pytest.fixture(scope="module")
def manual(tmp_path_factory, search_url):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("manual")))
    publish(corpus, PAIRS)
    publish(corpus, MANUAL, "manual", genre="technical")
    return on_engine(corpus, search_url)


def test_terms_are_ranked_against_the_rest_and_counted_as_a_search_does(manual):
    terms = list_terms(manual, TermsRequest(genre="technical")).terms
    assert {(term.text, term.translations[0].text) for term in terms[:2]} == {
        ("газовый котёл", "燃气锅炉"),
        ("насос", "水泵"),
    }
    assert [term.text for term in terms[2:]] == ["дом"]
    for term in terms:
        assert search(manual, term.text, genre="technical").total == term.count


def test_terms_are_exported(manual):
    def exported(kind):
        return b"".join(export_terms(manual, TermsExportRequest(document="manual", format=kind)))

    entries = etree.fromstring(exported("tbx")).iter("termEntry")
    assert ["насос", "水泵"] in [entry.xpath(".//term/text()") for entry in entries]
    assert "燃气锅炉".encode() in ZipFile(io.BytesIO(exported("xlsx"))).read(
        "xl/worksheets/sheet1.xml"
    )


def test_a_slip_is_reported_with_its_place(manual):
    (term,) = check_consistency(manual, ConsistencyRequest("manual")).terms
    assert (term.text, [(each.text, each.count) for each in term.renderings]) == (
        "насос",
        [("水泵", 3), ("抽水机", 1)],
    )
    (place,) = term.renderings[1].places
    assert (place.position, place.text[slice(*place.span)]) == (7, "抽水机")
