import pytest

from diglot_core.editing import history, reviews
from diglot_core.editing.links import Lemma, LinkEdit, Mark, WordSpan, marks_of
from diglot_core.editing.pairs import PairEditor
from diglot_core.editing.reviews import Review, ReviewedVersion, Status
from diglot_core.model.errors import ConflictError, ForbiddenError, InputError, UnavailableError
from diglot_core.model.pairs import Role
from diglot_core.model.saved import Effect
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.pending import count_pending, pending_pairs, save_links
from diglot_core.store.edits.redirects import pair_or_successor
from indexer.pipeline import Pipeline
from tests.editors import (
    FIRST,
    REVIEWER,
    SECOND,
    entry,
    gold,
    hidden_in,
    id_of,
    link,
    linked,
    links_of,
    review,
    reword,
    seen,
    stored_pairs,
    texts_of,
)
from tests.support import marked, search
from tests.synthetic import pair_of, publish

HOME, FAR = Mark((0, 3), (0, 1), "sure"), Mark((4, 10), (4, 5), "possible")
HALVES = [("Я пью чяй.", "我 喝 茶。"), ("Ты спишь.", "你 睡觉。")]


def test_from_links_to_gold(small):
    pair_id = stored_pairs(small)[4].id
    first = link(small, pair_id, HOME).edit
    assert entry(small, "дом")["家"] == ("sure", 1)
    with pytest.raises(ForbiddenError):
        review(small, pair_id, FIRST)
    link(small, pair_id, HOME, FAR, editor=SECOND)
    with pytest.raises(ConflictError):
        reviews.review(small, REVIEWER, pair_id, Review(Status.VERIFIED), ReviewedVersion(first))
    review(small, pair_id, FIRST, Status.DISPUTED)
    assert not gold(small)
    review(small, pair_id, REVIEWER)
    assert gold(small) == ["Дом далеко . ||| 家 很 远 。 ||| 0-0 1p2"]
    with small.store.database.reading() as connection:
        agreement = reviews.agreement_on(EditLog(connection), reviews.linked_pairs(small)[0])
    assert agreement.percentages == pytest.approx((100, 50, 200 / 3))

    assert not reword(small, [pair_id], ("«Дом далеко!»", "家 很 远！")).effects
    assert gold(small) == ["« Дом далеко ! » ||| 家 很 远 ！ ||| 1-0 2p2"]
    assert link(small, pair_id).effects == (Effect.REVIEW_REOPENED,)
    assert not gold(small)


def test_changed_words_are_linked_by_the_model_and_go_back_for_review(small, aligner):
    pair_id = id_of(small, "Дом далеко.")
    first = link(small, pair_id, HOME, Mark((4, 10), (4, 5), "sure")).edit
    review(small, pair_id)
    changed = reword(small, [pair_id], ("Дом красивый.", "家 很 漂亮。"))
    assert (changed.effects, gold(small)) == ((Effect.REVIEW_REOPENED,), [])
    assert (links_of(small, pair_id), entry(small, "красивый")) == ([("Дом", "家")], {})
    assert not search(small, "красивый").hits[0].checked

    assert Pipeline(small, aligner).update() == 1
    assert {("Дом", "家"), ("красивый", "漂亮")} <= set(links_of(small, pair_id))
    with pytest.raises(ConflictError):
        reviews.review(small, SECOND, pair_id, Review(Status.VERIFIED), ReviewedVersion(first))
    for _ in range(2):
        assert (review(small, pair_id).effects, gold(small)) == ((Effect.NEEDS_SECOND,), [])
    review(small, pair_id, FIRST)
    assert len(gold(small)) == 1


def test_update_links_words_added_after_a_quick_fix_and_no_others(small, aligner):
    pair_id = id_of(small, "Мой дом.")
    link(small, pair_id, only=WordSpan(0, (0, 3)))
    reword(small, [pair_id], ("Мой красный дом.", "我 的 红色 房屋。"))
    link(small, pair_id, Mark((12, 15), (7, 9), "possible"), only=WordSpan(0, (12, 15)))
    Pipeline(small, aligner).update()
    words = [each for each in links_of(small, pair_id) if each[1] != "的"]
    assert words == [("красный", "红色"), ("дом", "房屋")]
    assert not count_pending(small.store.database)


def test_a_quick_fix_needs_two_more_looks_to_be_gold(small):
    pair_id = id_of(small, "Мой дом.")
    link(small, pair_id, Mark((4, 7), (4, 6), "sure"), only=WordSpan(0, (4, 7)))
    assert (review(small, pair_id).effects, gold(small)) == ((Effect.NEEDS_SECOND,), [])
    review(small, pair_id, FIRST)
    assert gold(small) == ["Мой дом . ||| 我 的 房屋 。 ||| 0-0 1-2"]


def test_a_dispute_stands_until_a_reviewer_settles_it(small):
    pair_id = id_of(small, "Дом далеко.")
    link(small, pair_id, HOME)
    assert search(small, "далеко").hits[0].checked
    review(small, pair_id, SECOND, Status.DISPUTED)
    again = link(small, pair_id, HOME)
    assert (again.changed, again.effects) == (False, (Effect.STILL_DISPUTED,))
    link(small, pair_id, HOME, FAR)
    assert link(small, pair_id, HOME).effects == (Effect.STILL_DISPUTED,)
    assert not search(small, "далеко").hits[0].checked
    review(small, pair_id, REVIEWER)
    assert search(small, "далеко").hits[0].checked


def test_links_that_another_has_verified_are_not_undone(small):
    pair_id = id_of(small, "Дом далеко.")
    linking, verifying = link(small, pair_id, HOME).edit, review(small, pair_id).edit
    with pytest.raises(ConflictError, match="editor2"):
        history.undo(small, FIRST, linking)
    assert history.undo(small, SECOND, verifying).effects == (Effect.REVIEW_REOPENED,)
    history.undo(small, FIRST, linking)
    assert links_of(small, pair_id) == [("Дом", "远")]
    with pytest.raises(ConflictError, match="undone already"):
        history.undo(small, FIRST, linking)


def test_a_grid_changes_only_the_links_that_were_changed(small):
    rows = [("Большой замок.", f"{big} 城堡。") for big in ("大", "巨大", "很大", "庞大")]
    publish(small, [linked(*row, (0, 0), (1, 1), similarity=0.8) for row in rows], "castles")
    small.index.catch_up()
    before, stored = entry(small, "большой"), stored_pairs(small)[0]
    assert {tier for tier, _ in before.values()} == {"sure"}
    big, _ = marks_of(stored.pair)
    link(small, stored.id, big, Mark((8, 13), (3, 4), "sure"))
    assert entry(small, "большой") == before
    assert stored_pairs(small)[0].pair.links[0] == stored.pair.links[0]
    link(small, stored.id, Mark(big.left, big.right, "sure"), only=WordSpan(0, big.left))
    assert entry(small, "большой") == before


@pytest.mark.parametrize(
    ("theirs", "edited", "mine", "merged"),
    [
        pytest.param(
            ([0, 1], ["Новый дом. Старый дом."]),
            0,
            ["Новый замок."],
            ["Новый замок. Старый дом."],
            id="the first of a merge",
        ),
        pytest.param(
            ([0, 1], ["Новый дом. Старый дом."]),
            1,
            ["Старый замок."],
            ["Новый дом. Старый замок."],
            id="the second of a merge",
        ),
        pytest.param(
            ([5], ["Я пью чяй.", "Ты спишь."]),
            5,
            ["Я пью чай. Ты спишь."],
            ["Я пью чай.", "Ты спишь."],
            id="a split",
        ),
        pytest.param(
            ([5], ["Я пью чай. Ты спишь."]),
            5,
            ["Я пью чяй.", "Ты спишь."],
            ["Я пью чай.", "Ты спишь."],
            id="a split of a corrected pair",
        ),
        pytest.param(
            ([5], ["Мы пьём чай. Ты спишь."]),
            5,
            ["Я пью кофе. Ты спишь."],
            ["Мы пьём кофе. Ты спишь."],
            id="the same word",
        ),
    ],
)
def test_a_save_from_an_older_page_keeps_both_editors_text(small, theirs, edited, mine, merged):
    start = stored_pairs(small)
    version = seen(small, start[edited].id)

    def with_chinese(numbers, russian):
        chinese = "".join(start[number].pair.sides[1].text for number in numbers)
        halves = [chinese] if len(russian) == 1 else [both[1] for both in HALVES]
        return list(zip(russian, halves, strict=True))

    reword(small, [start[number].id for number in theirs[0]], *with_chinese(*theirs))
    after_theirs, editor = texts_of(small), PairEditor(small, SECOND.name)
    sent = [start[edited].id], with_chinese([edited], mine)
    with pytest.raises(ConflictError, match="editor1") as conflict:
        editor.reword(*sent, [version])
    assert texts_of(small) == after_theirs
    assert [line.partition(" ‖")[0] for line in conflict.value.offer.merged] == merged
    editor.reword(*sent, conflict.value.offer.seen.split())
    first = theirs[0][0]
    assert texts_of(small)[first : first + len(merged)] == with_chinese(theirs[0], merged)
    assert len(texts_of(small)) == len(start) - len(theirs[0]) + len(merged)


def test_a_quick_fix_from_an_older_page_is_a_conflict_and_then_finds_its_word(small):
    pair_id = id_of(small, "Дом далеко.")
    version, editor = seen(small, pair_id), PairEditor(small, SECOND.name)
    reword(small, [pair_id], ("Наш дом далеко.", "我们 家 很 远。"))
    fix = LinkEdit([HOME], only=WordSpan(0, HOME.left))
    with pytest.raises(ConflictError) as conflict:
        editor.link(pair_id, fix, version)
    editor.link(pair_id, fix, conflict.value.offer.seen)
    assert links_of(small, pair_id) == [("дом", "家")]


def test_two_grids_on_one_pair_keep_both_editors_links(small):
    pair_id = id_of(small, "Дом далеко.")
    version, (draft,) = seen(small, pair_id), marks_of(stored_pairs(small)[4].pair)
    link(small, pair_id, HOME)
    editor = PairEditor(small, SECOND.name)
    with pytest.raises(ConflictError) as conflict:
        editor.link(pair_id, LinkEdit([draft, FAR]), version)
    editor.link(pair_id, LinkEdit([draft, FAR]), conflict.value.offer.seen)
    assert links_of(small, pair_id) == [("Дом", "家"), ("далеко", "远")]


def test_hidden_text_stays_hidden_and_takes_no_more_with_it_than_it_must(small):
    ids, editor = [each.id for each in stored_pairs(small)], PairEditor(small, FIRST.name)
    reword(small, ids[:1], ("Новый дом. Вот он.", "新 房子。在 这里。"))
    version = seen(small, ids[0])
    editor.hide(ids[1], True)
    assert not editor.hide(ids[1], True).changed
    shifted = reword(
        small, ids[:2], ("Новый дом.", "新 房子。"), ("Вот он. Старый дом.", "在 这里。旧 房子。")
    )
    assert (shifted.effects, hidden_in(small)) == ((Effect.HIDDEN_TOO,), ["Вот он. Старый дом."])
    with pytest.raises(ConflictError):
        editor.hide(ids[0], True, version)
    reword(small, ids[1:3], ("Вот он.", "在 这里。"), ("Старый дом. Дом и дом.", "旧 房子。房子。"))
    assert hidden_in(small) == ["Вот он.", "Старый дом. Дом и дом."]
    assert editor.hide(ids[1], False).effects == (Effect.SHOWN_AGAIN,)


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
    link(small, before.id, Mark((4, 7), (2, 3), "possible"), only=WordSpan(0, (4, 7)))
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
        history.undo(corpus, FIRST, edits[0].edit)
    for edit in reversed(edits):
        history.undo(corpus, FIRST, edit.edit)
    assert stored_pairs(corpus) == start
    assert search(corpus, "дом").total == 5


def test_nothing_is_overwritten_unseen(small):
    pair_id, database = stored_pairs(small)[4].id, small.store.database
    opened = seen(small, pair_id)
    reword(small, [pair_id], ("Дом близко.", "家 很 近。"))
    with pytest.raises(ConflictError, match="editor1 changed this") as shown:
        PairEditor(small, SECOND.name).link(pair_id, LinkEdit([HOME]), opened)
    assert shown.value.offer.current == ["Дом близко. ‖ 家 很 近。"]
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
