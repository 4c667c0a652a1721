"""What SQLite and PostgreSQL must do alike, and what only PostgreSQL can get wrong."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import environ
from threading import Event
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, insert, select

from diglot_core.model.errors import InputError, UnavailableError
from diglot_core.model.settings import Settings
from diglot_core.store import Database, Store
from diglot_core.store.schema import changes, lookups
from tests.deployment.processes import environment_of


@pytest.fixture
def where(tmp_path, database_url):
    return Settings(tmp_path, database_url=database_url)


@pytest.fixture
def database(where):
    return Database(where)


def log(connection, name):
    connection.execute(insert(changes).values(pair_id=name))


def test_a_lock_holds_between_threads(database):
    def take():
        with database.lock("a", wait=False):
            return True

    with ThreadPoolExecutor(1) as pool:
        with database.lock("a"), database.lock("b", wait=False), pytest.raises(TimeoutError):
            pool.submit(take).result()
        assert pool.submit(take).result()


def test_a_lock_is_freed_when_its_holder_dies(where, database):
    program = (
        "from diglot_core.model.settings import Settings\n"
        "from diglot_core.store import Database\n"
        "with Database(Settings.from_environment()).lock('a'):\n"
        "    input('held\\n')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    variables = environ | environment_of(where)
    with subprocess.Popen([sys.executable, "-c", program], env=variables, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(TimeoutError), database.lock("a", wait=False):
            pass
        holder.kill()
        with database.lock("a"):
            assert holder.wait(10)


def test_the_log_never_commits_out_of_order(where, database):
    has_written = Event()

    def write_second():
        with Database(where).writing() as connection:
            log(connection, "second")
        has_written.set()

    with ThreadPoolExecutor(1) as pool, database.writing() as connection:
        log(connection, "first")
        pool.submit(write_second)
        assert not has_written.wait(0.5)
    assert Store(database).changes_from(0, 9) == [(1, "first"), (2, "second")]


def test_a_reader_sees_one_state(database):
    with database.reading() as reader:
        assert reader.execute(select(changes)).all() == []
        with database.writing() as writer:
            log(writer, "later")
        assert reader.execute(select(changes)).all() == []
    assert Store(database).last_change() == (1, "later")


def test_processes_that_start_together_migrate_once(where):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: Store(Database(where)).id(), range(4)))) == 1


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.text("\0\1\2 aBеЁё%_'\\中𠮷", max_size=5), min_size=1), st.integers(0, 2**62))
def test_any_text_is_kept_and_ordered_by_code_point(database, texts, number):
    with database.writing() as connection:
        connection.execute(delete(lookups))
        connection.execute(insert(lookups), [{"topic": text, "times": number} for text in texts])
        query = select(lookups).where(lookups.c.topic.in_(texts)).order_by(lookups.c.topic)
        assert connection.execute(query).all() == [(text, number) for text in sorted(texts)]


def test_postgresql_stores_text_and_numbers_as_earlier_releases_did(tmp_path, new_database):
    database = Database(Settings(tmp_path, database_url=new_database()))
    with database.writing() as connection:
        connection.execute(insert(lookups).values(topic="a\0b\1", times=1))
    assert database.peek("SELECT topic FROM lookups") == [("a\1\1b\1\2",)]
    types = database.peek(
        "SELECT DISTINCT udt_name, collation_name FROM information_schema.columns "
        "WHERE table_schema = 'public' AND table_name <> 'alembic_version'"
    )
    others = {(name, None) for name in ("int8", "bool", "bytea", "timestamp")}
    assert set(types) == {("text", "C"), *others}


@pytest.mark.parametrize("password", ["hush", "hush@x/y?z", "hush%40"])
def test_a_wrong_password_is_explained_and_not_shown(tmp_path, new_database, password):
    parts = urlsplit(new_database())
    url = f"postgres://{parts.username}:{password}@{parts.hostname}:{parts.port}{parts.path}"
    wrong = Settings(tmp_path, database_url=url)
    with pytest.raises(UnavailableError, match="password authentication failed") as raised:
        Store(Database(wrong)).langs()
    assert "hush" not in f"{raised.value} {wrong}"


def test_a_database_that_will_not_do_is_explained(tmp_path, new_database, monkeypatch):
    def open_at(url):
        Store(Database(Settings(tmp_path, database_url=url))).langs()

    latin = new_database("TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'")
    with pytest.raises(UnavailableError, match="Make one in UTF8"):
        open_at(latin)
    with pytest.raises(UnavailableError, match="does not exist"):
        open_at(f"{latin}_missing")
    with pytest.raises(InputError, match="must look like"):
        open_at(latin.replace("postgres", "mysql", 1))
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "diglot_core.store.backends.postgresql")
    with pytest.raises(InputError, match=r"\.\[postgresql\]"):
        open_at(latin)
