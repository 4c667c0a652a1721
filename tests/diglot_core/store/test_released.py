"""What a released Diglot stored opens whole, as a store and as a backup."""

import gzip
from pathlib import Path

import pytest
from msgspec.structs import replace

from diglot_core.corpus import Corpus
from diglot_core.editing import history, reviews
from diglot_core.editing.progress import scoring
from diglot_core.editing.reports import ReaderReport, open_reports
from diglot_core.model.settings import Settings
from diglot_core.store.accounts import Accounts
from diglot_core.store.backups.backups import Backups
from diglot_core.store.edits.log import EditLog
from diglot_core.store.edits.redirects import pair_or_successor
from diglot_core.store.policy import read_policy
from tests.editors import FIRST, PASSWORD, entry, gold, hidden_in, lost_in, texts_of
from tests.support import search
from tests.synthetic import pair_of, publish

RELEASED = Path(__file__).with_name("revision-4")
CORRECTED_BIRD = "e1b1017376cefa27ec2f"


def unpacked(name, folder):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(gzip.decompress((RELEASED / f"{name}.gz").read_bytes()))
    return folder / name


@pytest.fixture(params=["store", "backup", "backup to postgresql"])
def opened(request, tmp_path):
    url = request.getfixturevalue("new_database")() if "postgresql" in request.param else None
    corpus = Corpus(Settings(tmp_path / "corpus", database_url=url))
    if request.param == "store":
        unpacked("store.sqlite", corpus.settings.folder)
    else:
        Backups(corpus.settings, corpus.store.database).restore(unpacked("corpus.backup", tmp_path))
    corpus.index.catch_up()
    return corpus


def test_accounts_settings_and_entries_are_whole(opened):
    database = opened.store.database
    roles = {account.name: account.role for account in Accounts(database).all()}
    assert roles == {
        "admin": "admin",
        "editor1": "editor",
        "editor2": "editor",
        "reviewer": "reviewer",
    }
    assert Accounts(database).authenticate("editor1", PASSWORD)
    assert (read_policy(database).private, read_policy(database).double_scoring) == (True, True)
    assert entry(opened, "дом") == {"房子": ("sure", 2), "家": ("sure", 1), "住宅": ("sure", 0)}
    results = search(opened, "дом")
    assert (results.usage, results.hits[0].match.text) == ("A building.", "Дом и дом.")
    assert scoring(opened.curations.refreshed()).doubles == [(2, 1)]
    with database.reading() as connection:
        log = EditLog(connection)
        assert [edit.read(ReaderReport).comment for edit in open_reports(log)] == ["Old?"]
        assert [record.edit.id for record in history.history(log, FIRST.name)][-1] == 1


def test_edits_that_were_left_off_apply_again(opened):
    for _ in "as opened", "after a new import of each":
        assert [russian for russian, _ in texts_of(opened)] == [
            "Птица поёт.", "Птица летит высоко.", "Птица чёрная.", "Птица села.",
            "Кот спит.", "Тайный кот.", "Кот ест рыбу.", "Кот сыт.", "Кот ушёл.",
            "Новый дом.", "Старый дом.", "Дом и дом.", "Мой дом.", "Дом далеко.", "Я пью чай.",
            "Ты спишь.",
        ]  # fmt: skip
        assert (hidden_in(opened), lost_in(opened)) == (["Тайный кот.", "Новый дом."], [])
        assert gold(opened) == [
            "Дом далеко . ||| 家 很 远 。 ||| 0-0 1p2",
            "Кот спит . ||| 猫 睡觉 。 ||| 0-0",
            "Птица летит высоко . ||| 鸟 飞 得 高 。 ||| 0-0 1-1",
        ]
        unverified = {
            each.stored.pair.sides[0].text: each.review.status
            for each in reviews.linked_pairs(opened)
            if each.review.status != "verified"
        }
        assert unverified == {"Мой дом.": "disputed", "Птица чёрная.": "waiting"}
        pinned = search(opened, "птица").hits[0].id
        assert pair_or_successor(opened.store, CORRECTED_BIRD).id == pinned
        for document in opened.store.documents():
            pairs = [each.pair for each in opened.store.pairs_of(document)]
            file = [pair_of(*(side.text for side in pair.sides)) for pair in pairs]
            file = [
                replace(new, links=old.links) if not old.links_edit else new
                for old, new in zip(pairs, file, strict=True)
            ]
            publish(opened, file, document.metadata.title, replaces=document.id)
        opened.index.catch_up()
