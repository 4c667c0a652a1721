"""Column types that hold and sort the same values in PostgreSQL as in SQLite."""

from sqlalchemy import BigInteger, Dialect, Integer, String, Text, TypeDecorator


class _EscapedText(TypeDecorator[str]):
    """Escapes U+0000, which PostgreSQL refuses, in a way that keeps equality and order."""

    impl = Text(collation="C")  # sorts by code point, whatever the database's locale
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1", "\1\2").replace("\0", "\1\1")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\1\1", "\0").replace("\1\2", "\1")


INTEGER = Integer().with_variant(BigInteger(), "postgresql")
TEXT = Text().with_variant(_EscapedText(), "postgresql")


def varchar(length: int) -> String:
    """The length is only a hint: SQLite ignores it, so PostgreSQL gets none."""
    return String(length).with_variant(_EscapedText(), "postgresql")
