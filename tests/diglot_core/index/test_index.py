"""What keeps a large index quick changes no answer."""

import subprocess
import sys
from dataclasses import replace

import pytest

from diglot_core.corpus import Corpus
from diglot_core.dictionary import term_stats
from diglot_core.editing.pairs import PairEditor
from diglot_core.index import fields, updater
from diglot_core.index.engines.base import EngineRequest
from diglot_core.levels import Level, LevelList, level_list_store, levels_of
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store.imports import remove
from tests.editors import linked
from tests.support import all_hits, search
from tests.synthetic import publish, random_pairs

QUERIES = "дом", "茶", "图书", "в доме", "ключ*"


@pytest.fixture
def corpus(each_setup):
    corpus = Corpus(each_setup)
    publish(corpus, random_pairs(5, 600))
    corpus.index.catch_up()
    return corpus


def answers(corpus):
    return [search(corpus, q, limit=1000) for q in QUERIES]


def test_other_processes_build_the_same_documents(corpus, monkeypatch):
    expected = answers(corpus)
    monkeypatch.setattr(updater, "PARALLEL_FROM", 1)
    assert corpus.index.rebuild() == corpus.store.documents()[0].pairs
    assert answers(corpus) == expected


def test_a_script_with_no_main_guard_can_reindex_on_every_core(tmp_path):
    publish(Corpus(Settings(tmp_path)), random_pairs(6, 50))
    (tmp_path / "script.py").write_text(
        "from diglot_core.index import updater\nfrom diglot import Diglot\n"
        f"updater.PARALLEL_FROM = 1\nprint(Diglot({str(tmp_path)!r}).reindex() >= 50)\n"
    )
    assert (
        subprocess.check_output([sys.executable, tmp_path / "script.py"], timeout=120) == b"True\n"
    )


def test_cached_term_stats_follow_every_change(corpus, monkeypatch):
    monkeypatch.setattr(term_stats, "_WORTH_KEEPING", 1)
    before = search(corpus, "дом")
    publish(corpus, [linked("Дом.", "楼。", (0, 0))], "more")
    corpus.index.catch_up()
    (added,) = search(corpus, "дом", translation="楼").hits
    assert search(corpus, "дом").total == before.total + 1

    # As many pairs as before, but another translation.
    publish(corpus, [linked("Дом.", "屋。", (0, 0))], "more", replaces=added.document.id)
    corpus.index.catch_up()
    (added,) = all_hits(corpus, "дом -> 屋")
    assert {"楼", "屋"} & {t.text for t in search(corpus, "дом").translations} == {"屋"}

    PairEditor(corpus, "editor").hide(added.id, True)
    corpus.index.catch_up()
    assert search(corpus, "дом") == before


def test_an_index_of_another_version_is_not_searched_but_rebuilt(each_setup, monkeypatch):
    with monkeypatch.context() as older:
        schema = replace(fields.SCHEMA, version="v0")
        older.setattr(fields, "SCHEMA", schema)
        older.setattr("diglot_core.corpus.SCHEMA", schema)
        for module in "embedded", "elastic_bodies", "base":
            older.setattr(f"diglot_core.index.engines.{module}.RANK", "place")
        old = Corpus(each_setup)
        publish(old, [linked("Дом.", "楼。", (0, 0))])
        old.index.catch_up()
    corpus = Corpus(each_setup)
    with pytest.raises(UnavailableError, match="being built"):
        search(corpus, "дом")
    corpus.index.catch_up()
    assert search(corpus, "дом").total == 1


def test_easier_examples_of_a_word_come_first_on_every_page(corpus, monkeypatch):
    monkeypatch.setattr(updater, "builder", None)  # a level list makes no pair be indexed again
    words = {word: Level(1, "A1") for word in ("дом", "и", "в", "чай")}
    level_list_store(corpus.store.database).put(
        "ru", LevelList("list", words | {"мир": Level(4, "B2")})
    )
    corpus.index.catch_up()
    levels, russian = levels_of(corpus.store.database), corpus.languages()[0]

    def grades(hits):
        firsts = {(hit.match.text, hit.translation.text): hit for hit in reversed(hits)}
        kept = [hit.id for hit in hits if hit.tier == "unlinked" and hit in firsts.values()]
        return [levels.difficulty(s.pair.sides[0], russian) for s in corpus.store.pairs(kept)]

    best, easy = (all_hits(corpus, "дом", 7, sort=sort) for sort in ("best", "easy"))
    assert sorted(hit.id for hit in easy) == sorted(hit.id for hit in best)
    assert [hit.tier for hit in easy] == [hit.tier for hit in best]
    assert grades(easy) == sorted(grades(best)) != grades(best)


def test_a_portal_leaves_a_long_backlog_to_another_process(corpus, monkeypatch):
    publish(corpus, [linked(f"Слон {n}.", f"象{n}。", (0, 0)) for n in range(600)], "more")
    monkeypatch.setattr(updater, "builder", None)  # so this process cannot index
    corpus.index.catch_up(wait=False)
    assert search(corpus, "слон").total == 600


def test_a_common_sentence_brings_only_its_first_twin_into_the_log(each_setup):
    corpus, yes = Corpus(each_setup), linked("Да.", "是。", (0, 0))
    publish(corpus, [yes] * 50, "many")
    corpus.index.catch_up()
    for title in "abcdef":
        before = len(corpus.store.changes_from(0, 1000))
        publish(corpus, [yes] * 9, title)
        assert len(corpus.store.changes_from(0, 1000)) == before + 10
        corpus.index.catch_up()
    for title in "many", "a", "b":
        remove(corpus.store.database, corpus.store.document(title).id)
        corpus.index.catch_up()
        (original,) = corpus.engine.search(EngineRequest(fields.ORIGINALS, limit=5)).hits
        assert original[1] == min(hit.id for hit in all_hits(corpus, "да"))
