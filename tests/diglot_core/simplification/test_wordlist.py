import csv
import io
import json
from importlib.util import find_spec
from threading import Event

import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

from diglot.cli import main
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.queue import next_task
from diglot_core.languages import language
from diglot_core.levels import Level, LevelList, level_list_store
from diglot_core.model.errors import UnavailableError
from diglot_core.simplification import cache
from diglot_core.simplification.cache import word_list_cache
from diglot_core.simplification.counting import Totals
from diglot_core.simplification.listing import WordListRequest, listing
from diglot_core.simplification.roots import share_root
from diglot_core.store.edits.entries import Verdict
from diglot_core.store.imports import remove
from tests.editors import FIRST
from tests.simplified import ORIGINAL, SIMPLE, add_retold
from tests.support import search, unavailable

LOOKED, GAZED = ("глядеть", "смотреть"), ("взирать", "смотреть")
CALLED, NOISE = ("позвать", "звать"), ("хлеб", "стол")


def listed(corpus, **parameters):
    keeper = word_list_cache(corpus)
    return listing(keeper, keeper.exact(), WordListRequest.parse(parameters))


def rows(corpus, **parameters):
    return {(r.word.text, r.replacement.text): r for r in listed(corpus, **parameters).rows}


def run(corpus, *arguments):
    return CliRunner().invoke(
        main, ["wordlist", "--corpus", str(corpus.settings.folder), *arguments]
    )


def test_only_other_words_are_listed_and_synonyms_lead(simplified):
    found = rows(simplified)
    assert list(found) == [LOOKED, GAZED, CALLED, NOISE]
    assert [key for key, row in found.items() if row.same_root] == [CALLED]
    for (word, replacement), row in found.items():
        assert row.count == search(simplified, word, translation=replacement).total
        assert row.word_count == search(simplified, word).total
    example = found[GAZED].example
    assert [q.text[slice(*q.span)] for q in (example.original, example.simple)] == [
        "взирали",
        "смотрели",
    ]
    summary = listed(simplified).summary
    assert summary.neural == Totals(links=25, identical=19, inflected=1, replaced=5, unique=4)
    assert summary.words == 52
    assert found[LOOKED].replacement.per_million == round(3e6 / 52, 1)
    assert list(rows(simplified, word="Смотрели", sort="word")) == [GAZED, LOOKED]
    assert listed(simplified, limit=3).next == 3
    assert list(rows(simplified, start=3)) == [NOISE]


def test_a_level_outweighs_a_frequency(simplified):
    def verdicts():
        return [(row.simpler, row.simpler_by) for row in rows(simplified).values()]

    assert verdicts() == [(False, "frequency"), (True, "frequency"), (None, ""), (None, "")]
    words = {"смотреть": Level(1, "A1"), "глядеть": Level(3, "B1"), "хлеб": Level(1, "A1")}
    level_list_store(simplified.store.database).put("ru", LevelList("list", words))
    assert verdicts() == [(True, "level"), (True, "level"), (None, ""), (False, "level")]
    assert rows(simplified)[LOOKED].word.level == "B1"
    simplicity = listed(simplified).summary.listed
    assert (simplicity.both_listed, simplicity.lower_level, simplicity.more_frequent) == (1, 1, 1)


def test_the_queue_follows_the_list_and_the_list_its_scores(simplified):
    EntryEditor(simplified, FIRST, ORIGINAL, "окно").score("окно", 2)
    scores, offered = {LOOKED: 1, GAZED: 2, CALLED: 1, NOISE: 0}, []
    assert next_task(simplified, FIRST.name, [" ".join(LOOKED)])[1:] == GAZED
    while task := next_task(simplified, FIRST.name):
        offered.append(task[1:])
        EntryEditor(simplified, FIRST, task.lang, task.headword).score(
            task.translation, scores[task[1:]]
        )
    assert offered == list(scores)
    assert [(k, r.score) for k, r in rows(simplified).items()] == [
        (GAZED, 2),
        (LOOKED, 1),
        (CALLED, 1),
    ]
    assert list(rows(simplified, show="rejected")) == [NOISE]
    summary = listed(simplified).summary
    assert (summary.scores, summary.listed.pairs, summary.confirmed.pairs) == ((1, 2, 1), 3, 1)


def test_merges_and_verdicts_from_the_simple_side_count(simplified):
    add_retold(simplified, [("Он глядит на сад.", "Он посмотрел на сад.", 0.8)])
    entry = EntryEditor(simplified, FIRST, ORIGINAL, "глядеть")
    entry.rule("посмотреть", Verdict.VARIANT, "смотреть", 0)
    EntryEditor(simplified, FIRST, SIMPLE, "стол").score("хлеб", 0)
    found = rows(simplified)
    assert set(found) == {LOOKED, GAZED, CALLED}
    assert found[LOOKED].count == search(simplified, "глядеть", translation="смотреть").total == 3


def test_a_slow_count_never_holds_up_a_page(simplified, monkeypatch):
    keeper, go_on, pairs = word_list_cache(simplified), Event(), cache.WordListCache.pairs
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(
        cache.WordListCache, "pairs", lambda *given: go_on.wait(30) and pairs(*given)
    )
    with pytest.raises(UnavailableError, match="being counted"):
        keeper.for_page()
    go_on.set()
    document = add_retold(simplified, [("Это громадный дом.", "Это большой дом.", 0.8)])
    assert len(rows(simplified)) == 5
    remove(simplified.store.database, document)
    go_on.clear()
    stale = listing(keeper, keeper.for_page(), WordListRequest(word="громадный"))
    go_on.set()
    assert (stale.is_current, stale.rows[0].example) == (False, None)
    assert len(rows(simplified)) == 4


def test_the_command_writes_text_as_text(simplified, small, tmp_path):
    done = run(simplified, "--no-compare", "--word", "звать")
    (row,) = csv.DictReader(io.StringIO(done.stdout), delimiter="\t")
    assert (row["same root"], row["original"]) == ("yes", "'=Я позвал друга.")
    assert "Unique pairs" in done.stderr
    run(simplified, "--no-compare", "--word", "звать", "--export", str(tmp_path / "list.xlsx"))
    workbook = CalamineWorkbook.from_path(tmp_path / "list.xlsx")
    _, cells = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert (cells[:3], cells[-1]) == ([*CALLED, 1], "=Я звал друга.")
    (mine := tmp_path / "mine.csv").write_text("mine")
    assert "--force" in run(simplified, "--no-compare", "--export", str(mine)).stderr
    assert "Cannot use sort" in run(simplified, "--sort", "size").stderr
    assert "one language" in run(small).stderr


def test_the_two_aligners_are_compared(simplified):
    if not find_spec("eflomal"):
        unavailable("install the statistical extra")
    nouns = "окно", "море", "небо", "поле", "дерево", "солнце"
    add_retold(
        simplified,
        [
            (f"{who} глядит на {noun}.", f"{who} смотрит на {noun}.", 0.9)
            for who in ("Он", "Она", "Кот")
            for noun in nouns
        ],
    )
    found = json.loads(run(simplified, "--json").stdout)
    overlap, both = found["summary"]["overlap"], [row["both_aligners"] for row in found["rows"]]
    assert both[0]
    assert overlap["in_common"] == sum(both) <= overlap["statistical"]["unique"]
    assert listed(simplified).summary.overlap.is_current
    add_retold(simplified, [("Это громадный дом.", "Это большой дом.", 0.8)])
    assert not listed(simplified).summary.overlap.is_current


@pytest.mark.parametrize(
    ("tag", "related", "unrelated"),
    [
        (
            "ru",
            "писать/записка рука/ручной лес/лесник белый/побелеть",
            "приехать/принести читатель/писатель дом/дым",
        ),
        ("en", "quick/quickly happy/unhappy", "big/large consume/contain"),
        ("zh", "房子/房屋", "高兴/快乐"),
    ],
)
def test_roots(tag, related, unrelated):
    for pairs, expected in (related, True), (unrelated, False):
        for pair in pairs.split():
            assert share_root(*pair.split("/"), language(tag)) == expected, pair


def test_each_row_opens_what_it_counts_and_numbers_make_none(simplified):
    EntryEditor(simplified, FIRST, ORIGINAL, "хлеб").rule("стол", Verdict.WRONG, "", 0)
    more = [("Они спят.", "Он спит."), ("Дай им хлеб.", "Дай ему хлеб."), ("Мне 12.", "Мне 13.")]
    more += [("Я вижу их.", "Я вижу его."), ("Пять домов.", "Три дома.")]
    add_retold(simplified, [(*texts, 0.8) for texts in more])
    found = rows(simplified) | rows(simplified, show="rejected")
    assert set(found) == {LOOKED, GAZED, CALLED, NOISE, ("они", "он")}
    for (word, replacement), row in found.items():
        hits = search(simplified, word, headword=word, translation=replacement).hits
        assert len(hits) == row.count
        assert all(hit.match.spans for hit in hits)
