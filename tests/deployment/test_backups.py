import random
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import count
from threading import Event

import pytest
from sqlalchemy import MetaData, inspect, select

from diglot_core.corpus import Corpus
from diglot_core.editing.entries import EntryEditor
from diglot_core.editing.pairs import PairEditor
from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store import schema
from diglot_core.store.accounts import Accounts
from diglot_core.store.backups import archive, backups
from diglot_core.store.backups.backups import Backups
from diglot_core.store.database import REVISION
from diglot_core.store.edits.entries import Verdict
from diglot_core.store.edits.log import EditKind, EditLog
from diglot_core.store.edits.rows import Replacement
from diglot_core.store.imports import add_word_vectors, drafting
from diglot_core.store.lists import ListStore
from tests.editors import (
    FIRST,
    PAIRS,
    PASSWORD,
    add_accounts,
    entry,
    linked,
    lost_in,
    seen,
    small_corpus,
    stored_pairs,
    texts_of,
)
from tests.support import search
from tests.synthetic import publish, random_pairs

MODEL = b"weights\0"


def reword(corpus, russian):
    pair_id = stored_pairs(corpus)[0].id
    PairEditor(corpus, FIRST.name).reword([pair_id], [(russian, "房子。")], [seen(corpus, pair_id)])


def worked_on(settings):
    corpus = small_corpus(settings)
    add_accounts(corpus, FIRST)
    EntryEditor(corpus, FIRST, "ru", "дом").rule("宅\0", Verdict.SURE, "", 0)
    reword(corpus, "Новый замок.")
    add_word_vectors(corpus.store.database, {"замок": b"\0\1"})
    ListStore(corpus.store.database, "test", list[str]).put("words", ["дом"])
    with corpus.store.database.writing() as connection:
        corpus.trained_model.keep(connection, MODEL)
    return corpus


def backups_of(corpus):
    return Backups(corpus.settings, corpus.store.database)


def contents(corpus):
    """Of every table that the database has, less what a restore is meant to change."""
    with corpus.store.database.reading() as connection:
        names = set(inspect(connection).get_table_names()) - {"alembic_version", "models"}
        rows = {name: set(connection.execute(select(schema.tables.tables[name]))) for name in names}
        model = corpus.trained_model.read(connection)
    own = dict(rows["settings"])
    rows["settings"] -= {(name, own.get(name)) for name in ("id", "restore", "ancestors")}
    rows["changes"] = {row for row in rows["changes"] if row.pair_id != own.get("restore")}
    return rows, model


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corpus.backup"


def test_a_corpus_moves_to_postgresql_and_back(tmp_path, new_database, server_url, run, file):
    first = worked_on(Settings(tmp_path / "first"))
    shared = Corpus(Settings(tmp_path / "shared", server_url, database_url=new_database()))
    run(first.settings, "backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "Restored 1 document with 6 pairs." in run(shared.settings, "restore", file)
    assert contents(shared) == contents(first)
    assert entry(shared, "дом") == entry(first, "дом")
    assert shared.trained_model.path().read_bytes() == MODEL
    assert shared.store.id() != first.store.id()

    publish(shared, [linked("Слон.", "象。")], "more")  # new rows are numbered after the old
    last = Corpus(Settings(tmp_path / "last"))
    run(shared.settings, "backup", file)
    run(last.settings, "restore", file)
    assert stored_pairs(last) == stored_pairs(shared)
    assert (search(last, "слон").total, last.trained_model.path().read_bytes()) == (1, MODEL)
    assert Accounts(last.store.database).authenticate(FIRST.name, PASSWORD)


def test_a_backup_is_one_state_while_edits_and_imports_go_on(tmp_path, database_url, monkeypatch):
    corpus, is_done = worked_on(Settings(tmp_path / "live", database_url=database_url)), Event()
    rounds, read = [], backups._read

    def work():
        for number in count():
            reword(corpus, f"Замок {number}.")
            publish(corpus, random_pairs(number, 3), f"text {number}")
            rounds.append(number)
            if is_done.is_set():
                return

    def read_after_more_work(*arguments):
        before = len(rounds)
        while len(rounds) == before and not working.done():
            is_done.wait(0.01)
        return read(*arguments)

    with ThreadPoolExecutor(1) as pool, monkeypatch.context() as patch:
        patch.setattr(backups, "_read", read_after_more_work)
        working = pool.submit(work)
        try:
            while not rounds and not working.done():
                is_done.wait(0.01)
            backups_of(corpus).write(tmp_path / "backup")
        finally:
            is_done.set()
    working.result()
    copy = Corpus(Settings(tmp_path / "copy"))
    backups_of(copy).restore(tmp_path / "backup")
    with copy.store.database.reading() as connection:
        last = EditLog(connection).of_kinds(EditKind.SENTENCES)[-1].read(Replacement).after[0]
    assert last.texts == texts_of(copy)[0] != texts_of(corpus)[0]
    assert len(stored_pairs(copy)) == sum(each.pairs for each in copy.store.documents())
    assert len(copy.store.documents()) > 1


def test_a_corpus_is_replaced_only_by_force_and_its_readers_follow(each_setup, run, file):
    corpus = worked_on(each_setup)
    before = contents(corpus), entry(corpus, "дом")
    run(each_setup, "backup", file)
    EntryEditor(corpus, FIRST, "ru", "дом").rule("房屋", Verdict.WRONG, "", 0)
    reword(corpus, "Новый дом.")
    assert entry(corpus, "дом") != before[1]
    assert "--force" in run(each_setup, "restore", file, fails=True)
    assert texts_of(corpus)[0][0] == "Новый дом."
    with drafting(corpus.store.database, "content", "model") as draft:
        run(each_setup, "restore", file, "--force")
        with pytest.raises(UnavailableError, match="Run the command again"):
            draft.stage(PAIRS, (6, 6))
    (rows, model), ((expected, its_model), its_entry) = contents(corpus), before
    assert rows.pop("edits") > expected.pop("edits")
    assert (rows, model, entry(corpus, "дом")) == (expected, its_model, its_entry)
    assert lost_in(corpus) == ["dropped", "dropped"]


def test_another_machines_index_does_not_outlive_a_restore(tmp_path, new_database, file):
    corpus = worked_on(Settings(tmp_path / "one", database_url=new_database()))
    other = Corpus(replace(corpus.settings, folder=tmp_path / "other"))
    backups_of(corpus).write(file)
    reword(corpus, "Слон.")
    other.index.catch_up()
    backups_of(corpus).restore(file, overwrite=True)
    reword(corpus, "Тигр.")
    other.index.catch_up()
    assert (search(other, "слон").total, search(other, "тигр").total) == (0, 1)


def test_a_damaged_file_changes_nothing(tmp_path, file):
    corpus, chance = worked_on(Settings(tmp_path / "corpus")), random.Random(0)
    backups_of(corpus).write(file)
    whole, before, refusals = file.read_bytes(), contents(corpus)[0], 0
    for at in chance.sample(range(len(whole)), 150):
        flipped = whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
        for damaged in whole[:at], flipped:
            file.write_bytes(damaged)
            refusals += 1
            with suppress(InputError):  # a date in the ZIP may change without harm
                backups_of(corpus).restore(file, overwrite=True)
                refusals -= 1
    rows, model = contents(corpus)
    assert (rows | {"changes": None}, model) == (before | {"changes": None}, MODEL)
    assert refusals > 250


def test_an_interrupted_command_loses_nothing(tmp_path, database_url, file, monkeypatch):
    corpus = worked_on(Settings(tmp_path / "corpus", database_url=database_url))
    backups_of(corpus).write(file)
    reword(corpus, "Слон.")
    before = file.read_bytes(), contents(corpus), set(tmp_path.iterdir())

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(archive.ArchiveWriter, "add_model", interrupt)
    monkeypatch.setattr(archive.ArchiveReader, "model", interrupt)
    with pytest.raises(KeyboardInterrupt):
        backups_of(corpus).write(file)
    with pytest.raises(KeyboardInterrupt):
        backups_of(corpus).restore(file, overwrite=True)
    assert (file.read_bytes(), contents(corpus), set(tmp_path.iterdir())) == before


def test_a_store_of_the_first_release_opens_whole(tmp_path):
    corpus, old = worked_on(Settings(tmp_path / "corpus")), Settings(tmp_path / "old")
    tables = MetaData()
    with Corpus(old).store.database.at_revision("2") as target:
        tables.reflect(target, only=lambda name, _: name != "alembic_version")
        with corpus.store.database.reading() as source:
            for table in tables.sorted_tables:
                target.execute(table.delete())
                for row in source.execute(select(table)).mappings():
                    target.execute(table.insert(), dict(row))
    opened = Corpus(old)
    opened.index.catch_up()
    (rows, _), (expected, _) = contents(opened), contents(corpus)
    assert all(rows[name] == expected[name] for name in tables.tables)
    assert entry(opened, "дом") == entry(corpus, "дом")


def test_backups_of_other_releases(tmp_path, database_url, run, file):
    corpus = worked_on(Settings(tmp_path / "corpus"))
    second = MetaData()
    with Corpus(Settings(tmp_path / "old")).store.database.at_revision("2") as connection:
        second.reflect(connection, only=lambda name, _: name != "alembic_version")

    def write_as(revision):
        with (
            corpus.store.database.reading() as connection,
            file.open("wb") as output,
            archive.writing(output, revision) as writer,
        ):
            for table in second.sorted_tables:
                rows = [tuple(row) for row in connection.execute(select(table))]
                writer.add_table(table, [rows] if rows else [])

    copy = Corpus(Settings(tmp_path / "copy", database_url=database_url))
    write_as(int(REVISION) + 1)
    assert "Upgrade Diglot" in run(copy.settings, "restore", file, fails=True)
    write_as(2)
    run(copy.settings, "restore", file)
    assert (stored_pairs(copy), entry(copy, "дом")) == (stored_pairs(corpus), entry(corpus, "дом"))


def test_a_slip_of_the_hand_overwrites_nothing(small, tmp_path, run, file):
    store = small.settings.folder / "store.sqlite"
    assert "own files" in run(small.settings, "backup", store, "--force", fails=True)
    assert "no folder" in run(small.settings, "backup", tmp_path / "none/file", fails=True)
    mistyped = Settings(tmp_path / "mistyped")
    assert "empty" in run(mistyped, "backup", file, fails=True)
    assert "not a file from" in run(mistyped, "restore", store, fails=True)
    assert not mistyped.folder.exists()
