"""What numpy makes of a batch of pairs is what PairView and the languages say of each one."""

import csv
import io
import random
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from msgspec import json
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.dictionary.judge import indexed_uses
from diglot_core.dictionary.term_stats import TermStatsReader, terms_of
from diglot_core.dictionary.vocabulary import Vocabulary
from diglot_core.editing.pairs import PairEditor
from diglot_core.exports.hits import HitsExportRequest, export_hits
from diglot_core.exports.rows import TableRow
from diglot_core.exports.tables import write_table
from diglot_core.index import fields
from diglot_core.index.columns import files
from diglot_core.index.columns.arrays import narrowed
from diglot_core.index.columns.packing import PackedColumn, whole
from diglot_core.index.documents import IndexDocumentBuilder
from diglot_core.index.engines.base import EngineRequest
from diglot_core.index.pair_view import PairView, translation_terms
from diglot_core.languages import languages
from diglot_core.model.pairs import SIDES, Access, Tier
from diglot_core.model.settings import Settings
from diglot_core.public_corpus import public_part
from diglot_core.store.imports import remove
from diglot_core.store.packed_rows import PackedRow
from diglot_core.store.packing import pack
from indexer.training.judge import PairCounts
from tests.editors import reword, stored_pairs
from tests.support import all_hits, marked, search
from tests.synthetic import LANGS, pair_of, publish, random_pairs


def varied_pairs(seed, size):
    """Also with phrases, editors' marks and doubtful pairs."""
    chance = random.Random(seed)

    def varied(link):
        return replace(
            link,
            phrases=tuple(chance.choice([None, None, 0.8]) for _ in SIDES),
            mark=chance.choice([None] * 6 + [Tier.SURE, Tier.POSSIBLE]),
            similarity=chance.choice([link.similarity] * 4 + [1.0]),
        )

    return [
        replace(
            pair,
            links=tuple(map(varied, pair.links)),
            confidence=chance.choice([1.0, 1.0, 0.3]),
            links_edit=chance.randrange(2),
        )
        for pair in random_pairs(seed, size)
    ]


def test_documents_have_each_pairs_translations_and_text():
    both, pairs = languages(LANGS), varied_pairs(1, 600)
    rows = [PackedRow(f"{n:020x}", "text", pack(pair), False) for n, pair in enumerate(pairs)]
    built = IndexDocumentBuilder(both, 100).build(rows)
    for pair, document in zip(pairs, built.documents, strict=True):
        own = json.decode(document.json)
        for side in SIDES:
            view = PairView(pair, side, both)
            uses = sorted(view.occurrences(), key=lambda use: not use.is_whole)
            linked = [(use.headword, use.translation) for use in uses if use.translation]
            terms = translation_terms(linked, view.other_language)
            assert sorted(own[fields.TRANSLATIONS[side]]) == sorted(map(str, terms))
            keys = (k or [fields.GAP] * view.language.spaced for k in view.language.keys(view.here))
            assert own[fields.TEXT[side]].split() == list(chain.from_iterable(keys))


@pytest.mark.parametrize("bits", [1, 5, 8, 17, 31, 40])
@pytest.mark.parametrize("size", [0, 1, 64, 65, 200_000])
def test_a_packed_column_gives_back_its_values(bits, size):
    chance = np.random.default_rng(bits)
    values = narrowed(chance.integers(0, 1 << bits, size))
    for each in values, np.sort(values):
        column = PackedColumn.of(each, in_whole_bytes=False).opened()
        rows = chance.permutation(size)[:100]
        assert (whole(column) == each).all()
        assert (column.take(rows) == each[rows]).all()


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """Three segments, with hidden pairs and a removed document in them."""
    corpus, ids = Corpus(Settings(tmp_path_factory.mktemp("changed"))), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "_SMALL", 0)
        for seed, size in enumerate([150, 20, 60, 15]):
            ids.append(publish(corpus, random_pairs(seed, size), f"text {seed}"))
            if seed:
                corpus.index.catch_up()
        remove(corpus.store.database, ids[1])
        for stored in stored_pairs(corpus)[::40]:
            PairEditor(corpus, "editor").hide(stored.id, True)
        corpus.index.catch_up()
    columns = corpus.columns.snapshot()
    assert (len(columns.segments) > 2, columns.live.all()) == (True, False)
    return corpus


@pytest.mark.parametrize("side", SIDES)
def test_stored_counts_leave_out_deleted_pairs(changed, side):
    pairs = [each.pair for each in stored_pairs(changed) if not each.pair.is_hidden]
    scanned = PairCounts(pairs, changed.languages())
    words = [*scanned.terms[side], "слон"]
    assert indexed_uses(changed)(side, words) == scanned.uses(side, words)
    for word, pairs_with_it in Vocabulary(changed, side).headwords_from("", 100).items():
        assert scanned.uses(side, [word])[0].alone == pairs_with_it
    for word, terms in zip(words, terms_of(changed, side, words), strict=True):
        reader = TermStatsReader(changed, side, [word])
        reply = changed.engine.search(
            EngineRequest(reader.query, facets=[reader.facet], fingerprinted=reader.query)
        )
        assert {str(term): count for term, count in terms.items()} == reply.facets[0]
        assert reader.current().fingerprint == reply.fingerprint


def test_an_entry_fits_its_hits_while_the_columns_lag(tmp_path, monkeypatch):
    corpus = Corpus(Settings(tmp_path))
    publish(corpus, random_pairs(1, 40))
    corpus.index.catch_up()
    publish(corpus, random_pairs(2, 40), "more")
    monkeypatch.setattr(corpus.columns, "apply", None)
    with pytest.raises(TypeError):  # after the engine has the new pairs
        corpus.index.catch_up()
    translations = search(corpus, "дом").translations
    counts = [len(all_hits(corpus, "дом", translation=each.text)) for each in translations]
    assert [each.count for each in translations] == counts != []


@pytest.mark.parametrize("view", [lambda corpus: corpus, public_part], ids=["member", "visitor"])
def test_forms_are_counted_over_the_changes_that_the_columns_lack(tmp_path, monkeypatch, view):
    corpus = Corpus(Settings(tmp_path))
    removed = publish(corpus, random_pairs(1, 20))
    publish(corpus, random_pairs(2, 20), "kept")
    corpus.index.catch_up()
    before = search(view(corpus), "дом").forms
    publish(corpus, random_pairs(3, 60), "more")
    publish(corpus, random_pairs(4, 20), "closed", access=Access.MEMBERS)
    remove(corpus.store.database, removed)
    with monkeypatch.context() as patch:
        patch.setattr(corpus.columns, "apply", None)
        with pytest.raises(TypeError):  # after the engine has the changes
            corpus.index.catch_up()
    lagging = search(view(corpus), "дом").forms
    corpus.index.catch_up()
    assert lagging == search(view(corpus), "дом").forms != before


@pytest.mark.parametrize("q", ["дом", "茶", "书", "в доме", '[pos="NOUN"] [pos="NOUN"]'])
@pytest.mark.parametrize("from_store", [True, False])
def test_an_export_has_the_hits_of_the_pages(changed, q, from_store, monkeypatch):
    if not from_store:  # hiding moves no pair
        monkeypatch.setattr(changed.store, "edited_documents", frozenset)
    content = b"".join(export_hits(changed, HitsExportRequest(q))).decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(content))
    assert [(row[0], row[1], row[2], row[4], row[-1]) for row in rows] == [
        (h.match.text, h.translation.text, "; ".join(dict.fromkeys(marked(h.match))), h.tier, h.id)
        for h in all_hits(changed, q)
    ]
    listed = Counter(text for row in rows for text in row[3].split("; ") if text)
    assert listed == {each.text: each.count for each in search(changed, q).translations}


def test_an_export_has_each_text_and_position_as_stored(tmp_path):
    corpus = Corpus(Settings(tmp_path))
    texts = [
        'Дом "у\\" реки.',
        " Дом  тут ",
        "Там\nдом\u00a0наш",
        "Мой до\u0301м 🙂!",
        "Дом. Ещё дом.",
    ]
    for title in "kept", "edited":
        publish(corpus, [pair_of(text, f"𠮷 {n}家。") for n, text in enumerate(texts)], title)
    first, second = corpus.store.pairs_of(corpus.store.document("edited"), 0, 2)
    corpus.index.catch_up()
    reword(corpus, [first.id, second.id], ("Дом и дом.", "家。"))
    corpus.index.catch_up()
    content = b"".join(export_hits(corpus, HitsExportRequest("дом"))).decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(content, newline=""))
    assert {row[-1]: (row[0], row[1], int(row[-2])) for row in rows} == {
        each.id: (*(side.text for side in each.pair.sides), each.position)
        for each in stored_pairs(corpus)
    }
    assert {row[2] for row in rows} == {"Дом", "дом", "до\u0301м", "Дом; дом"}


def test_csv_is_written_as_the_standard_module_writes_it():
    cells = ["a b", 'say "a"', "a,b", "a\nb", "a\rb", "", " ", "茶", None, 0, 1.5]
    expected = io.StringIO()
    csv.writer(expected).writerow(cells)
    written = b"".join(write_table("csv", iter([TableRow(cells)]), (0, 1)))
    assert written.decode("utf-8-sig") == expected.getvalue()
