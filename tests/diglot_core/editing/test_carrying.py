"""Editors' work follows its text, whichever file brings it."""

import random

import pytest

from diglot_core.editing import history
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.links import Mark
from diglot_core.editing.pairs import PairEditor
from diglot_core.store.edits.log import EditKind, EditLog
from diglot_core.store.edits.redirects import pair_or_successor
from diglot_core.store.imports import remove
from tests.editors import (
    FIRST,
    PAIRS,
    gold,
    hidden_in,
    id_of,
    link,
    lost_in,
    review,
    reword,
    stored_pairs,
    texts_of,
)
from tests.support import search
from tests.synthetic import pair_of, publish

EXTRA = pair_of("Мир.", "世界。")
GOLD = ["Дом очень далеко . ||| 家 很 远 。 ||| 0-0"]


def exported(corpus):
    return [pair_of(*texts) for texts in texts_of(corpus)]


def work_in(corpus):
    corpus.index.catch_up()
    pinned = search(corpus, "дом").hits[0].match.text
    return texts_of(corpus), hidden_in(corpus), gold(corpus), pinned, lost_in(corpus)


@pytest.fixture
def edited(small):
    ids = [each.id for each in stored_pairs(small)]
    reword(small, ids[4:5], ("Дом очень далеко.", "家 很 远。"))
    link(small, ids[4], Mark((0, 3), (0, 1), "sure"))
    review(small, ids[4])
    EntryEditor(small, FIRST, "ru", "дом").pin(ids[4], True, 0)
    reword(small, ids[5:], ("Я пью чай.", "我 喝 茶。"), ("Ты спишь.", "你 睡觉。"))
    reword(small, ids[:2], ("Новый дом. Старый дом.", "新 房子。旧 房子。"))
    PairEditor(small, FIRST.name).hide(ids[0], True)
    assert work_in(small)[1:] == (["Новый дом. Старый дом."], GOLD, "Дом очень далеко.", [])
    return small


@pytest.mark.parametrize("brought", ["the original", "an export"])
@pytest.mark.parametrize("way", ["replace", "remove and add", "add and remove", "another title"])
def test_work_follows_the_text(edited, brought, way):
    (texts, *work), start = work_in(edited), stored_pairs(edited)
    document, database = start[0].document.id, edited.store.database
    second = [*(PAIRS if brought == "the original" else exported(edited)), EXTRA]
    if way == "add and remove":
        publish(edited, second, "second")
        assert len(hidden_in(edited)) == 2
        remove(database, document)
    else:
        publish(edited, second, replaces=document)
    if way in ("remove and add", "another title"):
        remove(database, document)
        publish(edited, second, "pairs" if way == "remove and add" else "second")
    assert work_in(edited) == ([*texts, ("Мир.", "世界。")], *work)
    now = stored_pairs(edited)
    assert pair_or_successor(edited.store, start[3].id) == now[3]
    if way in ("replace", "remove and add"):
        assert [each.id for each in now[:-1]] == [each.id for each in start]
    publish(edited, second[::-1][:1] + second[:-1], "pairs", replaces=now[0].document.id)
    assert work_in(edited) == ([("Мир.", "世界。"), *texts], *work)


def test_what_is_left_of_a_hidden_pair_stays_hidden(edited):
    changed = [PAIRS[0], pair_of("Древний дом.", "旧 房子。"), *PAIRS[2:]]
    publish(edited, changed, replaces=edited.store.documents()[0].id)
    assert (hidden_in(edited), lost_in(edited)) == (["Новый дом."], ["hiding", "sentences"])
    PairEditor(edited, FIRST.name).hide(id_of(edited, "Новый дом."), False)
    publish(edited, [*changed, EXTRA], replaces=edited.store.documents()[0].id)
    assert hidden_in(edited) == []


def test_a_copy_can_be_undone_and_stays_undone(small):
    PairEditor(small, FIRST.name).hide(stored_pairs(small)[0].id, True)
    other = publish(small, [PAIRS[0], EXTRA], "second")
    with small.store.database.reading() as connection:
        (copy,) = EditLog(connection).of_kinds(EditKind.COPIED)
    history.undo(small, FIRST, copy.id)
    remove(small.store.database, other)
    publish(small, [PAIRS[0], EXTRA], "second")
    assert [
        each.document.metadata.title for each in stored_pairs(small) if each.pair.is_hidden
    ] == ["pairs"]


def test_a_stock_reply_is_not_reworded_in_another_book(small):
    yes = pair_of("Да.", "是。")
    publish(small, [PAIRS[0], yes, EXTRA], "a")
    reword(small, [id_of(small, "Да.")], ("Да!", "对！"))
    publish(small, [PAIRS[1], yes, PAIRS[2]], "b")
    assert [texts[0] for texts in texts_of(small) if texts[0][:2] == "Да"] == ["Да!", "Да."]


@pytest.mark.parametrize("seed", range(8))
def test_edits_keep_to_their_own_repeat_of_a_text(small, seed):
    chance, yes = random.Random(seed), pair_of("Да, да.", "是，是。")
    remove(small.store.database, small.store.documents()[0].id)
    first = [each for n in range(5) for each in (pair_of(f"Глава {n}.", f"第 {n} 章。"), yes)]
    document = publish(small, first, "repeats")
    for step in range(4):
        stored = chance.choice(stored_pairs(small)[1::2])
        if chance.random() < 0.5:
            PairEditor(small, FIRST.name).hide(stored.id, True)
        else:
            reword(small, [stored.id], (f"Да, да {step}.", "是，是。"))

    def state():
        return [
            (each.id, each.pair.sides[0].text, each.pair.is_hidden) for each in stored_pairs(small)
        ]

    before = state()
    edited = [row for row in before if row[2] or (row[1][-2].isdigit() and row[1][0] == "Д")]
    for file in exported(small), first:
        publish(small, [EXTRA, yes, EXTRA, *file], "repeats", replaces=document)
        assert [row[1:] for row in state()[3:]] == [row[1:] for row in before]
        assert set(edited) <= set(state())
        assert len({row[0] for row in state()}) == len(before) + 3
