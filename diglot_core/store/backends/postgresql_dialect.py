"""Makes PostgreSQL's columns hold and order what SQLite's do, so that one schema serves both."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Column, Integer, String
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

URL = "postgresql+diglot://"


class _AnyText(String):
    """PostgreSQL's text cannot hold U+0000. This escape keeps both equality and order."""

    render_bind_cast = True

    def bind_processor(self, dialect: object) -> Callable[[str | None], str | None]:
        return lambda text: text and text.replace("\1", "\1\2").replace("\0", "\1\1")

    def result_processor(self, dialect: object, kind: object) -> Callable[[Any], str | None]:
        return lambda text: text and text.replace("\1\1", "\0").replace("\1\2", "\1")


class _Types(PGTypeCompiler):
    """Text has no limit on its length, and whole numbers have 64 bits."""

    def visit_string(self, type_: object, **_: Any) -> str:
        return "TEXT"

    def visit_integer(self, type_: object, **_: Any) -> str:
        return "BIGINT"


class _Columns(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **options: Any) -> str:
        plain: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        # By code point, whatever the database's locale.
        order = ' COLLATE "C"' if isinstance(column.type, String) else ""
        return plain.replace(" SERIAL", " BIGSERIAL") + order


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    # A plain Integer is sent with no cast, so the catalogue's 32-bit functions take it too.
    colspecs = {**PGDialect_psycopg.colspecs, String: _AnyText, Integer: Integer}  # noqa: RUF012
    type_compiler_cls = _Types
    ddl_compiler = _Columns


registry.register("postgresql.diglot", __name__, "Dialect")
