"""Documents, their pairs, word vectors and the change log."""

from uuid import uuid4

from alembic import op
from sqlalchemy import Boolean, Column, Integer, LargeBinary, String, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    settings = op.create_table(
        "settings",
        Column("name", String(40), primary_key=True),
        Column("value", Text, nullable=False),
    )
    op.bulk_insert(settings, [{"name": "id", "value": uuid4().hex[:12]}])
    op.create_table(
        "imports",
        Column("id", Integer, primary_key=True),
        Column("document_id", String(20), nullable=False, index=True),
        Column("content_hash", String(32), nullable=False, index=True),
        Column("model", Text, nullable=False),
        Column("pairs", Integer, nullable=False),
        Column("unpaired", Integer, nullable=False),
        Column("left_done", Integer, nullable=False),
        Column("right_done", Integer, nullable=False),
        Column("is_open", Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "documents",
        Column("id", String(20), primary_key=True),
        Column("import_id", Integer, nullable=False, unique=True),
        Column("title", Text, nullable=False),
        Column("author", Text, nullable=False),
        Column("translator", Text, nullable=False),
        Column("year", Integer),
        Column("genre", Text, nullable=False),
        Column("original", Text, nullable=False),
    )
    op.create_table(
        "pairs",
        Column("import_id", Integer, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("id", String(20), nullable=False, index=True),
        Column("text_hash", String(20), nullable=False),
        Column("packed", LargeBinary, nullable=False),
    )
    op.create_index("ix_pairs_twins", "pairs", ["text_hash", "import_id", "id"])
    op.create_table(
        "word_vectors",
        Column("word", Text, primary_key=True),
        Column("vector", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "changes",
        Column("id", Integer, primary_key=True),
        Column("pair_id", String(20), nullable=False),
        sqlite_autoincrement=True,
    )
