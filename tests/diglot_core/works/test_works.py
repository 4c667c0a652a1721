"""Several translations of one work: finding them, their versions of a hit, and the counts."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from diglot_core.concordance.books.pages import BookRequest, open_book
from diglot_core.concordance.catalogue import catalogue_of
from diglot_core.concordance.collocations import CollocationsRequest, collocations
from diglot_core.concordance.comparison import ComparisonRequest, compare
from diglot_core.concordance.frequencies import frequencies
from diglot_core.concordance.word_counts import WordCountsRequest, word_counts
from diglot_core.corpus import Corpus
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.pairs import PairEditor
from diglot_core.model.pairs import Pair
from diglot_core.model.schemas import Search
from diglot_core.model.settings import Settings
from diglot_core.store.backups.backups import Backups
from diglot_core.store.edits.entries import Verdict
from diglot_core.store.imports import describe, remove
from diglot_core.works.copies import works_of
from indexer.pipeline import Pipeline
from indexer.pipeline.adding import add_all
from indexer.readers import read
from tests.editors import FIRST, entry, reword, seen
from tests.support import marked, search
from tests.synthetic import publish, random_pairs
from tests.works import (
    CUTS,
    STORY,
    TRANSLATIONS,
    add_story,
    glossed,
    id_by,
    pairs_by,
    story_corpus,
)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return story_corpus(Settings(tmp_path_factory.mktemp("story")))


@pytest.fixture
def editable(tmp_path):
    return story_corpus(Settings(tmp_path / "story"))


def versions(corpus, q, translator="Анна", **parameters):
    """Of the translator's first hit in reading order: each other translator's marked words."""
    hit = min(search(corpus, q, translator=translator, **parameters).hits, key=lambda h: h.position)
    return {each.document.translator: marked(each.translation) for each in hit.versions}


def frequency(corpus, q, **parameters):
    return frequencies(corpus, Search(q, **parameters))


def book(corpus, translator="Анна", **parameters):
    return open_book(corpus, BookRequest(document=id_by(corpus, translator), **parameters))


def test_a_hit_has_the_other_translators_versions(story):
    assert versions(story, "дом") == {"Борис": ["房屋"], "Вера": ["家"]}
    assert versions(story, "房屋", "Борис") == {"Анна": ["房子"], "Вера": ["家"]}
    assert versions(story, "высокая сосна")["Борис"] == ["松树"]
    assert versions(story, "дом", alone=True) == {}
    assert [hit.versions for hit in search(story, "дом", genre="news").hits] == [[]]

    (hit,) = search(story, "сосна", translator="Борис", pinyin=True).hits
    anna = hit.versions[0]
    assert (len(anna.pairs), anna.original.text) == (2, " ".join(STORY[:2]))
    assert (marked(anna.original), marked(anna.translation)) == (["сосной"], ["松树"])
    assert (anna.translation.spans[0], "sōngshù") in anna.translation.pinyin_words


def test_a_repeated_sentence_gets_the_version_of_its_own_place(story):
    hits = sorted(search(story, "да", translator="Анна").hits, key=lambda hit: hit.position)
    assert [hit.versions[0].translation.text for hit in hits] == ["没错。", "确实。"]


def test_the_original_counts_once_and_each_count_opens_its_pairs(each_setup):
    corpus = story_corpus(each_setup)
    found = frequency(corpus, "дом")
    assert (found.once, found.overall.count, found.overall.words) == (True, 3, 51)
    assert search(corpus, "дом", once=True).total == 3
    assert {r.name: r.count for r in found.by["translator"]} == dict.fromkeys(CUTS, 2) | {"": 1}
    assert {r.name: r.count for r in found.by["genre"]} == {"story": 2, "news": 1}
    for name, rates in found.by.items():
        for rate in rates:
            assert search(corpus, "дом", once=True, **{name: rate.value}).total == rate.count
    assert [(form.text, form.count) for form in found.matches["word"].commonest] == [("дом", 3)]

    assert search(corpus, "дом").total == 7
    assert {word: count for word, (_, count) in entry(corpus, "дом").items()} == {
        "房子": 3, "房屋": 2, "家": 2,
    }  # fmt: skip
    assert versions(corpus, "дом") == {"Борис": ["房屋"], "Вера": ["家"]}


@pytest.mark.parametrize(
    ("q", "parameters"),
    [
        ("钥匙", {}),
        ("ключ", {"translation": "钥匙"}),
        ("ключ -> 钥匙", {}),
        ("ключ & 钥匙", {}),
        ('[lemma="ключ" & translation="钥匙"]', {}),
    ],
)
def test_translators_choices_all_count(story, q, parameters):
    found = frequency(story, q, **parameters)
    assert (found.once, found.overall.count) == (False, 3)


def test_lists_collocations_and_the_size_count_the_original_once(story):
    listed = word_counts(story, WordCountsRequest(side="ru"))
    assert {w.text: w.count for w in listed.words}.items() >= {"дом": 3, "ключ": 1}.items()
    for word in listed.words[:5]:
        assert search(story, word.q, side="ru", once=listed.once).total == word.count
    keywords = word_counts(story, WordCountsRequest(side="ru", translator="Борис", keywords=True))
    keyness = {word.text: word.keyness for word in keywords.words}
    assert keyness["ключ"] > 100 > 1 > keyness["дом"]  # the rest has only the news

    assert collocations(story, CollocationsRequest("ключ")).collocations == []
    near = collocations(story, CollocationsRequest("он", window=10))
    assert near.once
    assert near.checked == search(story, "он", once=True).total < search(story, "он").total

    size = catalogue_of(story).make_up()
    assert (size.documents, size.works, size.words["ru"]) == (4, 2, 51)
    compared = compare(story, ComparisonRequest("дом", by="genre"))
    assert [rate.count for rate in compared.offered] == [c.results.total for c in compared.columns]


def test_the_reader_cuts_rows_where_all_translators_do(story):
    page = book(story)
    assert [document.metadata.translator for document in page.beside] == ["Борис", "Вера"]
    sizes = [(len(row.pairs), *map(len, row.cells)) for row in page.rows]
    assert sizes == [(3, 2, 2), (1, 1, 1), (2, 1, 2), (2, 2, 1)]
    only = book(story, beside=id_by(story, "Борис"))
    assert [len(row.pairs) for row in only.rows] == [2, 1, 1, 2, 1, 1]
    assert book(story, beside="none").rows == []


def test_the_reader_has_what_only_one_translator_has(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    omitting, adding = pairs_by("Анна"), pairs_by("Борис")
    omitting[2] = glossed(STORY[2], "")
    adding.insert(2, glossed("", "译者 的 话。"))
    publish(corpus, omitting, "Рыбак", translator="Анна")
    publish(corpus, adding, "Рыбак", translator="Борис")
    corpus.index.catch_up()
    cell = book(corpus).rows[1].cells[0]
    assert [each.hit.translation.text for each in cell] == [
        TRANSLATIONS["Борис"][2],
        "译者 的 话。",
    ]
    assert frequency(corpus, "лодка").overall.count == 1  # the fuller copy is counted
    assert versions(corpus, "лодка", "Борис") == {}


def test_the_order_of_adding_does_not_matter(story, tmp_path):
    other = story_corpus(Settings(tmp_path), list(CUTS)[::-1])
    for parameters in {}, {"once": True}:
        assert search(other, "дом", **parameters) == search(story, "дом", **parameters)
    assert book(other) == book(story)


def test_a_work_follows_removal_and_replacement(editable):
    corpus = editable
    remove(corpus.store.database, id_by(corpus, "Вера"))
    assert versions(corpus, "дом") == {"Борис": ["房屋"]}
    boris = id_by(corpus, "Борис")
    publish(corpus, random_pairs(1, 9), "Рыбак", replaces=boris, translator="Борис")
    corpus.index.catch_up()
    assert not works_of(corpus.store)
    add_story(corpus, "Борис", replaces=boris)
    corpus.index.catch_up()
    assert versions(corpus, "дом") == {"Борис": ["房屋"]}


def test_versions_follow_editors_work(editable):
    corpus = editable
    first, *_, last = corpus.store.pairs_of(corpus.store.document(id_by(corpus, "Борис")))
    words = " ".join(STORY[:2]).split()
    reword(corpus, [first.id], *((word, "字") for word in words))
    assert versions(corpus, "ключ") == {"Борис": ["钥匙"], "Вера": ["钥匙"]}
    assert versions(corpus, "ключ", "Борис") == {"Анна": ["钥匙"], "Вера": ["钥匙"]}
    assert [len(row.cells[0]) for row in book(corpus).rows] == [7, 7, 1, 1, 2]

    EntryEditor(corpus, FIRST, "ru", "дом").rule("家", Verdict.WRONG, "", 0)
    PairEditor(corpus, FIRST.name).hide(last.id, True, seen(corpus, last.id))
    corpus.index.catch_up()
    assert versions(corpus, "дом & 田野") == {"Вера": []}
    assert "原野" not in str(book(corpus))


def test_a_second_file_of_one_translation_is_no_work_until_it_has_another_translator(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, pairs_by("Анна"), "One")
    second = publish(corpus, pairs_by("Анна")[1:], "Two")
    corpus.index.catch_up()
    assert not works_of(corpus.store)
    named = replace(corpus.store.document(second).metadata, translator="Другой")
    describe(corpus.store.database, second, named, "")
    corpus.index.catch_up()
    assert works_of(corpus.store)


def test_texts_that_only_overlap_are_both_counted(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, pairs_by("Анна")[:6], "Start", translator="Анна")
    publish(corpus, pairs_by("Борис")[1:], "End", translator="Борис")
    corpus.index.catch_up()
    assert versions(corpus, "ключ") == {"Борис": ["钥匙"]}
    assert [frequency(corpus, q).overall.count for q in ("сосна", "поле", "ключ")] == [1, 1, 2]


def test_a_chapter_is_found_in_a_long_book_with_the_original_on_the_right(tmp_path):
    corpus, chinese = Corpus(Settings(tmp_path)), random_pairs(2, 2500)
    retold = [Pair((a.sides[0], b.sides[1])) for a, b in zip(chinese[::-1], chinese, strict=True)]
    publish(corpus, chinese, "Book")
    chapter = publish(corpus, retold[1900:2200], "Chapter")
    corpus.index.catch_up()
    assert [each.side for each in works_of(corpus.store).others(chapter, 0, 0)] == [1]
    pages = (open_book(corpus, BookRequest(document="Book", start=at)) for at in (100, 2000))
    assert [len(page.beside) for page in pages] == [0, 1]
    whole = frequency(corpus, "世界", document="Book").overall
    assert frequency(corpus, "世界").overall == whole
    assert not frequency(corpus, "дом").once
    for hit in search(corpus, "世界", document="Chapter").hits:
        assert [each.original.text for each in hit.versions] == [hit.match.text]


def test_an_earlier_store_and_a_backup_get_their_works(editable, tmp_path):
    Backups(editable.settings, editable.store.database).write(tmp_path / "backup")
    restored = Corpus(Settings(tmp_path / "restored"))
    Backups(restored.settings, restored.store.database).restore(tmp_path / "backup")
    assert works_of(restored.store)
    with closing(sqlite3.connect(tmp_path / "restored" / "store.sqlite")) as store, store:
        for table in "sampled_imports", "text_samples", "shared_originals":
            store.execute(f"DELETE FROM {table}")
        store.execute("DELETE FROM settings WHERE name = 'works'")
    assert not works_of(restored.store)
    restored.index.catch_up()
    assert versions(restored, "дом") == {"Борис": ["房屋"], "Вера": ["家"]}


def test_a_table_with_two_translations_is_one_work(tmp_path, aligner):
    rows = zip(STORY, TRANSLATIONS["Анна"], TRANSLATIONS["Борис"], strict=True)
    lines = ("\t".join([ru, *(zh.replace(" ", "") for zh in both)]) for ru, *both in rows)
    table = tmp_path / "table.tsv"
    table.write_text("\n".join(["Оригинал\tПеревод 1\tПеревод 2", *lines]), "utf-8")
    corpus = Corpus(Settings(tmp_path / "corpus"))
    sources = list(read([table], corpus_langs=None))
    details = replace(sources[0].metadata, title="", translator="")
    list(add_all(Pipeline(corpus, aligner), sources, details, replace=False))
    corpus.index.catch_up()
    assert versions(corpus, "дом", "Перевод 1") == {"Перевод 2": ["房屋"]}
    assert frequency(corpus, "дом").overall.count == 2
