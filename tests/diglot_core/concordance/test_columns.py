"""The columns follow every change, survive damage, and say what a plain scan of the pairs says."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from diglot_core.corpus import Corpus
from diglot_core.editing.pairs import PairEditor
from diglot_core.index.columns import files
from diglot_core.index.pair_view import PairView
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store.imports import remove
from tests.editors import linked, stored_pairs
from tests.support import all_hits, marked, search
from tests.synthetic import pair_of, publish, random_pairs

TAGS = ["NOUN", "NOUN", "ADP|CCONJ|PART", "PUNCT", ".*"]


def segments(corpus):
    return list((corpus.settings.folder / "columns").glob("*.segment"))


def check_against_a_scan(corpus, chance):
    side, tags = chance.randrange(2), chance.choices(TAGS, k=chance.randint(1, 3))
    spans, counts = {}, Counter()
    for stored in (each for each in stored_pairs(corpus) if not each.pair.is_hidden):
        view, at, keys = PairView(stored.pair, side, corpus.languages()), 0, set()
        while len(run := view.here.tokens[at : at + len(tags)]) == len(tags):
            fits = all(tag == ".*" or t.pos in tag for t, tag in zip(run, tags, strict=True))
            if fits:
                spans.setdefault(stored.id, []).append((run[0].start, run[-1].end))
                if found := view.translate(range(at, at + len(tags))):
                    keys.add(view.other_language.fold(found.text))
            at += len(tags) if fits else 1
        counts.update(keys)
    q, fold = " ".join(f'[pos="{tag}"]' for tag in tags), corpus.languages()[1 - side].fold
    hits = all_hits(corpus, q, side=str(side))
    assert {hit.id: hit.match.spans for hit in hits} == spans
    assert {fold(t.text): t.count for t in search(corpus, q, side=str(side)).translations} == counts


def test_random_queries_after_random_changes(each_setup, monkeypatch):
    monkeypatch.setattr(files, "_SMALL", 0)
    corpus, chance, ids = Corpus(each_setup), random.Random(1), []
    for number, size in enumerate([60, 25, 10, 4, 4, 12]):
        ids.append(publish(corpus, random_pairs(number, size), f"text {number}"))
        corpus.index.catch_up()
        visible = [each for each in stored_pairs(corpus) if not each.pair.is_hidden]
        PairEditor(corpus, "editor").hide(chance.choice(visible).id, True)
        if number == 2:
            assert len(segments(corpus)) == 3
        if number == 3:
            publish(corpus, random_pairs(9, 8), "text 1", replaces=ids[1])
        if number == 4:
            remove(corpus.store.database, ids[0])
        corpus.index.catch_up()
        for _ in range(3):
            check_against_a_scan(corpus, chance)


@pytest.mark.parametrize("name", ["current", "*.segment"])
@pytest.mark.parametrize("content", [b"", b"junk" * 999, None], ids=["empty", "junk", "gone"])
def test_damaged_columns_are_never_read_and_are_rebuilt(small, name, content):
    expected = search(small, "дом*")
    (path,) = (small.settings.folder / "columns").glob(name)
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(UnavailableError, match="built"):
        search(small, "дом*")
    small.index.catch_up()
    assert (search(small, "дом*"), len(segments(small))) == (expected, 1)


def test_a_crash_before_publishing_leaves_the_last_whole_state(small, monkeypatch):
    before = search(small, "дом*").total
    publish(small, [linked("Домик.", "屋。", (0, 0))], "more")
    with monkeypatch.context() as crashing:
        crashing.setattr(files, "write_whole", None)
        with pytest.raises(TypeError):
            small.index.catch_up()
    assert search(small, "дом*").total == before
    small.index.catch_up()
    assert (search(small, "дом*").total, len(segments(small))) == (before + 1, 1)


def test_machines_that_share_a_server_each_keep_their_columns(tmp_path, server_url, new_database):
    one = Corpus(Settings(tmp_path / "one", server_url, database_url=new_database()))
    other = Corpus(replace(one.settings, folder=tmp_path / "other"))
    for number in 1, 2:
        publish(one, [linked(f"Слон {number}.", "象。", (0, 0))], f"text {number}")
        one.index.catch_up()
        other.index.catch_up(wait=False)
        assert search(other, "сло*").total == number


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    corpus = Corpus(Settings(tmp_path_factory.mktemp("written")))
    texts = ["Так как шёл дождь.", "Так, как он.", "Вот так. Как дела?", "День за днём шёл."]
    chinese = ["他的爱。", "他的中文。", "他的报纸。", "他的茶。"]
    publish(corpus, [*map(pair_of, texts, chinese), linked("Он дом строит.", "盖房子", (2, 0))])
    corpus.index.catch_up()
    return corpus


@pytest.mark.parametrize(
    ("q", "found"),
    [
        ("так как", ["Так как"]),
        ("=так =как", ["Так как"]),
        ("так, как", ["Так, как"]),
        ("так. как", ["так. Как"]),
        ('<s> "как"', ["Как"]),
        ('"так" [] </s>', ["так."]),
        ('[word="так"] [] "как" within <s/>', ["Так, как"]),
        ('<s/> containing [word="дела"]', ["Как дела?"]),
        ('[word="так"] [] !containing [pos="PUNCT"]', ["Так как"]),
        ('1:[pos="NOUN"] [] 2:[] & 1.lemma = 2.lemma', ["День за днём"]),
        ('(meet [word="шёл"] "дождь" 0 1)', ["шёл"]),
        ('(meet [word="шёл"] "дождь" -3 0)', []),
        ("шёл ~-2 за", ["шёл"]),
        ("шёл ~+2 за", []),
        ('[pos="VERB"] -> [lemma="盖.*"]', ["строит"]),
    ],
)
def test_the_syntax(written, q, found):
    hits = search(written, q, mode="cql" if '"' in q else "simple", side="ru").hits
    assert [text for hit in hits for text in marked(hit.match)] == found


def test_chinese_is_sorted_by_pinyin(written):
    hits = search(written, "的", sort="right").hits
    assert [hit.match.text[2] for hit in hits] == [*"爱报茶中"]


def test_a_random_order_is_the_same_for_one_seed(embedded):
    first, again, other = (search(embedded, "дом", sort="random", seed=n).hits for n in (1, 1, 2))
    assert first == again != other
