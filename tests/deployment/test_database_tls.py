"""`hostaddr` sends each connection to the test's own server, under another machine's name."""

import os

import psycopg
import pytest
import trustme

from diglot_core.corpus import Corpus
from diglot_core.model.errors import UnavailableError
from diglot_core.model.settings import Settings
from tests.deployment.processes import eventually


def test_a_database_on_another_machine_must_prove_who_it_is(own_database, tmp_path, monkeypatch):
    folder = own_database.folder
    password = (folder / "password").read_text().strip()

    def connect(host, options=""):
        address = f"{host}:{own_database.port}/postgres?hostaddr=127.0.0.1{options}"
        corpus = Corpus(
            Settings(tmp_path, database_url=f"postgresql://diglot:{password}@{address}")
        )
        try:
            return corpus.store.id()
        finally:
            corpus.store.database.close()

    def is_refused(*arguments):
        with pytest.raises(UnavailableError, match=r"must use TLS.*sslrootcert.*sslmode"):
            connect(*arguments)
        return True

    eventually(lambda: connect("localhost"))
    assert is_refused("db.test")
    assert connect("db.test", "&sslmode=prefer")

    authority, key = trustme.CA(), folder / "data/server.pem"
    authority.cert_pem.write_to_path(root := tmp_path / "root.pem")
    authority.issue_cert("db.test").private_key_and_cert_chain_pem.write_to_path(key)
    key.chmod(0o600)
    os.chown(key, key.parent.stat().st_uid, -1)
    login = {"user": "diglot", "password": password, "dbname": "postgres", "autocommit": True}
    with psycopg.connect(host="127.0.0.1", port=own_database.port, **login) as admin:
        for setting in f"ssl_cert_file = '{key}'", f"ssl_key_file = '{key}'", "ssl = on":
            admin.execute(f"ALTER SYSTEM SET {setting}")
        admin.execute("SELECT pg_reload_conf()")
    eventually(lambda: connect("db.test", f"&sslrootcert={root}"))
    assert is_refused("db.test")
    assert is_refused("impostor.test", f"&sslrootcert={root}")
    monkeypatch.setenv("SSL_CERT_FILE", str(root))
    assert connect("db.test")
