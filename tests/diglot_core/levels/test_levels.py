import pytest
from click.testing import CliRunner
from lxml import html

from diglot.cli import main
from diglot_core.languages import language
from diglot_core.levels import levels_of
from diglot_core.model.errors import QueryError
from portal import create_app
from tests.support import all_hits, search

LIST = "я,A1\nмой,A1\nгде,A1\nэто,A1\nдом,A1\nв,A1\nключ,A2\nдверь,A2\nоткрыть,B1\n"


@pytest.fixture
def levels(sample_copy, tmp_path):
    def run(*arguments, text=None):
        if text:
            (tmp_path / "list.csv").write_text(text, "utf-8")
            arguments = str(tmp_path / "list.csv"), *arguments
        folder = str(sample_copy.settings.folder)
        return CliRunner().invoke(main, ["levels", "--corpus", folder, *arguments])

    return run


def test_a_list_is_loaded_replaced_and_removed(sample_copy, levels):
    assert "no level list" in levels().output
    assert "A1: 6, A2: 2, B1: 1" in levels(text=LIST).stdout
    levels(text="钥匙,HSK 4\n家,HSK 1\n")
    results = search(sample_copy, "ключами")
    assert results.levels == {"ключ": "A2"}
    assert (results.translations[0].text, results.translations[0].level) == ("钥匙", "HSK 4")
    assert "Replaced" in levels(text="ключ,B2\n").output
    assert levels(text="ключ,дверь\n").exit_code == 1
    assert search(sample_copy, "ключ").levels == {"ключ": "B2"}
    assert search(sample_copy, "дом").levels == {}
    assert levels("--remove", "ru").stdout.startswith("zh\t2 words")
    assert search(sample_copy, "ключ").levels == {}
    assert levels("--remove", "ru").exit_code == 1


def test_difficulty_grows_with_hard_words(sample_copy, levels):
    levels(text=LIST)
    loaded, simple = levels_of(sample_copy.store.database), language("ru-x-simple")
    texts = "Где мой дом?", "Я открыл дверь ключом.", "Ржавый засов поддался ключу не сразу."
    easy, middling, hard = (loaded.difficulty(simple.analyse(text), simple) for text in texts)
    assert 0 == easy < middling < hard
    assert loaded.difficulty(language("zh").analyse("家"), language("zh")) is None


def test_easier_examples_come_first_in_each_tier(sample_copy, levels):
    with pytest.raises(QueryError, match="diglot levels"):
        search(sample_copy, "ключ", sort="easy")
    levels(text=LIST)
    loaded, russian = levels_of(sample_copy.store.database), language("ru")

    def grades(hits):
        return [loaded.difficulty(russian.analyse(hit.match.text), russian) for hit in hits]

    best, easy = (all_hits(sample_copy, "ключ*", 7, sort=sort) for sort in ("best", "easy"))
    assert sorted(hit.id for hit in easy) == sorted(hit.id for hit in best)
    assert [hit.tier for hit in easy] == [hit.tier for hit in best]
    before, after = (grades(h for h in hits if h.tier == "sure") for hits in (best, easy))
    assert after == sorted(before) != before


def test_the_page_offers_levels_only_with_a_list(sample_copy, levels):
    client = create_app(sample_copy.settings).test_client()
    assert "Easier first" not in client.get("/search?q=ключ&easy=1").text
    client.delete_cookie("easy")
    levels(text=LIST)
    page = html.fromstring(client.get("/search?q=ключ").text)
    assert page.xpath("//*[@class='head']/*[@class='level']/text()") == ["A2"]
    (easier,) = page.xpath("//a[.='Easier first']/@href")
    assert "easier ones first" in client.get("/search" + easier.partition("#")[0]).text
    assert "easier ones first" in client.get("/search?q=дом").text


def test_an_entry_has_the_level_of_the_word_that_is_listed(sample_copy, levels):
    levels(text="раньше,A1\nранний,B1\nдолжен,A1\nдолжный,C1\nможет быть,A2\nвина,B2\nвино,A1\n")
    for q, level in {"раньше": "A1", "ранний": "B1", "должна": "A1", "может быть": "A2"}.items():
        results = search(sample_copy, q)
        assert results.levels[results.entry] == level
    assert search(sample_copy, "вина", headword="вино").levels["вино"] == "A1"
