"""Documents, their pairs, word vectors and the change log."""

from uuid import uuid4

from alembic import op
from sqlalchemy import Boolean, Column, LargeBinary

from diglot_core.store.column_types import INTEGER, TEXT, varchar

revision = "1"
down_revision = None


def upgrade() -> None:
    settings = op.create_table(
        "settings",
        Column("name", varchar(40), primary_key=True),
        Column("value", TEXT, nullable=False),
    )
    op.bulk_insert(settings, [{"name": "id", "value": uuid4().hex[:12]}])
    op.create_table(
        "imports",
        Column("id", INTEGER, primary_key=True),
        Column("document_id", varchar(20), nullable=False, index=True),
        Column("content_hash", varchar(32), nullable=False, index=True),
        Column("model", TEXT, nullable=False),
        Column("pairs", INTEGER, nullable=False),
        Column("unpaired", INTEGER, nullable=False),
        Column("left_done", INTEGER, nullable=False),
        Column("right_done", INTEGER, nullable=False),
        Column("is_open", Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "documents",
        Column("id", varchar(20), primary_key=True),
        Column("import_id", INTEGER, nullable=False, unique=True),
        Column("title", TEXT, nullable=False),
        Column("author", TEXT, nullable=False),
        Column("translator", TEXT, nullable=False),
        Column("year", INTEGER),
        Column("genre", TEXT, nullable=False),
        Column("original", TEXT, nullable=False),
    )
    op.create_table(
        "pairs",
        Column("import_id", INTEGER, primary_key=True),
        Column("position", INTEGER, primary_key=True),
        Column("id", varchar(20), nullable=False, index=True),
        Column("text_hash", varchar(20), nullable=False),
        Column("packed", LargeBinary, nullable=False),
    )
    op.create_index("ix_pairs_twins", "pairs", ["text_hash", "import_id", "id"])
    op.create_table(
        "word_vectors",
        Column("word", TEXT, primary_key=True),
        Column("vector", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "changes",
        Column("id", INTEGER, primary_key=True),
        Column("pair_id", varchar(20), nullable=False),
        sqlite_autoincrement=True,
    )
