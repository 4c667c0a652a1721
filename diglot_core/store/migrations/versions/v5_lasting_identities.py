"""Documents' lasting identities, and an index of the edits by pair and by text."""

from alembic import op
from sqlalchemy import Column

from diglot_core.store.column_types import INTEGER, TEXT, varchar

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_table(
        "identities",
        Column("document_id", varchar(20), primary_key=True),
        Column("title", TEXT, nullable=False),
        Column("content_hash", varchar(32), nullable=False),
        Column("origin", varchar(20), nullable=False),
    )
    op.execute(
        "INSERT INTO identities SELECT documents.id, title, content_hash, '' "
        "FROM documents JOIN imports ON imports.id = documents.import_id"
    )
    op.create_table(
        "edited_pairs",
        Column("edit_id", INTEGER, primary_key=True),
        Column("pair_id", varchar(20), primary_key=True, index=True),
        Column("text_hash", varchar(20), primary_key=True, index=True),
    )
