import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from diglot_core.corpus import Corpus
from diglot_core.curation.documents import Curator
from diglot_core.index import updater
from diglot_core.model.errors import InputError, NotFoundError, UnavailableError
from diglot_core.model.pairs import Metadata
from diglot_core.model.settings import Settings
from diglot_core.store import database, schema
from diglot_core.store.imports import drafting, remove
from tests.support import all_hits, search
from tests.synthetic import LANGS, pair_of, publish, random_pairs

TEA, BOOK = pair_of("Чай.", "茶。"), pair_of("Книга.", "书。")


@pytest.fixture
def corpus(each_setup):
    return Corpus(each_setup)


@pytest.fixture
def embedded(tmp_path, database_url):
    return Corpus(Settings(tmp_path / "100% a?b", database_url=database_url))


def rows(corpus, table):
    with corpus.store.database.reading() as connection:
        return connection.execute(table.select()).all()


def test_migrations_lead_to_the_schema(embedded):
    with embedded.store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.tables) == []
    scripts = ScriptDirectory(str(Path(database.__file__).with_name("migrations")))
    assert scripts.get_current_head() == database.REVISION


def test_a_corpus_from_a_newer_release_is_left_alone(embedded):
    publish(embedded, [TEA])
    with embedded.store.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(UnavailableError, match="Upgrade Diglot"):
        Corpus(embedded.settings).langs()


def test_pairs_come_back_as_they_went_in(embedded):
    pairs = random_pairs(0, 700)
    document = embedded.store.document(publish(embedded, pairs))
    stored = list(embedded.store.pairs_of(document))
    assert [each.pair for each in stored] == pairs
    assert len({each.id for each in stored}) == document.pairs == len(pairs)


def test_staged_pairs_are_unseen_and_a_new_draft_goes_on_from_them(embedded):
    with drafting(embedded.store.database, "content", "model") as draft:
        draft.stage([TEA], (1, 1))
    assert (embedded.store.documents(), embedded.store.langs()) == ([], None)
    with drafting(embedded.store.database, "content", "model") as draft:
        assert draft.done == (1, 1)
        draft.stage([TEA, BOOK], (3, 3))
        draft.publish(Metadata("tea"), LANGS)
    stored = list(embedded.store.pairs_of(embedded.store.document("tea")))
    assert [each.pair for each in stored] == [TEA, TEA, BOOK]
    assert stored[0].id != stored[1].id


def test_a_document_in_other_languages_is_refused(embedded):
    publish(embedded, [TEA])
    with drafting(embedded.store.database, "content", "model") as draft:
        draft.stage([BOOK], (1, 1))
        with pytest.raises(InputError, match="ru-zh"):
            draft.publish(Metadata("late"), ("en", "de"))
    assert len(embedded.store.documents()) == 1


def test_replacing_keeps_the_ids_of_unchanged_pairs(corpus):
    document_id = publish(corpus, [TEA, BOOK])
    corpus.index.catch_up()
    before = search(corpus, "чай").hits[0].id
    publish(corpus, [pair_of("Дом.", "家。"), TEA], replaces=document_id)
    corpus.index.catch_up()
    assert [hit.id for hit in search(corpus, "чай").hits] == [before]
    assert (search(corpus, "книга").total, search(corpus, "дом").total) == (0, 1)
    assert len(rows(corpus, schema.pairs)) == 2


def test_removing_the_last_document_frees_the_corpus(corpus):
    document_id = publish(corpus, [TEA])
    corpus.index.catch_up()
    remove(corpus.store.database, document_id)
    corpus.index.catch_up()
    assert corpus.store.langs() is None
    curator = Curator(corpus.store)
    for kept in curator.removed():
        curator.purge(kept.import_id)
    assert rows(corpus, schema.pairs) == rows(corpus, schema.imports) == []
    with pytest.raises(NotFoundError):
        corpus.store.document(document_id)
    publish(corpus, [BOOK])
    corpus.index.catch_up()
    assert (search(corpus, "чай").total, search(corpus, "книга").total) == (0, 1)


def test_the_order_of_adding_does_not_matter(tmp_path):
    parts = {"a": random_pairs(1, 80), "b": random_pairs(1, 20) + random_pairs(2, 60)}
    corpora = [Corpus(Settings(tmp_path / order)) for order in ("ab", "ba")]
    for corpus in corpora:
        for title in corpus.settings.folder.name:
            publish(corpus, parts[title], title)
            corpus.index.catch_up()
    for q in "дом", "茶", "в доме":
        assert search(corpora[0], q, limit=200) == search(corpora[1], q, limit=200)


def test_a_crash_between_store_and_index_heals(corpus, monkeypatch):
    publish(corpus, [TEA], "first")
    corpus.index.catch_up()
    publish(corpus, random_pairs(3, 50), "second")
    monkeypatch.setattr(updater, "BATCH", 16)
    apply, old = corpus.engine.apply, corpus.engine.checkpoint()

    def write_but_lose_the_checkpoint(stale, documents, _):
        apply(stale, documents, old)
        raise KeyboardInterrupt

    monkeypatch.setattr(corpus.engine, "apply", write_but_lose_the_checkpoint)
    with pytest.raises(KeyboardInterrupt):
        corpus.index.catch_up()
    reopened = Corpus(corpus.settings)
    reopened.index.catch_up()
    healed = all_hits(reopened, "чай")
    reopened.index.rebuild()
    assert all_hits(reopened, "чай") == healed
    assert len(healed) > 5


def test_a_lost_index_is_rebuilt_from_the_store(embedded):
    publish(embedded, [TEA])
    embedded.index.catch_up()
    shutil.rmtree(embedded.settings.folder / "index")
    embedded.index.catch_up()
    assert search(embedded, "чай").total == 1


def test_no_search_fails_while_the_index_is_rebuilt(corpus):
    publish(corpus, random_pairs(4, 100))
    corpus.index.catch_up()
    expected, writer = search(corpus, "дом"), Corpus(corpus.settings)
    with ThreadPoolExecutor(1) as pool:
        rebuilding = pool.submit(lambda: [writer.index.rebuild() for _ in range(4)])
        while not rebuilding.done():
            assert search(corpus, "дом") == expected
    assert len(set(rebuilding.result())) == 1


def test_a_server_that_is_down_gives_a_clear_error_and_loses_nothing(tmp_path, unused_port):
    url = f"http://reader:secret@127.0.0.1:{unused_port}"
    corpus = Corpus(Settings(tmp_path, search_url=url))
    publish(corpus, [TEA])
    with pytest.raises(UnavailableError, match="does not answer") as raised:
        corpus.index.catch_up()
    assert "secret" not in str(raised.value) + repr(corpus.settings)
    assert len(corpus.store.documents()) == 1


def test_more_pairs_can_be_asked_for_than_one_statement_takes(embedded):
    publish(embedded, [TEA, BOOK])
    first, last = (each.id for each in embedded.store.every_pair(embedded.store.documents()))
    found = embedded.store.pairs([first, *map(str, range(300_000)), last])
    assert [each.pair for each in found] == [TEA, BOOK]
