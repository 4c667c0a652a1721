"""A library in PostgreSQL: each store is a schema of one database, and all share connections."""

import os
from functools import cache

from sqlalchemy import Connection, func, select
from sqlalchemy.schema import CreateSchema

from diglot_core.model.errors import InputError
from diglot_core.store.backends.base import SCHEMA_PREFIX
from diglot_core.store.backends.postgresql import PostgreSQL

_LONGEST_NAME = 63
"""Bytes. PostgreSQL would cut a longer one."""


class PostgreSQLSchema(PostgreSQL):
    def __init__(self, url: str, seconds: int, name: str) -> None:
        vars(self).update(vars(_server(url, seconds, os.getpid())))
        self.schema, self._exists = SCHEMA_PREFIX + name, False
        self._quoted = self.engine.dialect.identifier_preparer.quote_identifier(self.schema)
        if len(self.schema.encode()) > _LONGEST_NAME:
            raise InputError("The name “%(name)s” is too long for a corpus.", name=name)

    def exists(self) -> bool:
        if not self._exists:
            with self.connect() as connection:
                self._exists = bool(connection.scalar(select(func.to_regnamespace(self._quoted))))
        return self._exists

    def prepare(self) -> None:
        super().prepare()
        with self.connect() as connection:
            connection.execute(CreateSchema(self.schema, if_not_exists=True))

    def connect(self) -> Connection:
        connection = super().connect()
        if connection.info.get("schema") != self.schema:
            connection.connection.cursor().execute(f"SET search_path = {self._quoted}")
            connection.info["schema"] = self.schema
        return connection


@cache
def _server(url: str, seconds: int, _process: int) -> PostgreSQL:
    return PostgreSQL(url, seconds)
