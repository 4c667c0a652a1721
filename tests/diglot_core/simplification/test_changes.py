import pytest

from diglot_core.exports.hits import HitsExportRequest, export_hits
from diglot_core.model.errors import QueryError
from diglot_core.model.schemas import Changes
from diglot_core.model.settings import Settings
from indexer.readers import parse_langs, read
from tests.simplified import ORIGINAL, SIMPLE, simplified_corpus
from tests.support import all_hits, marked, search


def test_a_word_is_kept_replaced_or_dropped(tmp_path, search_url):
    corpus = simplified_corpus(Settings(tmp_path, search_url=search_url))
    results = search(corpus, "глядел")
    assert results.changes == Changes(kept=1, replaced=2, dropped=1)
    assert {t.text: t.kept for t in results.translations} == {"смотреть": False, "глядеть": True}
    assert search(corpus, "глядел", translation="смотреть").changes == results.changes
    found = {
        change: sorted(
            word
            for hit in all_hits(corpus, "глядел", 1, change=change)
            for word in marked(hit.translation) or ["-"]
        )
        for change in ("kept", "replaced", "dropped")
    }
    assert found == {"kept": ["глядит"], "replaced": ["смотрели", "смотрит"], "dropped": ["-"]}


def test_the_originals_are_searched_unless_they_lack_the_word(simplified):
    assert search(simplified, "дорога").side == search(simplified, "зонт").side == ORIGINAL
    assert search(simplified, "смотреть", side=ORIGINAL).total == 0
    results = search(simplified, "смотреть")
    assert results.side == SIMPLE
    assert {t.text: t.count for t in results.translations} == {"глядеть": 2, "взирать": 1}


def test_a_download_keeps_the_side_and_the_change(simplified):
    def lines(**parameters):
        return (
            b"".join(export_hits(simplified, HitsExportRequest("глядеть", **parameters)))
            .decode()
            .splitlines()
        )

    header, kept = lines(side=SIMPLE)
    assert header.startswith(f"\ufeff{SIMPLE},{ORIGINAL},")
    assert kept.startswith("Она глядит на дороги.")
    assert (len(lines()), len(lines(change="replaced"))) == (5, 3)


def test_a_change_needs_one_word_and_one_language(simplified, small):
    for corpus, q in (small, "дом"), (simplified, "глядеть в окно"), (simplified, "гля*"):
        assert search(corpus, q).changes is None
        with pytest.raises(QueryError, match="one word"):
            search(corpus, q, change="kept")


def test_the_real_pipeline_finds_a_substitution(corpus_of):
    row = "Ему было крайне трудно уснуть.", "Ему было очень трудно спать."
    results = search(corpus_of(row, langs=(ORIGINAL, SIMPLE)), "крайне")
    assert (results.changes.replaced, results.translations[0].text) == (1, "очень")


def test_a_table_with_scores_and_levels_is_read_as_it_is(tmp_path):
    path = tmp_path / "tales.csv"
    path.write_text('source,cos_sim,target,level\nОн глядит.,0.57,Он смотрит. ,"A2, B1"\n', "utf-8")
    (source,) = read([path], langs=parse_langs("ru,ru-x-simple"))
    assert source.langs == (ORIGINAL, SIMPLE)
    assert [row.texts for row in source.rows()] == [("Он глядит.", "Он смотрит.")]
