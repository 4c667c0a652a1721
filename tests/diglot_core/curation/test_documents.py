"""Describing, removing and recovering documents, on both databases."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from diglot_core.curation.details import DetailsEdit
from diglot_core.curation.documents import Curator
from diglot_core.curation.listing import find_documents
from diglot_core.editing.pairs import PairEditor
from diglot_core.model.errors import ConflictError, InputError, NotFoundError
from diglot_core.model.pairs import Metadata
from diglot_core.model.settings import Settings
from diglot_core.store import schema, unpublished
from diglot_core.store.backups.backups import Backups
from diglot_core.store.document_history import events, utc_now
from diglot_core.store.imports import drafting
from tests.editors import PAIRS, id_of, linked, lost_in, reword, small_corpus, stored_pairs
from tests.support import search
from tests.synthetic import LANGS, publish


@pytest.fixture
def corpus(tmp_path, database_url):
    return small_corpus(Settings(tmp_path / "corpus", database_url=database_url))


def history(corpus):
    with corpus.store.database.reading() as connection:
        return [(each.author, each.action, each.changes) for each in events(connection)][::-1]


def count_rows(corpus):
    with corpus.store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(schema.pairs))


def total(corpus, q):
    corpus.index.catch_up()
    return search(corpus, q).total


def edit(corpus):
    reword(corpus, [id_of(corpus, "Новый дом.")], ("Новый замок.", "新 城堡。"))
    PairEditor(corpus, "editor1").hide(id_of(corpus, "Мой дом."), True)


def test_two_editors_change_different_details_and_are_warned_of_the_same_one(corpus):
    anna, boris = Curator(corpus.store, "anna"), Curator(corpus.store, "boris")
    its_id = corpus.store.document("pairs").id
    first = DetailsEdit({"year": "1869", "original": "русский"}, {"year": "", "original": ""})
    assert (anna.describe(its_id, first), anna.describe(its_id, first)) == (True, False)
    assert boris.describe(its_id, DetailsEdit({"title": " Дом \n и сад"}, {"title": "pairs"}))
    with pytest.raises(ConflictError) as conflict:
        boris.describe(its_id, DetailsEdit({"year": "1870"}, {"year": ""}))
    assert conflict.value.offer.current == ["1869"]
    assert boris.describe(
        its_id, DetailsEdit({"year": "1870"}, {"year": ""}, conflict.value.offer.seen)
    )
    assert corpus.store.document(its_id).metadata == Metadata("Дом и сад", year=1870, original="ru")
    assert history(corpus) == [
        ("", "added", {}),
        ("anna", "described", {"year": ("", "1869"), "original": ("", "ru")}),
        ("boris", "described", {"title": ("pairs", "Дом и сад")}),
        ("boris", "described", {"year": ("1869", "1870")}),
    ]


@pytest.mark.parametrize(
    "details",
    [{"title": " "}, {"year": "1869-70"}, {"access": "all"}, {"original": "?"}, {"id": "x"}],
)
def test_a_bad_detail_is_refused(small, details):
    with pytest.raises(InputError):
        Curator(small.store).describe(small.store.document("pairs").id, DetailsEdit(details))


def test_a_detail_that_is_set_during_an_import_outlives_it(corpus):
    old = corpus.store.document("pairs")
    with drafting(corpus.store.database, "another text", "seeded", old.id) as draft:
        draft.stage(PAIRS[:2], (2, 2))
        Curator(corpus.store, "anna").describe(old.id, DetailsEdit({"access": "members"}))
        draft.publish(Metadata("pairs"), LANGS)
    assert corpus.store.document("pairs").access == "members"


def test_a_removed_document_comes_back_as_editors_left_it_even_from_a_backup(corpus, tmp_path):
    edit(corpus)
    before, curator = stored_pairs(corpus), Curator(corpus.store, "anna")
    its_id = before[0].document.id
    with pytest.raises(ConflictError):
        curator.remove(its_id, "the hash of an older text")
    assert (curator.remove(its_id), curator.remove(its_id)) == (True, False)
    assert (corpus.store.documents(), corpus.store.langs()) == ([], None)
    backups = Backups(corpus.settings, corpus.store.database)
    backups.write(tmp_path / "backup")
    backups.restore(tmp_path / "backup", overwrite=True)
    (kept,) = curator.removed()
    assert curator.recover(kept.import_id) == its_id
    assert (stored_pairs(corpus), lost_in(corpus), total(corpus, "замок")) == (before, [], 1)
    with pytest.raises(NotFoundError, match="brought back already"):
        curator.recover(kept.import_id)
    assert [action for _, action, _ in history(corpus)] == ["added", "removed", "recovered"]


def test_it_comes_back_beside_another_text_that_took_its_title_and_id(corpus):
    edit(corpus)
    before, curator = stored_pairs(corpus), Curator(corpus.store)
    curator.remove(before[0].document.id)
    assert publish(corpus, [PAIRS[1], linked("Сад.", "花园。")]) == before[0].document.id
    back = corpus.store.document(curator.recover(curator.removed()[0].import_id))
    assert [each.pair for each in corpus.store.pairs_of(back)] == [each.pair for each in before]
    assert len({each.id for each in stored_pairs(corpus)}) == len(PAIRS) + 2
    publish(corpus, PAIRS[:5], replaces=back.id)
    assert (total(corpus, "замок"), total(corpus, "сад"), total(corpus, "мой")) == (1, 1, 0)


@pytest.mark.parametrize(("days", "is_kept"), [(29.9, True), (30.1, False)])
def test_it_is_deleted_after_thirty_days(corpus, days, is_kept):
    curator = Curator(corpus.store)
    curator.remove(corpus.store.document("pairs").id)
    with corpus.store.database.writing() as connection:
        connection.execute(update(schema.unpublished).values(time=utc_now() - timedelta(days)))
    assert bool(curator.removed()) == is_kept
    unpublished.purge(corpus.store.database)
    assert count_rows(corpus) == len(PAIRS) * is_kept


def test_adding_the_same_text_again_leaves_nothing_to_recover(corpus):
    Curator(corpus.store).remove(corpus.store.document("pairs").id)
    publish(corpus, PAIRS)
    unpublished.purge(corpus.store.database)
    assert (Curator(corpus.store).removed(), count_rows(corpus)) == ([], len(PAIRS))


def test_the_list_finds_words_of_any_detail_in_any_case(corpus):
    publish(corpus, PAIRS[:1], "Ёлка", author="Чехов", year=1884)
    publish(corpus, PAIRS[1:2], "Степь", author="Чехов", translator="汝龙")

    def titles(query, start=0):
        with corpus.store.database.reading() as connection:
            found = find_documents(connection, query, start)
        return found.total, [each.metadata.title for each in found.documents]

    assert titles("", 1) == (3, ["Ёлка", "Степь"])
    assert titles("чехов") == (2, ["Ёлка", "Степь"])
    assert titles("ЕЛКА 1884") == (1, ["Ёлка"])
    assert (titles("汝"), titles("%")) == ((1, ["Степь"]), (0, []))
