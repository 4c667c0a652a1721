"""Documents' lasting identities, and an index of the edits by pair and by text."""

from alembic import op
from sqlalchemy import Column, Integer, String, Text

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_table(
        "identities",
        Column("document_id", String(20), primary_key=True),
        Column("title", Text, nullable=False),
        Column("content_hash", String(32), nullable=False),
        Column("origin", String(20), nullable=False),
    )
    op.execute(
        "INSERT INTO identities SELECT documents.id, title, content_hash, '' "
        "FROM documents JOIN imports ON imports.id = documents.import_id"
    )
    op.create_table(
        "edited_pairs",
        Column("edit_id", Integer, primary_key=True),
        Column("pair_id", String(20), primary_key=True, index=True),
        Column("text_hash", String(20), primary_key=True, index=True),
    )
