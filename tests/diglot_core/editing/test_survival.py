import pytest
from click.testing import CliRunner

from diglot.cli import main
from diglot_core.corpus import Corpus
from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.links import LinkEdit, Mark
from diglot_core.editing.pairs import PairEditor
from diglot_core.exports.gold import gold_lines
from diglot_core.store import schema
from diglot_core.store.accounts import Accounts
from diglot_core.store.edits.entries import Verdict
from diglot_core.store.edits.pending import count_pending
from diglot_core.store.imports import drafting, remove
from indexer.pipeline import pipeline
from tests.deployment.processes import environment_of
from tests.editors import (
    FIRST,
    PAIRS,
    PASSWORD,
    entry,
    links_of,
    lost_in,
    review,
    reword,
    seen,
    stored_pairs,
    texts_of,
)
from tests.synthetic import LANGS, pair_of, publish

GOLD = "Дом далеко . ||| 家 很 远 。 ||| 0-0 1p2\n"
LINKING = LinkEdit([Mark((0, 3), (0, 1), "sure"), Mark((4, 10), (4, 5), "possible")])


@pytest.fixture
def edited(small):
    ids, editor = [each.id for each in stored_pairs(small)], PairEditor(small, FIRST.name)
    editor.link(ids[4], LINKING, seen(small, ids[4]))
    review(small, ids[4])
    reword(small, ids[5:], ("Я пью чай.", "我 喝 茶。"), ("Ты спишь.", "你 睡觉。"))
    editor.hide(ids[0], True)
    EntryEditor(small, FIRST, "ru", "дом").rule("房屋", Verdict.WRONG, "", 0)
    return small


@pytest.fixture
def run(small, aligner, monkeypatch):
    monkeypatch.setattr(pipeline, "load_aligner", lambda *_: aligner)

    def invoke(*words, **options):
        result = CliRunner(env=environment_of(small.settings)).invoke(
            main, ["--corpus", str(small.settings.folder), *words], **options
        )
        assert not result.exit_code, result.output
        return result.stdout

    return invoke


def work_in(corpus):
    corpus.index.catch_up()
    named = [(each.id, each.pair.is_hidden) for each in stored_pairs(corpus)][:7]
    return named, texts_of(corpus)[:7], list(gold_lines(corpus)), set(entry(corpus, "дом"))


def test_work_survives_reindexing_replacing_and_adding_again(edited):
    work, (document,) = work_in(edited), edited.store.documents()
    assert work[2:] == ([GOLD], {"房子", "家"})
    edited.index.rebuild()
    assert work_in(edited) == work
    publish(edited, [*PAIRS, pair_of("Мир.", "世界。")], replaces=document.id)
    assert (work_in(edited), lost_in(edited)) == (work, [])
    remove(edited.store.database, document.id)
    assert lost_in(edited) == ["hiding", "sentences", "links"]
    publish(edited, PAIRS)
    assert (work_in(edited), lost_in(edited)) == (work, [])


def test_work_whose_text_has_changed_is_listed(edited):
    changed = [*PAIRS[:4], pair_of("Дом близко.", "家 很 近。"), PAIRS[5]]
    publish(edited, changed, replaces=edited.store.documents()[0].id)
    assert lost_in(edited) == ["links"]
    closing = history.close(edited, FIRST.name, 1)
    assert lost_in(edited) == []
    history.undo(edited, FIRST, closing.edit)
    assert lost_in(edited) == ["links"]


def test_links_saved_during_a_realignment_stand(small):
    store, before = small.store, stored_pairs(small)
    document, pair_id = before[0].document, before[4].id
    with drafting(store.database, store.content_hash(document), "newer", document.id) as draft:
        draft.stage([each.pair for each in before], (6, 6))
        PairEditor(small, FIRST.name).link(pair_id, LINKING, seen(small, pair_id))
        draft.publish(document.metadata, LANGS)
    assert links_of(small, pair_id) == [("Дом", "家"), ("далеко", "远")]


def test_update_realign_and_gold_with_the_model(edited, run, tmp_path):
    work, sleeping = work_in(edited), stored_pairs(edited)[6].id
    assert ("Ты", "你") not in links_of(edited, sleeping)
    assert run("update") == "Linked 2 changed pairs.\n"
    assert ("Ты", "你") in links_of(edited, sleeping)
    assert "Realigned" in run("realign")
    assert (work_in(edited), lost_in(edited)) == (work, [])
    assert not count_pending(edited.store.database)
    assert run("gold") == GOLD
    (tmp_path / "gold.txt").write_text(GOLD)
    assert '"pairs":1' in run("evaluate", str(tmp_path / "gold.txt"), "--json")


def test_a_store_of_revision_1_upgrades_whole(small, run):
    before = stored_pairs(small), entry(small, "дом")
    first = {"settings", "imports", "documents", "pairs", "word_vectors", "changes"}
    with small.store.database.writing() as connection:
        later = [table for table in schema.tables.sorted_tables if table.name not in first]
        schema.tables.drop_all(connection, later)
        for name in "licence", "access":
            connection.exec_driver_sql(f"ALTER TABLE documents DROP COLUMN {name}")
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '1'")
    opened = Corpus(small.settings)
    assert (stored_pairs(opened), entry(opened, "дом")) == before
    for name in "Admin", "editor1":
        run("user", "add", name, input=f"{PASSWORD}\n")
    assert run("user", "list") == "admin\tadmin\neditor1\teditor\n"
    assert Accounts(opened.store.database).authenticate("admin", PASSWORD)
    assert run("policy", "--private") == "The corpus is private, with single scoring.\n"
