"""Documents' licences, access and history, removed documents, uploads, and a library's roles."""

from alembic import op
from sqlalchemy import Column, DateTime, LargeBinary

from diglot_core.store.column_types import INTEGER, TEXT, varchar

revision = "7"
down_revision = "6"


def _add_shared_originals() -> None:
    op.create_table(
        "sampled_imports",
        Column("import_id", INTEGER, primary_key=True, autoincrement=False),
        Column("translator", TEXT, nullable=False),
        Column("shingles0", INTEGER, nullable=False),
        Column("shingles1", INTEGER, nullable=False),
    )
    op.create_table(
        "text_samples",
        Column("hash", INTEGER, primary_key=True),
        Column("import_id", INTEGER, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "shared_originals",
        Column("import_id", INTEGER, primary_key=True),
        Column("other_import_id", INTEGER, primary_key=True),
        Column("side", INTEGER, nullable=False),
        Column("share", INTEGER, nullable=False),
        Column("length", INTEGER, nullable=False),
        Column("start", INTEGER, nullable=False),
        Column("places", LargeBinary, nullable=False),
    )


def upgrade() -> None:
    _add_shared_originals()
    for name in "licence", "access":
        op.add_column("documents", Column(name, TEXT, nullable=False, server_default=""))
    op.create_table(
        "memberships",
        Column("corpus", varchar(20), primary_key=True),
        Column("name", varchar(40), primary_key=True),
        Column("role", varchar(20), nullable=False),
        Column("password_hash", TEXT),
    )
    _create_curation_tables()


def _create_curation_tables() -> None:
    op.create_table(
        "document_events",
        Column("id", INTEGER, primary_key=True),
        Column("time", DateTime, nullable=False),
        Column("author", varchar(40), nullable=False),
        Column("document_id", varchar(20), nullable=False, index=True),
        Column("action", varchar(20), nullable=False),
        Column("title", TEXT, nullable=False),
        Column("changes", TEXT, nullable=False),
    )
    op.create_table(
        "unpublished",
        Column("import_id", INTEGER, primary_key=True, autoincrement=False),
        Column("time", DateTime, nullable=False),
        Column("author", varchar(40), nullable=False),
        Column("document_id", varchar(20), nullable=False),
        Column("title", TEXT, nullable=False),
        Column("doubtful", INTEGER, nullable=False),
        Column("contents", TEXT, nullable=False),
    )
    op.create_table(
        "corrections",
        Column("id", INTEGER, primary_key=True),
        Column("import_id", INTEGER, nullable=False, index=True),
        Column("time", DateTime, nullable=False),
        Column("author", varchar(40), nullable=False),
        Column("change", TEXT, nullable=False),
    )
    op.create_table(
        "uploads",
        Column("id", varchar(20), primary_key=True),
        Column("created", DateTime, nullable=False),
        Column("state", varchar(20), nullable=False, index=True),
        Column("contents", TEXT, nullable=False),
    )
    op.create_table(
        "upload_chunks",
        Column("upload_id", varchar(20), primary_key=True),
        Column("file", INTEGER, primary_key=True),
        Column("number", INTEGER, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
