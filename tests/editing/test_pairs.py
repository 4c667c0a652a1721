import pytest

from corpus.editing import history, reviews
from corpus.editing.links import Lemma, Linking, Mark, Word
from corpus.editing.log import Log
from corpus.editing.pairs import PairEditor
from corpus.editing.pending import count_pending, pending_pairs, save_links
from corpus.editing.redirects import pair_or_successor
from corpus.editing.reviews import Review, Status
from corpus.errors import ConflictError, ForbiddenError, InputError, UnavailableError
from corpus.types import Role
from tests.editors import FIRST, REVIEWER, SECOND, entry, links_of, seen, stored_pairs, texts_of
from tests.support import marked, search
from tests.synthetic import pair_of, publish

HOME, FAR = Mark((0, 3), (0, 1), "sure"), Mark((4, 10), (4, 5), "possible")
HALVES = [("Я пью чяй.", "我 喝 茶。"), ("Ты спишь.", "你 睡觉。")]


def link(corpus, pair_id, *marks, editor=FIRST, **more):
    linking = Linking(list(marks), **more)
    return PairEditor(corpus, editor.name).link(pair_id, linking, seen(corpus, pair_id))


def reword(corpus, ids, *texts):
    return PairEditor(corpus, FIRST.name).reword(ids, texts, seen(corpus, *ids))


def test_from_links_to_gold(small):
    pair_id = stored_pairs(small)[4].id
    first = link(small, pair_id, HOME)
    assert entry(small, "дом")["家"] == ("sure", 1)
    with pytest.raises(ForbiddenError):
        reviews.review(small, FIRST, pair_id, first, Review(Status.VERIFIED), 0)
    second = link(small, pair_id, HOME, FAR, editor=SECOND)
    with pytest.raises(ConflictError):
        reviews.review(small, REVIEWER, pair_id, first, Review(Status.VERIFIED), 0)
    dispute = reviews.review(small, FIRST, pair_id, second, Review(Status.DISPUTED, "远?"), 0)
    assert not list(reviews.gold_lines(small))
    reviews.review(small, REVIEWER, pair_id, second, Review(Status.VERIFIED), dispute)
    assert list(reviews.gold_lines(small)) == ["Дом далеко . ||| 家 很 远 。 ||| 0-0 1p2\n"]
    with small.store.database.reading() as connection:
        agreement = reviews.agreement_on(Log(connection), reviews.alignments(small)[0])
    assert agreement.percentages == pytest.approx((100, 50, 200 / 3))

    reword(small, [pair_id], ("Наш дом далёко.", "家 很 远。"))
    assert list(reviews.gold_lines(small)) == ["Наш дом далёко . ||| 家 很 远 。 ||| 1-0 2p2\n"]
    link(small, pair_id)
    assert not list(reviews.gold_lines(small))


def test_characters_attached_words_and_lemmas(small):
    publish(small, [pair_of("Любит свой чай.", "𠮷田爱喝茶。")], "tea")
    pair_id = stored_pairs(small)[-1].id
    tea, its = Mark((11, 14), (4, 5), "sure"), Mark((6, 10), (4, 5), "possible", Role.LEFT_ATTACHED)
    link(small, pair_id, tea, its, lemmas=[Lemma(0, 11, "чаёк")])
    (hit,) = search(small, "чаёк").hits
    assert (marked(hit.translation), marked(hit.match, "attached")) == (["茶"], ["свой"])
    with pytest.raises(InputError):
        link(small, pair_id, Mark((90, 95), (0, 1), "sure"))


def test_a_quick_fix_leaves_the_other_words_alone(small):
    before = stored_pairs(small)[3]
    link(small, before.id, Mark((4, 7), (2, 3), "possible"), only=Word(0, (4, 7)))
    assert links_of(small, before.id) == [("Мой", "我"), ("дом", "的")]
    assert stored_pairs(small)[3].pair.links[0] == before.pair.links[0]


def test_sentence_edits_are_searchable_at_once_and_undo_to_the_start(on_each_engine):
    corpus = on_each_engine
    start = stored_pairs(corpus)
    ids = [each.id for each in start]
    edits = [reword(corpus, ids[5:], *HALVES)]
    assert links_of(corpus, stored_pairs(corpus)[6].id) == [("спишь", "睡觉")]
    edits += [
        reword(corpus, ids[5:], ("Я пью чай.", "我 喝 茶。")),
        reword(corpus, ids[:2], ("Новый дом. Старый дом.", "新 房子。旧 房子。")),
        reword(corpus, ids[4:5], ("Дом далеко.", ""), ("", "家 很 远。")),
    ]
    assert marked(search(corpus, "чай").hits[0].translation) == ["茶"]
    assert (search(corpus, "чяй").total, search(corpus, "дом").total) == (0, 3)
    assert [each.position for each in stored_pairs(corpus)] == list(range(7))
    assert [(d.pairs, d.unpaired) for d in corpus.store.documents()] == [(5, 2)]
    assert pair_or_successor(corpus.store, ids[1]).id == ids[0]
    assert count_pending(corpus.store.database) == 3
    with pytest.raises(ConflictError):
        history.undo(corpus, FIRST, edits[0])
    for edit in reversed(edits):
        history.undo(corpus, FIRST, edit)
    assert stored_pairs(corpus) == start
    assert search(corpus, "дом").total == 5


def test_nothing_is_overwritten_unseen(small):
    pair_id, database = stored_pairs(small)[4].id, small.store.database
    opened = seen(small, pair_id)
    reword(small, [pair_id], ("Дом близко.", "家 很 近。"))
    with pytest.raises(ConflictError, match=r"editor1 changed this .* Дом близко") as shown:
        PairEditor(small, SECOND.name).link(pair_id, Linking([HOME]), opened)
    assert not shown.value.version
    taken = pending_pairs(database, 10)
    link(small, pair_id, HOME)
    save_links(database, taken, [piece.pair for piece in taken])
    assert links_of(small, pair_id) == [("Дом", "家")]


def test_sentences_wait_for_a_realignment(small):
    stored, before = stored_pairs(small)[5], texts_of(small)
    lock = small.store.database.lock(f"document-{stored.document.id}")
    with lock, pytest.raises(UnavailableError):
        reword(small, [stored.id], *HALVES)
    assert texts_of(small) == before
