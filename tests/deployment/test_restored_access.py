"""A restore brings back texts and edits, and never a right that was taken away."""

import pytest

from diglot import Diglot
from diglot_core.corpus import Corpus
from diglot_core.model.roles import AccountRole
from diglot_core.store.accounts import Accounts
from diglot_core.store.backups.access import AccessChanges
from diglot_core.store.backups.differences import Differences
from diglot_core.store.imports import remove
from diglot_core.store.policy import read_policy, set_policy
from portal.application import create_app
from tests.editors import (
    FIRST,
    PASSWORD,
    REVIEWER,
    SECOND,
    add_accounts,
    linked,
    sign_in,
)
from tests.synthetic import publish

SEARCH = "/api/v1/search?q=дом"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corpus.backup"


def differences(output):
    return [line for line in output.splitlines() if line.startswith("  ")]


def test_rights_that_were_taken_away_stay_away(corpus, run, file):
    add_accounts(corpus, FIRST, SECOND, REVIEWER)
    accounts, app = Accounts(corpus.store.database), create_app(corpus.settings)
    clients = {each.name: app.test_client() for each in (FIRST, SECOND, REVIEWER)}
    for name, client in clients.items():
        sign_in(client, name)
    run(corpus.settings, "backup", file)
    run(corpus.settings, "policy", "--private")
    accounts.remove(FIRST.name)
    accounts.set_password(SECOND.name, "another long password")
    accounts.set_role(REVIEWER.name, AccountRole.READER)
    accounts.sign_out(REVIEWER.name)
    accounts.add("newcomer", AccountRole.EDITOR, PASSWORD)
    sign_in(newcomer := app.test_client(), "newcomer")
    before = accounts.all()

    assert differences(run(corpus.settings, "restore", file, "--force")) == [
        "  The corpus stays private, though the backup is public.",
        "  Accounts not brought back (`diglot user add` makes one): editor1.",
        "  Accounts kept, which the backup lacks: newcomer.",
        "  Roles kept as they are now: reviewer (reader).",
        "  Passwords kept as they are now: editor2.",
    ]
    assert accounts.all() == before
    assert [client.get(SEARCH).status_code for client in clients.values()] == [401] * 3
    assert (app.test_client().get(SEARCH).status_code, newcomer.get(SEARCH).status_code) == (
        401,
        200,
    )


def test_a_guesser_stays_locked_out(corpus, run, file):
    add_accounts(corpus, FIRST)
    run(corpus.settings, "backup", file)
    client = create_app(corpus.settings).test_client()
    assert any(sign_in(client, FIRST.name, "a guess").status_code == 429 for _ in range(40))
    run(corpus.settings, "restore", file, "--force")
    assert sign_in(client, FIRST.name).status_code == 429


def test_a_backup_from_before_any_account(corpus, run, file):
    run(corpus.settings, "backup", file)
    add_accounts(corpus, FIRST)
    set_policy(corpus.store.database, private=True)
    policy = read_policy(corpus.store.database)
    run(corpus.settings, "restore", file, "--force")
    assert read_policy(corpus.store.database) == policy
    assert Accounts(corpus.store.database).authenticate(FIRST.name, PASSWORD)


def test_an_emptied_corpus_remembers_whom_it_removed(corpus, run, file):
    add_accounts(corpus, FIRST)
    run(corpus.settings, "backup", file)
    run(corpus.settings, "user", "remove", FIRST.name)
    remove(corpus.store.database, corpus.store.documents()[0].id)
    run(corpus.settings, "restore", file, "--force")
    assert not Accounts(corpus.store.database).all()


def test_a_private_backup_stays_private(corpus, run, file, tmp_path):
    add_accounts(corpus, FIRST)
    set_policy(corpus.store.database, private=True, double_scoring=True)
    policy = read_policy(corpus.store.database)
    run(corpus.settings, "backup", file)
    set_policy(corpus.store.database, private=False, double_scoring=False)
    said = run(corpus.settings, "restore", file, "--force")
    assert "is now private" in said
    assert "Scoring is now double" in said
    assert read_policy(corpus.store.database) == policy

    new = Diglot(tmp_path / "new")
    assert new.restore(file).access == AccessChanges(
        made_private=True, accounts_restored=[FIRST.name]
    )
    assert read_policy(Corpus(new.settings).store.database) == policy


def test_it_says_which_documents_come_and_go(corpus, run, file, tmp_path):
    publish(corpus, [linked("Слон.", "象。")], "elephant")
    run(corpus.settings, "backup", file)
    assert not differences(run(corpus.settings, "restore", file, "--force"))
    run(corpus.settings, "remove", "elephant")
    publish(corpus, [linked("Тигр.", "虎。")], "tiger")
    (levels := tmp_path / "levels.tsv").write_text("дом\tA1\nчай\tA2\n", "utf-8")
    run(corpus.settings, "levels", levels)
    run(corpus.settings, "backup", later := tmp_path / "later.backup")
    assert differences(run(corpus.settings, "restore", file, "--force")) == [
        "  Documents brought back: “elephant”.",
        "  Documents removed: “tiger”.",
        "  Level lists removed: ru.",
    ]

    copy = Diglot(tmp_path / "copy")
    copy.restore(file)
    assert copy.restore(later, force=True).documents == Differences(["tiger"], ["elephant"], [])
