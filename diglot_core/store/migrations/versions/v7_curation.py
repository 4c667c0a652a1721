"""Documents' licences and access."""

from alembic import op
from sqlalchemy import Column, LargeBinary

from diglot_core.store.column_types import INTEGER, TEXT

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
        Column("places", LargeBinary, nullable=False),
    )


def upgrade() -> None:
    _add_shared_originals()
    for name in "licence", "access":
        op.add_column("documents", Column(name, TEXT, nullable=False, server_default=""))
